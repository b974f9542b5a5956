#include "exercise.h"

#include "kernel.h"

enum { RESULTS = 5 };

static const uint64_t *read_register(uint64_t *target, const uint64_t *input, size_t words) {
  for (size_t i = 0; i < words; i++) target[i] = input[i];
  return input + words;
}

/* Fills a table with the residues of two registers, slices it, and emits sixteen lookups. */
static void look_up(void *context, const uint64_t *bank, uint32_t limbs, size_t padded) {
  const uint32_t lanes = twinexp_kernel_shape.lanes, count = 16 * (1 + limbs % 16);
  const size_t entry_bytes = padded / lanes * sizeof(uint64_t);
  uint64_t *entries = allocate(count * entry_bytes), *sliced = allocate(count * entry_bytes);
  uint64_t *results = allocate(TWINEXP_LOOKUPS * entry_bytes);
  for (uint32_t entry = 0; entry < count; entry++) {
    const uint32_t source = (entry + entry / 16 * 3) % (2 * lanes);
    twinexp_step step = {TWINEXP_SCATTER, 0, entries, bank + source / lanes * padded, NULL,
                         {{-1, -1, -1, -1, -1, -1, -1, -1}}};
    step.index[source % lanes] = (int32_t)entry;
    twinexp_run(context, &step, 1);
  }

  twinexp_step steps[] = {
      {TWINEXP_SLICE, count, sliced, entries, NULL, {{0}}},
      {TWINEXP_LOOK_UP, count, results, sliced, NULL, {{0}}},
  };
  for (uint32_t i = 0; i < TWINEXP_LOOKUPS; i++) steps[1].digit[i] = count - 1 - 37 * i % count;
  twinexp_run(context, steps, 2);
  for (uint32_t i = 0; i < TWINEXP_LOOKUPS / lanes; i++) {
    for (size_t word = 0; word < limbs * lanes; word++) emit(results[i * padded + word]);
  }
  release(results);
  release(sliced);
  release(entries);
}

/* Every block has exactly the size that kernel.h asks for, so that a sanitizer sees any overrun. */
void exercise(const uint64_t *input) {
  const size_t lanes = twinexp_kernel_shape.lanes;
  while (input[0] != 0) {
    const uint32_t limbs = (uint32_t)input[0];
    const uint64_t inverse = input[1];
    const size_t words = limbs * lanes;
    const size_t padded = (limbs + TWINEXP_BLOCK - 1) / TWINEXP_BLOCK * TWINEXP_BLOCK * lanes;
    const size_t bytes = padded * sizeof(uint64_t);

    uint64_t *m = allocate(bytes), *bank = allocate(2 * bytes), *table = allocate(bytes);
    uint64_t *a = bank, *b = bank + padded, *r[RESULTS];
    for (int i = 0; i < RESULTS; i++) r[i] = allocate(bytes);
    input = read_register(m, input + 2, words);
    input = read_register(a, input, words);
    input = read_register(b, input, words);

    const twinexp_step steps[] = {
        {TWINEXP_SCATTER, 0, table, a, NULL, {{0, 1, 2, 3, 4, 5, 6, 7}}},
        {TWINEXP_SCATTER, 0, table, b, NULL, {{-1, 1, -1, -1, -1, 5, -1, -1}}},
        {TWINEXP_COPY, 0, r[1], a, NULL, {{0}}},
        {TWINEXP_SQUARE, 2, r[1], NULL, NULL, {{0}}},
        {TWINEXP_MULTIPLY, 0, r[0], a, b, {{0}}},
        {TWINEXP_GATHER, 0, r[2], table, NULL, {{1, 0, 3, 2, 7, 6, 5, 4}}},
        {TWINEXP_SELECT, 2, r[3], bank, NULL, {{0, 1, 1, 0, 1, 0, 0, 1}}},
        {TWINEXP_COPY, 0, r[4], b, NULL, {{0}}},
        {TWINEXP_MULTIPLY, 0, r[4], r[4], r[4], {{0}}},
    };
    void *context = allocate(twinexp_context_bytes(limbs));
    twinexp_prepare(context, m, limbs, inverse);
    twinexp_run(context, steps, sizeof steps / sizeof *steps);

    for (int i = 0; i < RESULTS; i++) {
      for (size_t word = 0; word < words; word++) emit(r[i][word]);
      release(r[i]);
    }
    look_up(context, bank, limbs, padded);
    release(context);
    release(table);
    release(bank);
    release(m);
  }
}
