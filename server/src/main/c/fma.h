/*
 * Montgomery multiplication on fused multiply-add, by product scanning in the tiles of tile.h.
 * Where there is no such instruction, TWINEXP_PLAIN puts those of plain_tile.h in their place.
 *
 * Let W be the weight of a tile, and t the number of tiles. Two things set this apart from
 * the plain method of ifma.h, and together with the tiles make it 1.5 times as fast on AVX2.
 *
 * Folding. To divide by W, it drops the lowest tile q and adds q * (1/W mod m) to the rest, which
 * needs no quotient, so no multiplication waits for the one before it. Folding leaves the number
 * a tile too long. The last of the t divisions is therefore Montgomery's own.
 *
 * Pairs. Karatsuba's identity is applied once more, to whole tiles: xi yj + xj yi is one product
 * of differences, plus the diagonal products xi yi and xj yj. Every column needs the diagonal
 * products of a range of tiles, which it takes from their running sums. See Scott, "Missing a
 * trick: Karatsuba variations".
 *
 * Cost: about t^2 + 2t tile products, for a product or a square.
 */
#ifndef TWINEXP_FMA_H
#define TWINEXP_FMA_H

#include <stdbool.h>
#include <stddef.h>

#include "lookup.h"

#ifdef TWINEXP_PLAIN
#include "plain_tile.h"
#else
#include "tile.h"
#endif

enum { SPARE_BITS = 4 };

/* A point that is the same in all lanes. WebAssembly stores both, as it broadcasts slowly. */
#ifdef __wasm__
typedef point_vector scalar;
#define TO_SCALAR(point) (point)
#define FROM_SCALAR(point) (point)
#else
typedef double scalar;
#define TO_SCALAR(point) (point)[0]
#define FROM_SCALAR(point) spread(point)
#endif

typedef struct {
  scalar point[POINTS];
} scalar_tile;

/* The arrays follow this header in memory. All but the last have one element for each tile. */
typedef struct {
  tile inverse; /* -1/m mod W */
  ptrdiff_t tiles;
  tile *limbs;         /* m */
  tile *fold;          /* 1/W mod m */
  tile *a, *b;         /* scratch: the factors */
  tile *dropped;       /* scratch: the tiles that were folded, then a zero */
  tile_sum *diagonals; /* scratch: the diagonal products of all columns up to this one */
  scalar_tile *pairs;  /* fold[j] - fold[i] for i < j, in the order of their use */
} modulus;

/* The tiles i whose product with tile `column` - i falls in a column. It may be empty. */
typedef struct {
  ptrdiff_t first, last;
} range;

INLINE range tiles_in(ptrdiff_t column, ptrdiff_t tiles) {
  return column < tiles ? (range){0, column} : (range){column - tiles + 1, tiles - 1};
}

INLINE size_t modulus_bytes(ptrdiff_t tiles) {
  return sizeof(modulus) + tiles * (5 * sizeof(tile) + sizeof(tile_sum)) +
         tiles * (tiles - 1) / 2 * sizeof(scalar_tile);
}

/* Divides 1 by W, in one Montgomery step for each limb. The steps' quotients are -1/m mod W. */
INLINE void invert(modulus *m, const vector *limbs, uint64_t inverse) {
  const ptrdiff_t size = m->tiles * TILE;
  uint64_t value[MAX_LIMBS];
  for (ptrdiff_t i = 0; i < size; i++) value[i] = i == 0;
  vector three[TILE];
  for (int step = 0; step < TILE; step++) {
    const uint64_t quotient = value[0] * inverse & LIMB_MASK;
    __uint128_t sum = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
      sum = (sum >> LIMB_BITS) + value[i] + (__uint128_t)quotient * limbs[i][0];
      if (i > 0) value[i - 1] = (uint64_t)sum & LIMB_MASK;
    }
    value[size - 1] = (uint64_t)(sum >> LIMB_BITS);
    three[step] = broadcast(quotient);
  }
  m->inverse = evaluate(three);
  for (ptrdiff_t i = 0; i < m->tiles; i++) {
    for (int j = 0; j < TILE; j++) three[j] = broadcast(value[i * TILE + j]);
    m->fold[i] = evaluate(three);
  }
}

