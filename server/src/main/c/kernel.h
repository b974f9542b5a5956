/*
 * Montgomery arithmetic on several residues at once, one in each lane of a vector.
 *
 * These sources give one library for each instruction set, and all libraries have this interface.
 * A kernel allocates nothing and checks nothing: the caller meets the contracts below. Kernel.java
 * mirrors the layouts of twinexp_shape and twinexp_step.
 *
 * With n limbs of w bits and R = 2^(wn), a residue x is held as any value below 3m (2m in the IFMA
 * kernel) that is congruent to xR. The spare bits make R so much larger than m that a product of two
 * such values obeys the same bound, so nothing is ever subtracted. A product by 1 is below 2m.
 *
 * Memory is aligned to 64 bytes and comes in three layouts, with n rounded up to TWINEXP_BLOCK:
 *   register     a residue for each lane; limb i of lane j is word i * lanes + j.
 *   table entry  one residue; limb i is word i.
 *   sliced table 16, 32, ... or 256 entries, in the space that they would take; see sliced.h.
 *
 * A WebAssembly module imports nothing and has no twinexp_supported. Its words also have 64 bits.
 *   steps     SCAN is its way to read a shared table. Only native kernels have SLICE and LOOK_UP.
 *   pointers  are 32-bit offsets into the exported `memory`, which the caller grows. The exported
 *             global twinexp_kernel_shape is such a pointer, and `inverse` is passed as a BigInt.
 *   a step    has 52 bytes, aligned to 4: operation at byte 0, count at 4, target at 8, left at 12,
 *             right at 16, and index[j] at 20 + 4j.
 *   memory    from __heap_base up is the caller's. Below it a module writes only to its stack, the
 *             few kilobytes from __stack_low up to __stack_high, which may be zeroed between calls.
 *
 * The stack and a context's scratch space keep traces of the last residues that were multiplied.
 */
#ifndef TWINEXP_KERNEL_H
#define TWINEXP_KERNEL_H

#include <stdint.h>

enum { TWINEXP_MAX_LANES = 8, TWINEXP_BLOCK = 8, TWINEXP_LOOKUPS = 16 };

typedef struct {
  int32_t lanes;
  int32_t limb_bits;
  int32_t spare_bits; /* n limbs hold the modulus and this many bits more. */
  int32_t tile;       /* n is a multiple of this... */
  int32_t max_limbs;  /* ...and at most this, so that no column's sum overflows. */
} twinexp_shape;

/* Only GATHER and SCATTER let an index reach an address or a branch. No residue reaches one. */
enum twinexp_operation {
  TWINEXP_MULTIPLY, /* target = left * right / R. The registers may coincide. */
  TWINEXP_SQUARE,   /* target = target * target / R, `count` times. */
  TWINEXP_COPY,     /* target = left. */
  TWINEXP_SELECT,   /* Lane j of target = lane j of register index[j] of the `count` at left. */
  TWINEXP_SCAN,     /* Lane j of target = entry index[j] of the `count` at left. */
  TWINEXP_GATHER,   /* Lane j of target = entry index[j] of the table at left. */
  TWINEXP_SCATTER,  /* Entry index[j] of the table at target = lane j of left, unless negative. */
  TWINEXP_SLICE,    /* The sliced table at target = the `count` entries at left, which lie apart. */
  /* Lane j of the 16 lanes in the registers from target on = entry digit[j] of the sliced table of
   * `count` entries at left. */
  TWINEXP_LOOK_UP,
};

typedef struct {
  uint32_t operation;
  uint32_t count;
  void *target;
  const void *left;
  const void *right;
  union {
    int32_t index[TWINEXP_MAX_LANES];
    uint8_t digit[TWINEXP_LOOKUPS];
  };
} twinexp_step;

#ifdef __wasm32__
_Static_assert(sizeof(twinexp_step) == 52, "a step is 13 words of 32 bits");
#else
_Static_assert(sizeof(twinexp_step) == 64, "a step is one cache line");
#endif

/* Returns 1 if the processor and the operating system can run the other functions, else 0. */
int twinexp_supported(void);

extern const twinexp_shape twinexp_kernel_shape;

/* Returns the size of a context for n limbs. It holds a modulus's constants and scratch space. */
uint32_t twinexp_context_bytes(uint32_t limbs);

/*
 * Sets up a context, which then serves one thread and must not be moved.
 *
 * `modulus` is a register with the odd modulus m in every lane, and must outlive the context.
 * `limbs` is n, and `inverse` is -1/m mod 2^w.
 */
void twinexp_prepare(void *context, const void *modulus, uint32_t limbs, uint64_t inverse);

/* Runs `count` steps in order. It works in any rounding mode, and never changes the mode. */
void twinexp_run(void *context, const twinexp_step *steps, uint32_t count);

#endif
