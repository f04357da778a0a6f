// The functions that caller.c calls.

#include "calls.h"

#define DEFINE(type, name)                                          \
  int64_t widen_##name(type x) { return x; }                        \
  int64_t widen_stacked_##name(EIGHT_LONGS, type x) { return x; }   \
  type narrow_##name(int64_t x) { return x; }
NARROW_TYPES(DEFINE)
#undef DEFINE

// All the cases of a macro are on one line, so these print the function's name.
static void require(int holds, const char *function) {
  if (!holds) {
    print(function, 0);
    failures++;
  }
}

#define DEFINE(name, type, value, test)                                                           \
  type first_##name(type v, int after) {                                                          \
    require((test) && after == -1, __func__);                                                     \
    return v;                                                                                     \
  }                                                                                               \
  void last_word_##name(SEVEN(long, a), type v, int after) {                                      \
    require(a6 == 7 && (test) && after == -1, __func__);                                          \
  }                                                                                               \
  void last_float_##name(SEVEN(float, f), type v, float after) {                                  \
    require(f6 == 7 && (test) && after == -1, __func__);                                          \
  }                                                                                               \
  void no_words_##name(EIGHT_LONGS, type v, int after) {                                          \
    require(a7 == 8 && (test) && after == -1, __func__);                                          \
  }                                                                                               \
  void stacked_##name(SEVEN(float, f), float f7, EIGHT_LONGS, int before, type v, float after) {  \
    require(f7 == 8 && a7 == 8 && before == 9 && (test) && after == -1, __func__);                \
  }
VALUES(DEFINE)

#define COUNTS_FROM(x, n) \
  (x##0 == n && x##1 == n + 1 && x##2 == n + 2 && x##3 == n + 3 && x##4 == n + 4 && x##5 == n + 5 && x##6 == n + 6)

// These fill the float registers, then the integer registers, and then go on the stack.
void many_floats(SEVEN(float, f), SEVEN(double, d), SEVEN(float, g), int after) {
  CHECK(COUNTS_FROM(f, 1));
  CHECK(COUNTS_FROM(d, 8));
  CHECK(COUNTS_FROM(g, 15));
  CHECK(after == -1);
}

Huge reverse(Huge huge) {
  Huge result;
  for (size_t i = 0; i < sizeof huge; i++)
    result.bytes[i] = huge.bytes[sizeof huge - 1 - i];
  return result;
}

// The two copies are this function's own, even if they are of one object.
long overwrite(Large a, Large b) {
  *(volatile long *)&a.words[2] = 100;
  *(volatile long *)&b.words[2] += 20;
  return a.words[2] + b.words[2];
}

double callee_callback(int8_t a, float b, int64_t c, double d, EIGHT_LONGS, uint16_t e) {
  return d + a + b + c + a0 + a7 + e;
}

double call_back(Callback *callback) { return 1 + callback(-1, 0.5f, 1LL << 33, 0.25, 1, 2, 3, 4, 5, 6, 7, 8, 65535); }

Callback *choose_callback(void) { return callee_callback; }

unsigned callee_step(unsigned depth) {
  CHECK(stack_pointer(0) % 16 == 0);
  return depth ? caller_step(depth - 1) + depth : 0;
}

// Needs every register that it must preserve.
long busy(long seed) {
  volatile long word = seed;
  volatile float single = seed;
#define FOURTEEN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13)
#define LOAD(n) long w##n = word++; float s##n = single++;
#define USE(n) CHECK(w##n == seed + n && s##n == seed + n);
  FOURTEEN(LOAD)
  clobber_registers();
  FOURTEEN(USE)
  return word;
}

int numbers[3000] = {[0] = 10, [1] = 11, [511] = 12, [512] = 13, [2999] = 14};
int *const pointers[3] = {numbers, &numbers[2999], &absent_data};
const struct Entry entry = {&"an entry"[3], callee_callback};
int present_data = 15;
int overridden(void) { return 2; }
