/* Moves residues between registers and tables. `size` is the padded number of limbs. */
#ifndef TWINEXP_LOOKUP_H
#define TWINEXP_LOOKUP_H

#include <stdbool.h>
#include <stddef.h>

#include "kernel.h"
#include "vector.h"

enum { BLOCK = TWINEXP_BLOCK };

/* Table entries that the next step will gather, to be fetched while this one multiplies. */
typedef struct {
  const vector *table;
  const int32_t *index;
  ptrdiff_t entry_vectors;
} prefetch;

INLINE void prefetch_lane(const prefetch *next, int lane) {
  const vector *entry = next->table + next->index[lane] * next->entry_vectors;
  for (ptrdiff_t i = 0; i < next->entry_vectors; i += BLOCK / LANES) __builtin_prefetch(entry + i);
}

/* Gives each lane the choice that it names, by reading all of them. */
#ifdef __wasm__

/*
 * `shared` is a constant that says the choices are table entries, not registers.
 *
 * WebAssembly broadcasts slowly, so an entry is read two limbs at a time, masked once for each lane
 * and transposed at the end. It has no masked load, and no branch on a vector, to turn a mask into.
 */
INLINE void choose(vector *target, const vector *choices, bool shared, uint32_t count,
                   const int32_t index[LANES], ptrdiff_t size) {
  typedef int32_t halves __attribute__((vector_size(16)));
  const int masks = shared ? LANES : 1, width = BLOCK / masks;
  const int32_t first = index[0], second = index[1], upper = shared ? first : second;
  const halves wanted[LANES] = {{first, first, upper, upper}, {second, second, second, second}};

  for (const vector *end = target + size; target < end; target += BLOCK, choices += width) {
    vector chosen[BLOCK] = {0};
    halves number = {0};
    const vector *choice = choices;
    for (uint32_t left = count; left > 0; left--, choice += size / masks, number += 1) {
      UNROLLED for (int i = 0; i < BLOCK; i++) {
        chosen[i] |= (vector)(wanted[i % masks] == number) & choice[i / masks];
      }
    }
    UNROLLED for (int i = 0; shared && i < BLOCK; i += LANES) transpose(chosen + i);
    UNROLLED for (int i = 0; i < BLOCK; i++) target[i] = chosen[i];
  }
}

#else

/* The mask is opaque, or it could become a masked load, which a processor is free to skip. */
INLINE void choose(vector *target, const vector *choices, uint32_t count,
                   const int32_t index[LANES], ptrdiff_t size) {
  vector wanted = broadcast(0);
  for (int lane = 0; lane < LANES; lane++) wanted[lane] = (uint32_t)index[lane];

  for (ptrdiff_t limb = 0; limb < size; limb += BLOCK) {
    vector chosen[BLOCK];
    UNROLLED for (int i = 0; i < BLOCK; i++) chosen[i] = broadcast(0);
    vector number = broadcast(0);
    for (ptrdiff_t at = limb; at < count * size; at += size, number += 1) {
      vector mask = opaque((vector)(wanted == number));
      UNROLLED for (int i = 0; i < BLOCK; i++) chosen[i] |= mask & choices[at + i];
    }
    UNROLLED for (int i = 0; i < BLOCK; i++) target[limb + i] = chosen[i];
  }
}

#endif

INLINE void gather(vector *target, const vector *table, const int32_t index[LANES],
                   ptrdiff_t size) {
  const ptrdiff_t vectors = size / LANES;
  for (ptrdiff_t part = 0; part < vectors; part++) {
    vector rows[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
      rows[lane] = table[index[lane] * vectors + part];
    }
    transpose(rows);
    UNROLLED for (int i = 0; i < LANES; i++) target[part * LANES + i] = rows[i];
  }
}

INLINE void scatter(vector *table, const vector *source, const int32_t index[LANES],
                    ptrdiff_t size) {
  const ptrdiff_t vectors = size / LANES;
  for (ptrdiff_t part = 0; part < vectors; part++) {
    vector rows[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) rows[i] = source[part * LANES + i];
    transpose(rows);
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
      if (index[lane] >= 0) table[index[lane] * vectors + part] = rows[lane];
    }
  }
}

#endif
