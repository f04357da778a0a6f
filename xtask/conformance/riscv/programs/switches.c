// Jump tables and trees of comparisons, at each width.

#include "checksum.h"

// The cases differ in kind, or the optimizer would turn the switch into a table of values.
#define DENSE(name, type, first)                                                                 \
  OPAQUE static void name(uint64_t x) {                                                          \
    switch ((type)x) {                                                                           \
    case first:     add(10); break;                                                              \
    case first + 1: add(x);  /* falls through */                                                 \
    case first + 2: add(11), add(x); break;                                                      \
    case first + 3: return;                                                                      \
    case first + 5: checksum ^= 12; break;                                                       \
    case first + 6: checksum += x; break;                                                        \
    case first + 7: add(~x), checksum++; break;                                                  \
    default:        checksum = ~checksum;                                                        \
    }                                                                                            \
    add(13);                                                                                     \
  }

DENSE(from_zero, int, 0)
DENSE(around_zero, int, -3)
DENSE(lowest_byte, int8_t, -128)
DENSE(middle_byte, uint8_t, 125)
DENSE(highest_half, uint16_t, 65528)
DENSE(lowest_word, int32_t, INT32_MIN)
DENSE(middle_word, uint32_t, 0x7ffffffdu)
DENSE(highest_word, uint32_t, 0xfffffff8)
DENSE(long_around_zero, int64_t, -4)
DENSE(across_words, uint64_t, 0xfffffffdull)
DENSE(highest_long, int64_t, INT64_MAX - 7)

#define CASE(n) case n: add(__COUNTER__); break;

OPAQUE static void sparse(uint64_t x) {
  switch ((int32_t)x) {
  CASE(INT32_MIN) CASE(-2049) CASE(-2048) CASE(-1) CASE(7) CASE(0x7ff) CASE(0x800) CASE(0x1000001) CASE(INT32_MAX)
  }
}

OPAQUE static void sparse_long(uint64_t x) {
  switch ((int64_t)x) {
  CASE(INT64_MIN) CASE(-0x80000000LL) CASE(-2) CASE(0) CASE(0x80000000) CASE(0xffffffff) CASE(0x100000000)
  CASE(0x123456789abcdef0) CASE(INT64_MAX)
  }
}

// Two tables, a range and a lone case.
OPAQUE static void clusters(uint64_t x) {
  switch ((int16_t)x) {
  case -5: case -3: case 0:       add(1); break;
  case -4: case -1: case 1:       add(x), add(2); break;
  case -2: case 2:                checksum++; break;
  case 30 ... 64:                 checksum ^= x; break;
  case 2044: case 2046: case 2049: add(x); /* falls through */
  case 2045: case 2047: case 2051: checksum--; break;
  case INT16_MIN:                 checksum = ~checksum;
  }
}

// Every value has a case, so there is no test of the range.
OPAQUE static void complete(uint64_t x) {
  switch (x & 7) {
  case 0: checksum++; break;
  case 1: add(x); break;
  case 2: checksum ^= x; break;
  case 3: checksum -= x; break;
  case 4: add(4), add(x); break;
  case 5: checksum = ~checksum; break;
  case 6: checksum += 66; break;
  case 7: add(7), checksum--; break;
  }
}

// The optimizer makes a table of values of the first, and a test of a bit of the second.
OPAQUE static void values(uint64_t x) {
  int value = 0;
  switch ((uint8_t)x) {
  case 0: value = -7; break;
  case 1: value = 300; break;
  case 2: value = 12; break;
  case 4: value = -90000; break;
  case 5: value = 1; break;
  }
  add(value);
  switch ((int)x) {
  case 1: case 9: case 10: case 13: case 32: case 35: add(1);
  }
}

// A table in a loop, whose values meet in phis.
OPAQUE static void interpreter(uint64_t program) {
  uint32_t a = 1, b = 2;
  for (; program; program >>= 3)
    switch (program & 7) {
    case 0: a += b; continue;
    case 1: b ^= a; break;
    case 2: { uint32_t old = a; a = b, b = old; break; }
    case 3: a <<= 3; break;
    case 4: b--; continue;
    case 6: a = ~b; break;
    default: b += 5;
    }
  add(a), add(b);
}

static void run(void (*function)(uint64_t), const char *name) {
  EACH(i, integers)
    for (int offset = -9; offset <= 9; offset++) {
      function(integers[i] + offset);
      add(i);
    }
  report(name);
}

int main(int argc, char **argv) {
#define RUN(function) run(function, #function)
  RUN(from_zero), RUN(around_zero), RUN(lowest_byte), RUN(middle_byte), RUN(highest_half), RUN(lowest_word);
  RUN(middle_word), RUN(highest_word), RUN(long_around_zero), RUN(across_words), RUN(highest_long);
  RUN(sparse), RUN(sparse_long), RUN(clusters), RUN(complete), RUN(values), RUN(interpreter);
  return 0;
}