INLINE void prepare(modulus *m, const vector *limbs, ptrdiff_t tiles, uint64_t inverse) {
  m->tiles = tiles;
  m->limbs = (tile *)(m + 1);
  m->fold = m->limbs + tiles;
  m->a = m->fold + tiles;
  m->b = m->a + tiles;
  m->dropped = m->b + tiles;
  m->diagonals = (tile_sum *)(m->dropped + tiles);
  m->pairs = (scalar_tile *)(m->diagonals + tiles);

  for (ptrdiff_t i = 0; i < tiles; i++) m->limbs[i] = evaluate(limbs + i * TILE);
  invert(m, limbs, inverse);
  m->dropped[tiles - 1] = (tile){0};
  scalar_tile *pair = m->pairs;
  for (ptrdiff_t column = 0; column < 2 * tiles - 1; column++) {
    for (range r = tiles_in(column, tiles); r.first < r.last; r.first++, r.last--, pair++) {
      for (int i = 0; i < POINTS; i++) {
        pair->point[i] =
            minus(i, TO_SCALAR(m->fold[r.last].point[i]), TO_SCALAR(m->fold[r.first].point[i]));
      }
    }
  }
}

/* sum += x * y */
INLINE void add_tile(tile_sum *sum, const tile *x, const tile *y) {
  UNROLLED for (int i = 0; i < POINTS; i++) add_product(sum, i, x->point[i], y->point[i]);
}

/* Adds a column of a * b, without its diagonal products. */
INLINE void add_product_column(tile_sum *sum, const modulus *m, range r) {
  const tile *a = m->a + r.first, *other_a = m->a + r.last;
  const tile *b = m->b + r.first, *other_b = m->b + r.last;
  for (; a < other_a; a++, b++, other_a--, other_b--) {
    UNROLLED for (int i = 0; i < POINTS; i++) {
      add_product(sum, i, minus(i, a->point[i], other_a->point[i]),
                  minus(i, other_b->point[i], b->point[i]));
    }
  }
}

/* Adds a whole column of a * a. It needs no differences, since b holds 2a. */
INLINE void add_square_column(tile_sum *sum, const modulus *m, range r) {
  const size_t count = r.last + 1 - r.first;
  const tile *a = m->a + r.first, *b = m->b + r.last;
  for (const tile *middle = a + count / 2; a < middle; a++, b--) add_tile(sum, a, b);
  if (count % 2 == 1) add_tile(sum, a, a);
}

/* Adds a column of dropped * fold, without its diagonal products. Returns the next unused pair. */
INLINE const scalar_tile *add_fold_column(tile_sum *sum, const modulus *m, range r,
                                          const scalar_tile *pair) {
  const tile *q = m->dropped + r.first, *other_q = m->dropped + r.last;
  for (; q < other_q; q++, other_q--, pair++) {
    UNROLLED for (int i = 0; i < POINTS; i++) {
      add_product(sum, i, minus(i, q->point[i], other_q->point[i]), FROM_SCALAR(pair->point[i]));
    }
  }
  return pair;
}

/* Adds the diagonal products for a column of the lower half, and records them for later ones. */
INLINE void add_new_diagonals(tile_sum *sum, const modulus *m, ptrdiff_t column, bool squaring) {
  tile_sum diagonal = column > 0 ? m->diagonals[column - 1] : (tile_sum){0};
  if (!squaring) add_tile(&diagonal, m->a + column, m->b + column);
  if (column > 0) add_tile(&diagonal, m->dropped + column - 1, m->fold + column - 1);
  m->diagonals[column] = diagonal;
  UNROLLED for (int i = 0; i < SUM_WORDS; i++) {
    sum->word[i] = word_plus(i, sum->word[i], diagonal.word[i]);
  }
}

/* Adds the diagonal products for a column of the upper half. */
INLINE void add_old_diagonals(tile_sum *sum, const modulus *m, ptrdiff_t column) {
  const tile_sum *all = m->diagonals + m->tiles - 1, *passed = m->diagonals + column - m->tiles;
  UNROLLED for (int i = 0; i < SUM_WORDS; i++) {
    sum->word[i] = word_plus(i, sum->word[i], word_minus(i, all->word[i], passed->word[i]));
  }
}

/* Carries hold this much more than their value, since AVX2 cannot shift a negative number. */
#define CARRY_OFFSET (UINT64_C(1) << (62 - LIMB_BITS))

