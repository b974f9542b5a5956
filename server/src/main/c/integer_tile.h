/* Exact products of three-limb numbers, by widening multiplication of 32-bit integers. */
#ifndef TWINEXP_INTEGER_TILE_H
#define TWINEXP_INTEGER_TILE_H

#include "vector.h"

/* No product is split, so a column is a sum of at most 675 terms in [0, 2^54): below 3 * 2^62. */
enum { LIMB_BITS = 27, TILE = 3, POINTS = 6, SUM_WORDS = POINTS };

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)

typedef int32_t scalar;
typedef scalar real __attribute__((vector_size(16)));

typedef struct {
  real point[POINTS];
} tile;

typedef struct {
  vector word[SUM_WORDS];
} tile_sum;

INLINE real spread(scalar value) { return value - (real){0}; }

INLINE void add_product(tile_sum *sum, int point, real x, real y) {
  sum->word[point] += (vector)wasm_i64x2_extmul_low_i32x4(x, y);
}

INLINE tile_sum sum_for(uint64_t products) {
  (void)products;
  return (tile_sum){0};
}

INLINE void add_tile(tile_sum *sum, const tile *x, const tile *y) {
  UNROLLED for (int i = 0; i < POINTS; i++) add_product(sum, i, x->point[i], y->point[i]);
}

INLINE tile evaluate(const vector limbs[TILE]) {
  real x[TILE];
  UNROLLED for (int i = 0; i < TILE; i++) x[i] = SHUFFLE((real)limbs[i], (real)limbs[i], 0, 2, 0, 2);
  return (tile){{x[0], x[0] - x[1], x[1], x[0] - x[2], x[1] - x[2], x[2]}};
}

INLINE void interpolate(vector columns[2 * TILE], const tile_sum *sum) {
  const vector *word = sum->word;
  columns[0] = word[0];
  columns[1] = word[0] + word[2] - word[1];
  columns[2] = word[0] + word[2] + word[5] - word[3];
  columns[3] = word[2] + word[5] - word[4];
  columns[4] = word[5];
  columns[5] = broadcast(0);
}

#endif
