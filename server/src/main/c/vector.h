/*
 * 64-bit lanes, as a GCC and Clang vector type: as many as the compiler's target has.
 *
 * The tests define TWINEXP_EMULATED as a number of lanes. They then get those lanes in plain C, and
 * so run every kernel's source on any machine.
 */
#ifndef TWINEXP_VECTOR_H
#define TWINEXP_VECTOR_H

#include <stdint.h>

#if defined(TWINEXP_EMULATED)
#define LANES TWINEXP_EMULATED
#elif defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX2__)
#define LANES 4
#elif defined(__aarch64__) || defined(__wasm_simd128__)
#define LANES 2
#else
#error "a kernel needs AVX2, AVX-512, NEON or WebAssembly SIMD"
#endif

typedef uint64_t vector __attribute__((vector_size(8 * LANES), aligned(8 * LANES)));

#ifdef TWINEXP_EMULATED

#define INLINE static inline
#define UNROLLED
#define HOLD(value)

#else

/* Arrays of vectors stay in registers only if every loop over them is inlined and unrolled. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 20")

/* Hides a variable from the optimiser, which must then hold it in a register as it is. */
#if defined(__aarch64__)
#include <arm_neon.h>
#define HOLD(value) __asm__("" : "+w"(value))
#elif defined(__wasm__)
#include <wasm_simd128.h>
#define HOLD(value) /* Clang 19 crashes on inline assembly that takes a WebAssembly vector. */
#else
#include <immintrin.h>
#define HOLD(value) __asm__("" : "+v"(value))
#endif

#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vector){__VA_ARGS__})
#endif

INLINE vector opaque(vector value) {
  HOLD(value);
  return value;
}

INLINE vector broadcast(uint64_t word) { return (vector){0} + word; }

/* Transposes a square matrix of words by swapping blocks of 1, 2 and 4. */
INLINE void transpose(vector rows[LANES]) {
#if LANES == 2
  const vector first = SHUFFLE(rows[0], rows[1], 0, 2);
  rows[1] = SHUFFLE(rows[0], rows[1], 1, 3);
  rows[0] = first;
#elif LANES == 4
  vector ones[LANES];
  UNROLLED for (int row = 0; row < 4; row += 2) {
    ones[row] = SHUFFLE(rows[row], rows[row + 1], 0, 4, 2, 6);
    ones[row + 1] = SHUFFLE(rows[row], rows[row + 1], 1, 5, 3, 7);
  }
  UNROLLED for (int row = 0; row < 2; row++) {
    rows[row] = SHUFFLE(ones[row], ones[row + 2], 0, 1, 4, 5);
    rows[row + 2] = SHUFFLE(ones[row], ones[row + 2], 2, 3, 6, 7);
  }
#else
  vector ones[LANES], twos[LANES];
  UNROLLED for (int i = 0; i < 4; i++) {
    int row = 2 * i;
    ones[row] = SHUFFLE(rows[row], rows[row + 1], 0, 8, 2, 10, 4, 12, 6, 14);
    ones[row + 1] = SHUFFLE(rows[row], rows[row + 1], 1, 9, 3, 11, 5, 13, 7, 15);
  }
  UNROLLED for (int i = 0; i < 4; i++) {
    int row = i / 2 * 4 + i % 2;
    twos[row] = SHUFFLE(ones[row], ones[row + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    twos[row + 2] = SHUFFLE(ones[row], ones[row + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  UNROLLED for (int row = 0; row < 4; row++) {
    rows[row] = SHUFFLE(twos[row], twos[row + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    rows[row + 4] = SHUFFLE(twos[row], twos[row + 4], 4, 5, 6, 7, 12, 13, 14, 15);
  }
#endif
}

#endif