/* Adds a sum to three carried columns, cuts off three limbs, and carries the other three columns. */
INLINE void carry(vector limbs[TILE], vector carried[TILE], tile_sum sum) {
  vector columns[2 * TILE];
  /* This offset takes one carry's away and makes the next. */
  interpolate(columns, sum, (CARRY_OFFSET << LIMB_BITS) - CARRY_OFFSET);
  UNROLLED for (int i = 0; i < TILE; i++) columns[i] += carried[i];
  UNROLLED for (int i = 0; i < TILE; i++) {
    limbs[i] = columns[i] & LIMB_MASK;
    columns[i + 1] += columns[i] >> LIMB_BITS;
  }
  UNROLLED for (int i = 0; i < TILE; i++) carried[i] = columns[TILE + i];
}

INLINE tile_sum product(const tile *x, const tile *y) {
  tile_sum sum = sum_for(1);
  add_tile(&sum, x, y);
  return sum;
}

/* Montgomery's step. Returns the q for which q * m clears the lowest tile, and carries q * m0. */
INLINE tile clear(const vector lowest[TILE], vector carried[TILE], const modulus *m) {
  const tile points = evaluate(lowest);
  vector limbs[TILE], unused[TILE] = {broadcast(CARRY_OFFSET)};
  carry(limbs, unused, product(&points, &m->inverse));
  const tile quotient = evaluate(limbs);

  vector columns[TILE] = {lowest[0] + CARRY_OFFSET, lowest[1], lowest[2]};
  carry(unused, columns, product(&quotient, m->limbs));
  UNROLLED for (int i = 0; i < TILE; i++) carried[i] += columns[i];
  carried[0] -= CARRY_OFFSET;
  return quotient;
}

/* Counts the tile products in a column's sum, for so many tiles of a * b and of the fold. */
INLINE uint64_t products_in(uint64_t of_factors, uint64_t of_fold, bool squaring) {
  /* One for each pair and one for each diagonal. A square needs only the middle diagonal. */
  const uint64_t factors = squaring ? (of_factors + 1) / 2 : of_factors / 2 + of_factors;
  return factors + of_fold / 2 + of_fold;
}

/*
 * target = a * b / R mod m. `squaring` is a constant that says a is b. `next` may be null.
 * The result is below ab/R + (1/W mod m) + m. The target may be a factor.
 */
INLINE void montgomery(vector *target, const vector *a, const vector *b, bool squaring,
                       const modulus *context, const prefetch *next) {
  /* No store can reach a copy, so the compiler keeps its pointers in registers. */
  const modulus copy = *context, *m = &copy;
  const ptrdiff_t tiles = m->tiles;
  for (ptrdiff_t i = 0; i < tiles; i++) {
    tile factor = evaluate(a + i * TILE);
    m->a[i] = factor;
    UNROLLED for (int j = 0; j < POINTS; j++) {
      factor.point[j] = plus(j, factor.point[j], factor.point[j]);
    }
    m->b[i] = squaring ? factor : evaluate(b + i * TILE);
  }

  const scalar_tile *pair = m->pairs;
  vector limbs[TILE] = {0}, carried[TILE] = {broadcast(CARRY_OFFSET)};
  for (ptrdiff_t column = 0; column < tiles; column++) {
    if (next != NULL && column < LANES) prefetch_lane(next, (int)column);
    tile_sum sum = sum_for(products_in(column + 1, column, squaring));
    (squaring ? add_square_column : add_product_column)(&sum, m, (range){0, column});
    pair = add_fold_column(&sum, m, (range){0, column - 1}, pair);
    add_new_diagonals(&sum, m, column, squaring);
    carry(limbs, carried, sum);
    if (column < tiles - 1) m->dropped[column] = evaluate(limbs);
  }

  const tile quotient = clear(limbs, carried, m);
  for (ptrdiff_t column = tiles; column < 2 * tiles; column++) {
    const ptrdiff_t first = column - tiles + 1, count = tiles - first;
    /* The zero tile has no diagonal. The quotient's product takes its place, except at the top. */
    tile_sum sum = sum_for(products_in(count, count + 1, squaring) - (count == 0));
    add_old_diagonals(&sum, m, column);
    (squaring ? add_square_column : add_product_column)(&sum, m, (range){first, tiles - 1});
    pair = add_fold_column(&sum, m, (range){first - 1, tiles - 1}, pair);
    if (count > 0) add_tile(&sum, &quotient, m->limbs + first);
    carry(target + (column - tiles) * TILE, carried, sum);
  }
}

#endif
