// Calls the functions of callee.c and variadic.c, and exits with 0 if every check holds.

#include "calls.h"

int failures;

#define ONE_TO_SEVEN 1, 2, 3, 4, 5, 6, 7
#define ONE_TO_EIGHT ONE_TO_SEVEN, 8

static void extensions(void) {
  static const volatile int64_t inputs[] = {0, 1, 0x1234567889abcdef, -0x123456789abcdef, 0x7fffffff, 0x80008080};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    // The second read keeps the expected value from sharing an extension with the argument.
#define TEST(type, name)                                                             \
    CHECK(widen_##name(inputs[i]) == (type)inputs[i]);                               \
    CHECK(widen_stacked_##name(ONE_TO_EIGHT, inputs[i]) == (type)inputs[i]);         \
    CHECK(narrow_##name(inputs[i]) == (type)inputs[i]);
    NARROW_TYPES(TEST)
#undef TEST
  }
  CHECK(widen_u32(0x80000000) == 0x80000000 && widen_i8(-128) == -128 && widen_u16(65535) == 65535);
}

#define DEFINE(name, type, value, test)                          \
  static void pass_##name(void) {                                \
    type v = first_##name(value, -1);                            \
    if (!(test)) {                                               \
      print(__func__, 0);                                        \
      failures++;                                                \
    }                                                            \
    last_word_##name(ONE_TO_SEVEN, v, -1);                       \
    last_float_##name(ONE_TO_SEVEN, v, -1);                      \
    no_words_##name(ONE_TO_EIGHT, v, -1);                        \
    stacked_##name(ONE_TO_EIGHT, ONE_TO_EIGHT, 9, v, -1);        \
  }
VALUES(DEFINE)

static void values(void) {
#define CALL(name, type, value, test) pass_##name();
  VALUES(CALL)
  many_floats(ONE_TO_SEVEN, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, -1);
}

static void copies(void) {
  Large large = {{1, 2, 3, 4, 5}};
  CHECK(overwrite(large, large) == 123);
  CHECK(large.words[2] == 3);

  Huge huge;
  for (size_t i = 0; i < sizeof huge; i++)
    huge.bytes[i] = i;
  huge = reverse(huge);
  CHECK(huge.bytes[0] == 44 && huge.bytes[299] == 1 && huge.bytes[300] == 0);
}

static double caller_callback(int8_t a, float b, int64_t c, double d, EIGHT_LONGS, uint16_t e) {
  CHECK(a == -1 && b == 0.5f && c == 1LL << 33 && d == 0.25);
  CHECK(a0 == 1 && a3 == 4 && a7 == 8 && e == 65535);
  return 0.125;
}

unsigned caller_step(unsigned depth) { return depth ? callee_step(depth - 1) + depth : 0; }

static void indirect_calls(void) {
  CHECK(call_back(caller_callback) == 1.125);
  CHECK(choose_callback() == callee_callback);
  CHECK(choose_callback()(-2, 0.5f, 1LL << 32, 0.25, ONE_TO_EIGHT, 40000) == 4295007303.75);
  CHECK(caller_step(100) == 5050);
}

// More values live across the calls than there are registers to preserve them.
static void preserved_registers(void) {
  volatile long word = -1000;
  volatile float single = 0.5f;
  volatile double wide = 1e10;
#define FOURTEEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)
#define LOAD(n) long w##n = word++; float s##n = single++; double d##n = wide++;
#define USE(n) CHECK(w##n == n - 1000 && s##n == n + 0.5f && d##n == n + 1e10);
  FOURTEEN(LOAD)
  CHECK(busy(5) == 19);
  clobber_registers();
  FOURTEEN(USE)
}

static void stack_alignment(void) {
  CHECK(stack_pointer(0) % 16 == 0);
  CHECK(stack_pointer(ONE_TO_EIGHT, 9) % 16 == 0);
  CHECK(stack_pointer(ONE_TO_EIGHT, 9, 10, 11) % 16 == 0);
}

__attribute__((weak)) int overridden(void) { return 1; }

static void symbols(void) {
  CHECK(numbers[0] == 10 && numbers[1] == 11 && numbers[511] == 12 && numbers[512] == 13 && numbers[2999] == 14);
  numbers[2999] = 16;
  CHECK(pointers[0] == numbers && pointers[1] == numbers + 2999 && *pointers[1] == 16 && !pointers[2]);
  CHECK(entry.name[0] == 'e' && entry.callback == callee_callback);

  static int *volatile before_end = &numbers[2998];
  CHECK(before_end[1] == 16);

  CHECK(!&absent_data && !absent_function);
  CHECK(&present_data && present_data == 15);
  if (absent_function)
    absent_function();
  CHECK(overridden() == 2);
}

// On RV32, a 64-bit value skips an odd register or an odd stack slot. On RV64, `AlignedWords` does.
static void variadic_calls(void) {
  const uint64_t big = 0x123456789abcdef0, half = 0x3fe0000000000000;
  const AlignedWords aligned = {1, 2};
#define VARIADIC(format, expected, ...) check_variadic(format, (const uint64_t[]){LIST expected}, __VA_ARGS__)
#define LIST(...) __VA_ARGS__
  VARIADIC("ili", (-1, big, 3), -1, big, 3);
  VARIADIC("did", (half, 1, half), 0.5, 1, 0.5f);
  VARIADIC("iiii", (-1, 255, -2, 1), (int8_t)-1, (uint8_t)255, (int16_t)-2, (_Bool)1);
  VARIADIC("iiiiili", (1, 2, 3, 4, 5, big, 6), 1, 2, 3, 4, 5, big, 6);
  VARIADIC("iiiiiiidil", (ONE_TO_SEVEN, half, 8, big), ONE_TO_SEVEN, 0.5, 8, big);
  VARIADIC("ddddddddd", (half, 0, half, 0, half, 0, half, 0, half), 0.5, 0., 0.5, 0., 0.5, 0., 0.5, 0., 0.5);
  VARIADIC("ifLi", (1, 3, 5, 6), 1, (TwoFloats){2, 3}, (Large){{1, 2, 3, 4, 5}}, 6);
  VARIADIC("iiiiiwi", (1, 2, 3, 4, 5, 7, 8), 1, 2, 3, 4, 5, (TwoWords){6, 7}, 8);
  VARIADIC("iaiaia", (1, 2, 3, 2, 4, 2), 1, aligned, 3, aligned, 4, aligned);
  // Only the variadic arguments are aligned, and kept out of the float registers.
  CHECK(sum_after_fixed(0.5f, 0.25, 1LL << 32, 3, 1., 2., 4.) == 4294967303.75);
  double (*volatile pointer)(float, double, int64_t, int, ...) = sum_after_fixed;
  CHECK(pointer(1, 2, 3, 1, 4.) == 10);
}

int main(int argc, char **argv) {
  extensions();
  values();
  copies();
  indirect_calls();
  preserved_registers();
  stack_alignment();
  symbols();
  variadic_calls();
  print("failures", failures);
  return failures != 0;
}
