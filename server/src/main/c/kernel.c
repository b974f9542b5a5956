/* Runs the steps. TWINEXP_IFMA chooses the multiplication, and the compiler's target the lanes. */
#include "kernel.h"

#include "lookup.h"

#ifndef __wasm__
#include "sliced.h"
#endif

#ifdef TWINEXP_IFMA
#include "ifma.h"
#else
#include "fma.h"
#endif

const twinexp_shape twinexp_kernel_shape = {LANES, LIMB_BITS, SPARE_BITS, TILE, MAX_LIMBS};

/* Each is a function of its own, so that it has all vector registers to itself. */
__attribute__((noinline)) static void multiply(vector *target, const vector *a, const vector *b,
                                               const modulus *m, const prefetch *next) {
  montgomery(target, a, b, false, m, next);
}

__attribute__((noinline)) static void square(vector *target, const modulus *m) {
  montgomery(target, target, target, true, m, NULL);
}

uint32_t twinexp_context_bytes(uint32_t limbs) { return (uint32_t)modulus_bytes(limbs / TILE); }

void twinexp_prepare(void *context, const void *modulus_register, uint32_t limbs,
                     uint64_t inverse) {
  prepare(context, modulus_register, limbs / TILE, inverse);
}

void twinexp_run(void *context, const twinexp_step *steps, uint32_t count) {
  const modulus *m = context;
  const ptrdiff_t size = (m->tiles * TILE + BLOCK - 1) / BLOCK * BLOCK;

  for (const twinexp_step *step = steps, *end = steps + count; step < end; step++) {
    vector *target = step->target;
    const vector *left = step->left;
    switch (step->operation) {
      case TWINEXP_MULTIPLY:
        if (step + 1 < end && step[1].operation == TWINEXP_GATHER) {
          const prefetch next = {step[1].left, step[1].index, size / LANES};
          multiply(target, left, step->right, m, &next);
        } else {
          multiply(target, left, step->right, m, NULL);
        }
        break;
      case TWINEXP_SQUARE:
        for (uint32_t i = 0; i < step->count; i++) square(target, m);
        break;
      case TWINEXP_COPY:
        for (ptrdiff_t i = 0; i < size; i++) target[i] = left[i];
        break;
#ifdef __wasm__
      case TWINEXP_SELECT:
        choose(target, left, false, step->count, step->index, size);
        break;
      case TWINEXP_SCAN:
        choose(target, left, true, step->count, step->index, size);
        break;
#else
      case TWINEXP_SELECT:
        choose(target, left, step->count, step->index, size);
        break;
      case TWINEXP_SLICE:
        make_slices(step->target, step->left, step->count, size);
        break;
      case TWINEXP_LOOK_UP:
        look_up(step->target, step->left, step->count, step->digit, size);
        break;
#endif
      case TWINEXP_GATHER:
        gather(target, left, step->index, size);
        break;
      case TWINEXP_SCATTER:
        scatter(target, left, step->index, size);
        break;
    }
  }
}
