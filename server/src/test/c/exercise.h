/* Puts the kernel through every operation. It needs no C library, so it also runs on a bare PC. */
#ifndef TWINEXP_EXERCISE_H
#define TWINEXP_EXERCISE_H

#include <stddef.h>
#include <stdint.h>

/*
 * Reads cases until one has no limbs. A case is the words: limbs, inverse, then the registers m, a
 * and b without padding. For each, emits the limbs of a * b, a^4, a gather, a select, b * b
 * and sixteen lookups.
 */
void exercise(const uint64_t *input);

/* The platform provides these. Memory is aligned to 64 bytes. */
void *allocate(size_t bytes);
void release(void *memory);
void emit(uint64_t word);

#endif
