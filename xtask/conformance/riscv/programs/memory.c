// Copies, fills, odd alignments and large frames.

#include "checksum.h"

static _Alignas(16) uint8_t buffer[256];

OPAQUE static void fill(volatile uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = i * 37 + 130;
}

OPAQUE static void add_bytes(const volatile uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    add(bytes[i]);
}

#define STEP(statement) fill(buffer, sizeof buffer), statement, add_bytes(buffer, sizeof buffer)

// The sizes are on both sides of the limit for a copy without a call. The type gives the alignment.
#define BULK(size)                                      \
  STEP(__builtin_memcpy(p + 16, p, size)),              \
  STEP(__builtin_memmove(p + 1, p, size)),              \
  STEP(__builtin_memmove(p, p + 1, size)),              \
  STEP(__builtin_memset(p, byte, size)),                \
  STEP(__builtin_memset(p, 0xa5, size))
#define DEFINE_BULK(name, type, large)                                 \
  OPAQUE static void name(type *p, int byte, size_t size) {            \
    BULK(0), BULK(1), BULK(3), BULK(8), BULK(15), BULK(large), BULK(size); \
  }
DEFINE_BULK(bulk_bytes, uint8_t, 16)
DEFINE_BULK(bulk_halves, uint16_t, 31)
DEFINE_BULK(bulk_words, uint32_t, 33)
DEFINE_BULK(bulk_longs, uint64_t, 100)

struct __attribute__((packed)) Packed {
  int16_t half;
  uint16_t unsigned_half;
  int32_t word;
  uint32_t unsigned_word;
  uint64_t wide;
  float single;
  double real;
  int32_t low : 13;
  int64_t high : 43;
};

OPAQUE static void under_aligned(struct Packed *p, uint64_t x) {
  add(p->half), add(p->unsigned_half), add(p->word), add(p->unsigned_word), add(p->wide), add(p->low), add(p->high);
  p->half = x, p->word = x >> 3, p->wide += x, p->low = x, p->high ^= x;
  p->single = (int16_t)x, p->real = (int32_t)x;
}

OPAQUE static void under_aligned_floats(struct Packed *p) { p->real += p->single; }

// The optimizer cannot see the address through this, and so cannot assume the answer.
OPAQUE static void add_misalignment(void *volatile p, uintptr_t alignment) { add((uintptr_t)p % alignment); }

OPAQUE static void over_aligned(long a, long b, long c, long d, long e, long f, long g, long h, long stacked) {
  _Alignas(64) uint8_t line[70];
  uint8_t odd[3];
  _Alignas(4096) uint8_t page[5];
  fill(line, sizeof line), fill(odd, sizeof odd), fill(page, sizeof page);
  add_misalignment(line, 64), add_misalignment(page, 4096);
  add_bytes(line, sizeof line), add_bytes(odd, sizeof odd), add_bytes(page, sizeof page);
  add(a + b + c + d + e + f + g + h), add(stacked);
}

// The offsets are beyond the reach of an immediate.
OPAQUE static void large_frame(size_t index) {
  volatile int32_t near = 1;
  int32_t words[20000];
  volatile int32_t far = 2;
  fill((uint8_t *)words, sizeof words);
  words[511] = near, words[512] = far, words[index]++;
  add(words[0]), add(words[511]), add(words[513]), add(words[19999]), add(words[index - 1]);
  add_bytes((uint8_t *)&words[510], 16);
}

int main(int argc, char **argv) {
  static volatile int byte = 0x1c3, size = 13;
  bulk_bytes(buffer + 1, byte, size);
  bulk_halves((uint16_t *)(buffer + 2), byte, size);
  bulk_words((uint32_t *)(buffer + 4), byte, size);
  bulk_longs((uint64_t *)(buffer + 8), byte, size);
  report("bulk");

  EACH(i, integers) {
    struct Packed *p = (struct Packed *)(buffer + i);
    STEP((under_aligned(p, integers[i]), under_aligned_floats(p)));
  }
  report("under_aligned");

  over_aligned(byte, byte, byte, byte, byte, byte, byte, byte, size);
  report("over_aligned");
  large_frame(size + 500);
  report("large_frame");
  return 0;
}
