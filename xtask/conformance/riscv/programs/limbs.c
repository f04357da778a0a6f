// Integers of over 128 bits, and the long runs of bit fields for which clang uses them.

#include "checksum.h"

#define DEFINE(bits)                                                                  \
  typedef unsigned _BitInt(bits) u##bits;                                             \
  typedef _BitInt(bits) s##bits;                                                      \
  OPAQUE static void add##bits(const volatile u##bits *value) {                       \
    for (u##bits rest = *value; rest != 0; rest >>= 61)                               \
      add(rest);                                                                      \
  }                                                                                   \
  OPAQUE static void operate##bits(const u##bits *x, const u##bits *y, unsigned n) {  \
    u##bits a = *x, b = *y, results[] = {                                             \
      a + b, a - b, a * b, a & b, a | b, a ^ b, n & 1 ? a : b,                        \
      a << n, a >> n, (s##bits)a >> n, a << 64, a >> 100, (s##bits)a >> (bits - 3),   \
      (int8_t)n, (_BitInt(100))a, (unsigned _BitInt(128))b, (s##bits)(uint64_t)a >> n \
    };                                                                                \
    EACH(i, results) add##bits(&results[i]);                                          \
    add(a == b), add(a < b), add(a >= b);                                             \
    add((s##bits)a < (s##bits)b), add((s##bits)a >= (s##bits)b);                      \
  }                                                                                   \
  static void test##bits(void) {                                                      \
    u##bits a = 0, b = 0;                                                             \
    EACH(i, integers) EACH(j, integers) {                                             \
      a = a << 64 | integers[j], b = b << 64 | integers[j % 5 ? j : i];               \
      operate##bits(&a, &b, (i * COUNT(integers) + j) % bits);                        \
    }                                                                                 \
    report("i" #bits);                                                                \
  }
DEFINE(129)
DEFINE(256)
DEFINE(300)

static volatile struct __attribute__((packed)) {
  int a : 30;
  unsigned b : 29;
  int c : 27;
  unsigned d : 31;
  int e : 17;
  unsigned f : 23;
} packed = {-5, 6, -7, 8, -9, 10};

OPAQUE static void fields(uint64_t value) {
  add(packed.a), add(packed.b), add(packed.c), add(packed.d), add(packed.e), add(packed.f);
  packed.a += value, packed.c ^= value >> 8, packed.e = value >> 16, packed.f--;
}

int main(int argc, char **argv) {
  test129(), test256(), test300();
  EACH(i, integers) fields(integers[i]);
  report("fields");
  return 0;
}
