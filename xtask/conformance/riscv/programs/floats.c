// Arithmetic, comparisons and conversions of floats, in hardware or by calls.

#include "checksum.h"

static const volatile double reals[] = {
    0., -0., 1, -1, 0.5, -0.75, 1.5, 2.5, 0.1, 127.9, -128.9, 255.5, 32767.5, 65535.5, 16777217, 2147483520.,
    -2147483648., 4294967040., 4294967295.5, 1e15, -9.2e18, 1.8e19, 3.4e38, 1e-40, 1e300, 5e-324,
    __builtin_inf(), -__builtin_inf(), __builtin_nan(""),
};

// Out of range, a conversion has no defined result.
#define CONVERT(x, integer, low, high) if (x > low && x < high) add((integer)x)

// The bits of a NaN that an operation makes are not defined, so all count as one.
#define DEFINE(type, bits_type, suffix)                                                            \
  static void add_##type(type x) {                                                                 \
    union { type value; bits_type bits; } both = {x};                                              \
    add(x == x ? both.bits : 1);                                                                   \
  }                                                                                                \
  OPAQUE static void arithmetic_##type(type x, type y) {                                           \
    add_##type(x + y), add_##type(x - y), add_##type(x * y), add_##type(x / y);                    \
    add_##type(x * 2), add_##type(x / 3), add_##type(x + 0), add_##type(0 - x);                    \
  }                                                                                                \
  OPAQUE static void signs_##type(type x, type y) {                                                \
    add_##type(-x), add_##type(__builtin_fabs##suffix(x)), add_##type(-__builtin_fabs##suffix(x)); \
    add_##type(__builtin_copysign##suffix(x, y)), add_##type(__builtin_copysign##suffix(1, -y));   \
    add(!!__builtin_signbit(x));                                                                   \
  }                                                                                                \
  OPAQUE static void comparisons_##type(type x, type y) {                                          \
    add(x == y), add(x != y), add(x < y), add(x <= y), add(x > y), add(x >= y);                    \
    add(__builtin_isunordered(x, y)), add(__builtin_islessgreater(x, y));                          \
  }                                                                                                \
  OPAQUE static void negations_##type(type x, type y) {                                            \
    add(!(x < y)), add(!(x <= y)), add(!(x > y)), add(!(x >= y));                                  \
    add(!__builtin_isunordered(x, y)), add(!__builtin_islessgreater(x, y));                        \
  }                                                                                                \
  OPAQUE static void choices_##type(type x, type y) {                                              \
    add_##type(x < y ? x : y), add_##type(x >= y ? 1 : y), add(x > y ? 3 : 9);                     \
    if (x <= y) add(1);                                                                            \
    if (x != y) add(2);                                                                            \
    if (!(x > 1)) add(3);                                                                          \
  }                                                                                                \
  OPAQUE static void classes_##type(type x, type y) {                                              \
    add(__builtin_isnan(x)), add(__builtin_isinf(x)), add(__builtin_isfinite(x));                  \
    add(__builtin_isnormal(x)), add(__builtin_fpclassify(0, 1, 2, 3, 4, y));                       \
  }                                                                                                \
  OPAQUE static void to_integers_##type(type x, type y) {                                          \
    CONVERT(x, int8_t, -129, 128);                                                                 \
    CONVERT(x, uint8_t, -1, 256);                                                                  \
    CONVERT(x, int16_t, -32769, 32768);                                                            \
    CONVERT(x, uint16_t, -1, 65536);                                                               \
    CONVERT(x, int32_t, -0x1.00000002p31, 0x1p31);                                                 \
    CONVERT(x, uint32_t, -1, 0x1p32);                                                              \
    CONVERT(x, int64_t, -0x1p63, 0x1p63);                                                          \
    CONVERT(x, uint64_t, -1, 0x1p64);                                                              \
    add((_Bool)x), add_double(x), add_float(x);                                                    \
  }                                                                                                \
  OPAQUE static void from_integers_##type(uint64_t n) {                                            \
    add_##type((int8_t)n), add_##type((uint8_t)n), add_##type((int16_t)n), add_##type((uint16_t)n); \
    add_##type((int32_t)n), add_##type((uint32_t)n), add_##type((int64_t)n), add_##type(n);        \
    add_##type(n > 5);                                                                             \
  }

static void add_double(double x);
DEFINE(float, uint32_t, f)
DEFINE(double, uint64_t, )

// Without hardware, these would need a math library. Which zero is the lesser is not defined.
#define DEFINE_HARDWARE(type, suffix)                                                              \
  OPAQUE static void hardware_##type(type x, type y) {                                             \
    add_##type(__builtin_elementwise_fma(x, y, (type)0.1)), add_##type(__builtin_elementwise_fma(-x, x, -y));   \
    add_##type(__builtin_fmin##suffix(x, y) + 0), add_##type(__builtin_fmax##suffix(x, y) + 0);    \
    add_##type(__builtin_elementwise_sqrt(x));                                                     \
  }

#if __riscv_flen >= 32
DEFINE_HARDWARE(float, f)
#endif
#if __riscv_flen >= 64
DEFINE_HARDWARE(double, )
#endif

#define ON_PAIRS(function) EACH(i, reals) EACH(j, reals) function(reals[i], reals[j]); report(#function)
#define RUN(type)                                          \
  ON_PAIRS(arithmetic_##type);                             \
  ON_PAIRS(signs_##type);                                  \
  ON_PAIRS(comparisons_##type);                            \
  ON_PAIRS(negations_##type);                              \
  ON_PAIRS(choices_##type);                                \
  ON_PAIRS(classes_##type);                                \
  ON_PAIRS(to_integers_##type);                            \
  EACH(i, integers) from_integers_##type(integers[i]);     \
  report("from_integers_" #type)

int main(int argc, char **argv) {
  RUN(float);
  RUN(double);
#if __riscv_flen >= 32
  ON_PAIRS(hardware_float);
#endif
#if __riscv_flen >= 64
  ON_PAIRS(hardware_double);
#endif
  return 0;
}
