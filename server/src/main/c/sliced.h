/*
 * Sixteen lookups at once in a table that all lanes share, by byte permutes.
 *
 * A permute picks any of 16 bytes for each of 16 places, or zero. So a sliced table keeps the same
 * byte of 16 entries side by side, and one permute then finds that byte for all sixteen lookups.
 * The indices are a permute's operand, and never an address. Every byte of the table is read.
 *
 * A sliced table is a row of slices, ordered by limb, then by group of 16 entries, then by the byte
 * of the limb. A limb's top byte is zero and has no slice. On x86 a slice covers two neighbouring
 * limbs, one in each half, since its permutes and interleavings work on the halves apart.
 *
 * Cost for each lookup and limb, with e entries: 7e/128 + 3/2 instructions, and half that on x86.
 */
#ifndef TWINEXP_SLICED_H
#define TWINEXP_SLICED_H

#include <stddef.h>

#include "kernel.h"
#include "vector.h"

enum { GROUP = TWINEXP_LOOKUPS, MAX_GROUPS = 256 / GROUP, WORD_BYTES = 8, LIMB_BYTES = 7 };

/* The limbs in a slice. */
#define HALVES (LANES > 2 ? 2 : 1)

typedef uint8_t slice __attribute__((vector_size(GROUP * HALVES), may_alias));

/* Two neighbouring words, which are half a slice on x86. */
typedef uint64_t word_pair __attribute__((vector_size(GROUP), may_alias));

typedef union {
  slice bytes;
  word_pair half[HALVES];
} halves;

/*
 * permute: in each half, byte i becomes byte places[i] of the source, or 0 if places[i] >= 128.
 * interleave: in each half, takes bytes from a and b in turn, from their low or their high eight.
 */
#if defined(TWINEXP_EMULATED)

INLINE slice permute(slice source, slice places) {
  slice result;
  for (int i = 0; i < GROUP * HALVES; i++) {
    result[i] = places[i] < 128 ? source[i / GROUP * GROUP + places[i]] : 0;
  }
  return result;
}

INLINE slice interleave(slice a, slice b, int high) {
  slice result;
  for (int i = 0; i < GROUP * HALVES; i++) {
    result[i] = (i % 2 == 0 ? a : b)[i / GROUP * GROUP + high * GROUP / 2 + i % GROUP / 2];
  }
  return result;
}

#elif defined(__aarch64__)

INLINE slice permute(slice source, slice places) { return vqtbl1q_u8(source, places); }

INLINE slice interleave(slice a, slice b, int high) {
  return high ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
}

#else

INLINE slice permute(slice source, slice places) {
  return (slice)_mm256_shuffle_epi8((__m256i)source, (__m256i)places);
}

INLINE slice interleave(slice a, slice b, int high) {
  return (slice)(high ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                      : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b));
}

#endif

/*
 * Shuffles the 128 bytes of each half like a deck of cards, which rotates the seven bits of every
 * byte's position. Three rounds turn eight slices into sixteen words, and four turn them back.
 */
INLINE void riffle(slice rows[WORD_BYTES], int rounds) {
  UNROLLED for (int round = 0; round < rounds; round++) {
    slice next[WORD_BYTES];
    UNROLLED for (int i = 0; i < WORD_BYTES; i++) {
      next[i] = interleave(rows[i / 2], rows[i / 2 + WORD_BYTES / 2], i % 2);
    }
    UNROLLED for (int i = 0; i < WORD_BYTES; i++) rows[i] = next[i];
  }
}

/* Writes `count` entries as a sliced table. `size` is the padded number of limbs. */
INLINE void make_slices(slice *table, const uint64_t *entries, uint32_t count, ptrdiff_t size) {
  for (ptrdiff_t limb = 0; limb < size; limb += HALVES) {
    for (ptrdiff_t first = 0; first < count; first += GROUP) {
      slice rows[WORD_BYTES];
      UNROLLED for (int i = 0; i < WORD_BYTES; i++) {
        const uint64_t *word = entries + (first + 2 * i) * size + limb;
        halves row;
        UNROLLED for (int h = 0; h < HALVES; h++) row.half[h] = (word_pair){word[h], word[size + h]};
        rows[i] = row.bytes;
      }
      riffle(rows, 4);
      UNROLLED for (int i = 0; i < LIMB_BYTES; i++) *table++ = rows[i];
    }
  }
}

/* Gives lane i, counted through the registers from `target` on, entry digit[i] of a sliced table. */
INLINE void look_up(uint64_t *target, const slice *table, uint32_t count,
                    const uint8_t digit[GROUP], ptrdiff_t size) {
  const int groups = count / GROUP;
  slice wanted, places[MAX_GROUPS];
  for (int i = 0; i < GROUP * HALVES; i++) wanted[i] = digit[i % GROUP];
  for (int group = 0; group < groups; group++, wanted -= GROUP) {
    places[group] = wanted | (slice)(wanted >= GROUP);
  }

  for (ptrdiff_t limb = 0; limb < size; limb += HALVES) {
    slice rows[WORD_BYTES] = {0};
    for (int group = 0; group < groups; group++) {
      UNROLLED for (int i = 0; i < LIMB_BYTES; i++) rows[i] |= permute(*table++, places[group]);
    }
    riffle(rows, 3);
    UNROLLED for (int lane = 0; lane < GROUP; lane += 2) {
      uint64_t *word = target + (lane / LANES * size + limb) * LANES + lane % LANES;
      const halves row = {rows[lane / 2]};
      UNROLLED for (int h = 0; h < HALVES; h++) *(word_pair *)(word + h * LANES) = row.half[h];
    }
  }
}

#endif
