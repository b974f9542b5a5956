/*
 * What tile.h offers, for WebAssembly engines that have no fused multiply-add.
 *
 * Every sum of limb products is computed twice: rounded, in doubles, and wrapped, modulo 2^32. The
 * first gives its high bits and the second its low ones. Four products of 34-bit limbs then take
 * three multiplications and three additions, each of which is one instruction on x86 and on arm64.
 * The widening multiplication of 32-bit integers is slower: on x86 it costs two shuffles in V8, and
 * more in JavaScriptCore.
 *
 * Every double here is an integer, so none is subnormal.
 */
#ifndef TWINEXP_PLAIN_TILE_H
#define TWINEXP_PLAIN_TILE_H

#include "vector.h"

#ifdef __FAST_MATH__
#error "the kernel relies on exact floating-point arithmetic"
#endif

enum { LIMB_BITS = 34, TILE = 3, ROUNDED_POINTS = 6, POINTS = 9, SUM_WORDS = POINTS };

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)

/*
 * A column is recovered exactly if its rounded sum is off by less than 2^31. Let B = 2^68, which
 * bounds a product of two limbs or two points. Rounding a number below kB costs at most k units of
 * 2^15, so 65,536 units may be spent. With t tiles, fma.h spends this much at one point:
 *
 *   2t^2 + 3t    on a running sum of at most 2t diagonal products, each below B. In the difference
 *                of two running sums, the errors of their common part cancel.
 *   4t^2 + 6t    on at most t pairs, each below 4B, which are added to at most 2tB.
 *   4t + 1       on taking that difference or adding that sum, and on one more product.
 *
 * A column of limbs combines at most four points, each below 2tB, and is rounded four more times.
 * The total is 24t^2 + 84t + 4, which is 59,332 for t = 48. The column itself is below 2^77.
 */
enum { MAX_LIMBS = 48 * TILE };

typedef double real __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));
typedef vector point_vector;

/*
 * A tile is three limbs x0, x1 and x2, held first as six rounded points: x0, x1, x2, x0 - x1,
 * x0 - x2 and x1 - x2. Vector 6 + i holds two of them again, wrapped: point i, then point 3 + i.
 */
typedef struct {
  point_vector point[POINTS];
} tile;

/* A sum of tile products, point by point. */
typedef struct {
  vector word[SUM_WORDS];
} tile_sum;

INLINE vector plus(int point, vector x, vector y) {
  return point < ROUNDED_POINTS ? (vector)((real)x + (real)y) : (vector)((words)x + (words)y);
}

INLINE vector minus(int point, vector x, vector y) {
  return point < ROUNDED_POINTS ? (vector)((real)x - (real)y) : (vector)((words)x - (words)y);
}

INLINE vector times(int point, vector x, vector y) {
  return point < ROUNDED_POINTS ? (vector)((real)x * (real)y) : (vector)((words)x * (words)y);
}

#define word_plus plus
#define word_minus minus

INLINE void add_product(tile_sum *sum, int point, vector x, vector y) {
  sum->word[point] = plus(point, sum->word[point], times(point, x, y));
}

/* Returns zero: these products bring no anchors to cancel. */
INLINE tile_sum sum_for(uint64_t products) {
  (void)products;
  return (tile_sum){0};
}

/* Returns 2^52 + x, for x below 2^52. */
INLINE real above_2_52(vector x) { return (real)(x | (vector)(real){0x1p52, 0x1p52}); }

INLINE vector wrap(vector first, vector second) {
  return (vector)SHUFFLE((words)first, (words)second, 0, 2, 4, 6);
}

INLINE tile evaluate(const vector limbs[TILE]) {
  const vector a = limbs[0], b = limbs[1], c = limbs[2];
  const real x = above_2_52(a) - 0x1p52, y = above_2_52(b) - 0x1p52, z = above_2_52(c) - 0x1p52;
  return (tile){{(vector)x, (vector)y, (vector)z, (vector)(x - y), (vector)(x - z), (vector)(y - z),
                 wrap(a, a - b), wrap(b, a - c), wrap(c, b - c)}};
}

/* Karatsuba's identity, as in tile.h. `like` is a point whose arithmetic to use. */
INLINE void combine(int like, vector columns[2 * TILE - 1], const vector at[ROUNDED_POINTS]) {
  const vector rising = plus(like, at[0], at[1]);
  columns[0] = at[0];
  columns[1] = minus(like, rising, at[3]);
  columns[2] = minus(like, plus(like, rising, at[2]), at[4]);
  columns[3] = minus(like, plus(like, at[1], at[2]), at[5]);
  columns[4] = at[2];
}

/* Turns a sum into six columns of limb weight, not yet carried. The low three get `offset` more. */
INLINE void interpolate(vector columns[2 * TILE], tile_sum sum, uint64_t offset) {
  vector widened[ROUNDED_POINTS], rounded[2 * TILE - 1], wrapped[2 * TILE - 1];
  UNROLLED for (int i = 0; i < TILE; i++) {
    const v128_t both = (v128_t)sum.word[ROUNDED_POINTS + i];
    widened[i] = (vector)wasm_u64x2_extend_low_u32x4(both);
    widened[TILE + i] = (vector)wasm_u64x2_extend_high_u32x4(both);
  }
  combine(0, rounded, sum.word);
  combine(ROUNDED_POINTS, wrapped, widened);

  /* A number that is added to this anchor shows in the sum's bit pattern, in units of 2^32. */
  const real anchor = {0x1.8p84, 0x1.8p84};
  columns[0] = broadcast(0);
  UNROLLED for (int i = 0; i < 2 * TILE - 1; i++) {
    /* The column is high * 2^32 + wrapped, with the anchor's bits in `high`. */
    const vector high = (vector)((real)rounded[i] - above_2_52(wrapped[i]) + (anchor + 0x1p52));
    columns[i] += ((high << 32 | wrapped[i]) & LIMB_MASK) + (i < TILE ? offset : 0);
    columns[i + 1] = (high >> (LIMB_BITS - 32)) - ((vector)anchor >> (LIMB_BITS - 32));
  }
}

#endif
