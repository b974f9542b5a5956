/* What a freestanding WebAssembly module lacks: the compiler calls this for a 128-bit product. */
#include <stdint.h>

/* Returns a * b mod 2^128. Only the preparation of a modulus calls it. */
__uint128_t __multi3(__uint128_t a, __uint128_t b) {
  const uint64_t x = (uint64_t)a, y = (uint64_t)b;
  const uint64_t x0 = (uint32_t)x, x1 = x >> 32, y0 = (uint32_t)y, y1 = y >> 32;
  const uint64_t middle = x1 * y0 + (x0 * y0 >> 32), other = x0 * y1 + (uint32_t)middle;
  const uint64_t high = x1 * y1 + (middle >> 32) + (other >> 32);
  return (__uint128_t)(high + x * (uint64_t)(b >> 64) + y * (uint64_t)(a >> 64)) << 64 | x * y;
}
