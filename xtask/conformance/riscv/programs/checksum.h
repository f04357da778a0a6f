// Each program prints one checksum for each group of operations, so a difference names its cause.

#include <stddef.h>
#include <stdint.h>

void print(const char *name, uint64_t value);

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EACH(i, array) for (size_t i = 0; i < COUNT(array); i++)
// Keeps the optimizer from folding a function into its caller's constants.
#define OPAQUE __attribute__((noinline))

static uint64_t checksum;

// Each step can be undone, so one wrong value always shows. The carries keep two from cancelling.
OPAQUE static void add(uint64_t value) {
  checksum += value + 0x9e3779b97f4a7c15;
  checksum += checksum << 10;
  checksum ^= checksum >> 6;
}

static inline void report(const char *name) {
  print(name, checksum);
  checksum = 0;
}

// The edges of each width, and some patterns. They are volatile so that nothing is folded.
static const volatile uint64_t integers[] = {
    0, 1, 2, 7, 31, 32, 33, 63, 0x7f, 0x80, 0xff, 0x7ff, 0x800, 0x7fff, 0x8000, 0xffff, 0x1000001,
    0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x20000000000001, 0x123456789abcdef0,
    0x7fffffffffffffff, 0x8000000000000000, 0x8000008000000001, 0xfedcba9876543210, -0x80000000LL, -2049, -2, -1,
};
