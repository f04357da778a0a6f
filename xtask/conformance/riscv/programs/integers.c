// Integer operations that take several instructions or a call: on bits, with overflow, and wide.

#include "checksum.h"

#define DEFINE(N)                                                                                  \
  OPAQUE static void bits##N(uint##N##_t x, uint##N##_t y) {                                       \
    add(__builtin_popcountg(x)), add(__builtin_clzg(x, N)), add(__builtin_ctzg(x, N));             \
    if (y) add(__builtin_clzg(y)), add(__builtin_ctzg(y));                                         \
    add(__builtin_bitreverse##N(x)), add(__builtin_popcountg(y) == 1);                             \
    add((uint##N##_t)(x & ~y)), add((uint##N##_t)(x | ~y)), add((uint##N##_t)~(x ^ y));            \
  }                                                                                                \
  OPAQUE static void shifts##N(uint##N##_t x, uint##N##_t y) {                                     \
    unsigned n = y % N;                                                                            \
    add((uint##N##_t)(x << n)), add(x >> n), add((int##N##_t)x >> n);                              \
    add(__builtin_rotateleft##N(x, y)), add(__builtin_rotateright##N(x, y));                       \
    add(__builtin_rotateleft##N(x, 3)), add(__builtin_rotateright##N(x, N / 2));                   \
    add((uint##N##_t)(x << 5 | y >> (N - 5))), add((uint##N##_t)(n ? x << n | y >> (N - n) : x));  \
  }                                                                                                \
  OPAQUE static void overflow##N(uint##N##_t x, uint##N##_t y) {                                   \
    uint##N##_t u;                                                                                 \
    int##N##_t s, a = x, b = y;                                                                    \
    add(__builtin_add_overflow(x, y, &u)), add(u), add(__builtin_add_overflow(a, b, &s)), add(s);  \
    add(__builtin_sub_overflow(x, y, &u)), add(u), add(__builtin_sub_overflow(a, b, &s)), add(s);  \
    add(__builtin_mul_overflow(x, y, &u)), add(u), add(__builtin_mul_overflow(a, b, &s)), add(s);  \
  }                                                                                                \
  OPAQUE static void saturation##N(uint##N##_t x, uint##N##_t y) {                                 \
    int##N##_t a = x, b = y;                                                                       \
    add(__builtin_elementwise_add_sat(x, y)), add(__builtin_elementwise_add_sat(a, b));            \
    add(__builtin_elementwise_sub_sat(x, y)), add(__builtin_elementwise_sub_sat(a, b));            \
  }                                                                                                \
  OPAQUE static void division##N(uint##N##_t x, uint##N##_t y) {                                   \
    int##N##_t a = x, b = y;                                                                       \
    if (y) add(x / y), add(x % y);                                                                 \
    if (b && (b != -1 || a != INT##N##_MIN)) add(a / b), add(a % b);                               \
    add(x / 7), add(x % 10), add(x / 1000000007), add(a / 3), add(a / -8), add(a % 16), add(a % -7); \
  }                                                                                                \
  OPAQUE static void choices##N(uint##N##_t x, uint##N##_t y) {                                    \
    int##N##_t a = x, b = y;                                                                       \
    add(x < y ? x : y), add(x > y ? x : y), add(a < b ? a : b), add(a > b ? a : b);                \
    add(a < 0 ? -x : x), add(a < -100 ? -100 : a > 100 ? 100 : a), add(x > y ? x - y : y - x);     \
    add((a > b) - (a < b)), add((x > y) - (x < y)), add(x == y ? 0 : a), add(a <= b ? -1 : b);     \
    add(x & 1 ? 2048 : -2049), add(x >= 2047 && b < 2048 ? a : b), add(a > -2049 || !y ? 5 : 4);   \
  }

DEFINE(8)
DEFINE(16)
DEFINE(32)
DEFINE(64)

OPAQUE static void bytes(uint64_t x, uint64_t y) {
  add(__builtin_bswap16(x)), add(__builtin_bswap32(x)), add(__builtin_bswap64(x));
  add(__builtin_parity(y)), add(__builtin_parityll(y)), add(__builtin_ffs(y)), add(__builtin_ffsll(y));
  add(__builtin_clrsb(y)), add(__builtin_clrsbll(y));
}

OPAQUE static void products(uint64_t x, uint64_t y) {
  add(x * y), add((uint64_t)(uint32_t)x * (uint32_t)y), add((int64_t)(int32_t)x * (int32_t)y);
  add((int64_t)(int32_t)x * (uint32_t)y >> 32), add(x * 10), add((uint32_t)x * 15), add((uint32_t)x * 0x80000001);
}

// Each of these is built in another way, or is just beyond the reach of an immediate.
OPAQUE static void constants(uint64_t x, uint64_t y) {
#define WITH(c) \
  add(x + (c)), add(x & (c)), add((uint32_t)y + (uint32_t)(c)), add((int64_t)x < (int64_t)(c)), add(y <= (c))
  WITH(2047), WITH(2048), WITH(4094), WITH(4095), WITH(-2048), WITH(-2049), WITH(-4096), WITH(-4097);
  WITH(0x7ffff800), WITH(0x80000000), WITH(0xffffffff), WITH(0xfffffffff), WITH(0x1234567800000), WITH(0x7000007ff);
  WITH(0x7ffff800fffff800), WITH(0x8000000000000000), WITH(0x7fffffffffffffff), WITH(0x123456789abcdef1);
}

#define RUN(function) EACH(i, integers) EACH(j, integers) function(integers[i], integers[j]); report(#function)
#define RUN_WIDTHS(name) RUN(name##8); RUN(name##16); RUN(name##32); RUN(name##64)

int main(int argc, char **argv) {
  RUN_WIDTHS(bits);
  RUN_WIDTHS(shifts);
  RUN_WIDTHS(overflow);
  RUN_WIDTHS(saturation);
  RUN_WIDTHS(division);
  RUN_WIDTHS(choices);
  RUN(bytes);
  RUN(products);
  RUN(constants);
  return 0;
}
