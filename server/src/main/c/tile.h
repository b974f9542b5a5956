/*
 * Exact products of three-limb numbers, by double-precision fused multiply-add.
 *
 * One limb product takes two multiply-adds, as in Emmart, Zheng and Weems, "Faster Modular
 * Exponentiation Using Double Precision Floating Point Arithmetic on the GPU". Their limbs have 52
 * bits. These have 49, which leaves room for signed differences of limbs, and so for Karatsuba's
 * method. Since a product's low half may be negative, any rounding mode will do.
 *
 * Every double here is an integer, so none is subnormal.
 */
#ifndef TWINEXP_TILE_H
#define TWINEXP_TILE_H

#include "vector.h"

#ifdef __FAST_MATH__
#error "the kernel relies on exact floating-point arithmetic"
#endif

enum { LIMB_BITS = 49, TILE = 3, POINTS = 6 };

/*
 * With n limbs a column takes the high halves of 2n limb products. By Karatsuba's method it also
 * takes 4n low halves. Each is about 2^49 at most, so the sum stays well below 2^62 in magnitude.
 */
enum { MAX_LIMBS = 336 };

#define LIMB_MASK ((UINT64_C(1) << LIMB_BITS) - 1)

typedef double real __attribute__((vector_size(8 * LANES), aligned(8 * LANES)));
typedef real point_vector;

/*
 * A tile is three limbs x0, x1 and x2, held as the six points x0, x0 - x1, x1, x0 - x2, x1 - x2 and
 * x2. Two tiles multiply point by point, in six limb products instead of nine, because
 * xi yj + xj yi = xi yi + xj yj - (xi - xj)(yi - yj).
 */
typedef struct {
  point_vector point[POINTS];
} tile;

/*
 * A sum of tile products, modulo 2^64 in each word. Words 0 to 3 hold the products xi yi, in the
 * position i. Words 4 to 7 hold the products of differences, in the position i + j - 1.
 */
enum { SUM_WORDS = 8 };

typedef struct {
  vector word[SUM_WORDS];
} tile_sum;

/* Arithmetic at one point or word. Here it is the same at each, but not in plain_tile.h. */
#define plus(point, x, y) ((x) + (y))
#define minus(point, x, y) ((x) - (y))
#define word_plus plus
#define word_minus minus

/* The word that takes the low half of each point's product. The next word takes the high half. */
static const int WORD_OF_POINT[POINTS] = {0, 4, 1, 5, 6, 2};

/*
 * Added to an anchor, a number shows in the low bits of the sum's bit pattern: in units of 2^49 for
 * the high anchor, and of 1 for the low one. That holds for numbers below 2^51 units in magnitude.
 */
#define HIGH_ANCHOR 0x1.8p101
#define LOW_ANCHOR 0x1.8p52

INLINE real spread(double value) { return value - (real){0}; }

/*
 * V8 builds a constant anew in each turn of a loop, but keeps a loaded value in its register. A
 * weak symbol is one that the compiler must load.
 */
#ifdef __wasm__
__attribute__((weak))
#else
static
#endif
const double twinexp_anchors[2] = {HIGH_ANCHOR, HIGH_ANCHOR + LOW_ANCHOR};

/* Returns a * b + c, rounded once. */
INLINE real fused(real a, real b, real c) {
#if defined(TWINEXP_EMULATED)
  for (int lane = 0; lane < LANES; lane++) c[lane] = __builtin_fma(a[lane], b[lane], c[lane]);
  return c;
#elif defined(__wasm__)
  /* An engine may round this twice, and then every result is wrong. The client tests for that. */
  return (real)wasm_f64x2_relaxed_madd((v128_t)a, (v128_t)b, (v128_t)c);
#elif LANES == 8
  return _mm512_fmadd_pd(a, b, c);
#elif LANES == 4
  return _mm256_fmadd_pd(a, b, c);
#else
  return vfmaq_f64(c, a, b);
#endif
}

/* Adds x * y for one point, and both anchors' bit patterns. x and y are below 2^50 in magnitude. */
INLINE void add_product(tile_sum *sum, int point, real x, real y) {
  HOLD(x);
  HOLD(y);
  const real high = fused(x, y, spread(twinexp_anchors[0]));
  /* What the rounding of `high` lost. This step is exact. */
  const real low = fused(x, y, spread(twinexp_anchors[1]) - high);
  vector *words = sum->word + WORD_OF_POINT[point];
  words[1] = opaque(words[1] + (vector)high);
  words[0] = opaque(words[0] + (vector)low);
}

/* Returns a sum that is zero but for the anchors of so many tile products, which it will cancel. */
INLINE tile_sum sum_for(uint64_t products) {
  const uint64_t low = ((vector)spread(LOW_ANCHOR))[0], high = ((vector)spread(HIGH_ANCHOR))[0];
  const vector first = broadcast(-products * low), last = broadcast(-products * high);
  const vector middle = first + last;
  return (tile_sum){{first, middle, middle, last, first, middle, middle, last}};
}

INLINE tile evaluate(const vector limbs[TILE]) {
  real x[TILE];
  UNROLLED for (int i = 0; i < TILE; i++) {
    x[i] = (real)(limbs[i] | (vector)spread(0x1p52)) - 0x1p52;
  }
  return (tile){{x[0], x[0] - x[1], x[1], x[0] - x[2], x[1] - x[2], x[2]}};
}

/* Turns a sum into six signed columns of limb weight. The low three get `offset` more. */
INLINE void interpolate(vector columns[2 * TILE], tile_sum sum, uint64_t offset) {
  sum.word[0] += offset;
  const vector *same = sum.word, *differences = sum.word + 4;
  const vector rising = same[0] + same[1], falling = same[2] + same[3];
  columns[0] = same[0];
  columns[1] = rising - differences[0];
  columns[2] = rising + same[2] - differences[1];
  columns[3] = falling + same[1] - differences[2];
  columns[4] = falling - differences[3];
  columns[5] = same[3];
}

#endif
