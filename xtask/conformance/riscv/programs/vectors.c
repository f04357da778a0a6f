// Small vectors, which become scalars on these processors.

#include "checksum.h"

#define VECTOR(type, count) type __attribute__((vector_size(count * sizeof(type))))
typedef VECTOR(uint8_t, 4) Bytes;
typedef VECTOR(int16_t, 4) Halves;
typedef VECTOR(uint32_t, 4) Words;
typedef VECTOR(uint64_t, 2) Longs;
typedef VECTOR(float, 4) Floats;

#define ADD_LANES(vector)                                   \
  do {                                                      \
    __auto_type lanes = (vector);                           \
    for (size_t k = 0; k < sizeof lanes / sizeof lanes[0]; k++) \
      add((int64_t)lanes[k]);                               \
  } while (0)

OPAQUE static Bytes bytes(Bytes a, Bytes b) { return (a + b) ^ (a >> 3) ^ (Bytes)(a < b); }
OPAQUE static Halves halves(Halves a, Halves b) { return (a >> (b & 15)) | __builtin_elementwise_max(a, b) / 3; }
OPAQUE static Words words(Words a, Words b) { return a * b - __builtin_shufflevector(a, b, 7, 0, 5, 2); }
OPAQUE static Longs longs(Longs a, Longs b) { return (a << 7) + (b & (Longs)(a != b)); }
OPAQUE static Floats floats(Floats a, Floats b) { return (a - b) / 4; }

// llc 22 miscompiles these two on RV64 if they are one function: it reuses lanes from before the store.
OPAQUE static void set_lane(Words *a, unsigned index) { (*a)[index % 4] = (*a)[(index + 1) % 4] + 1; }
OPAQUE static void reduce(const Words *a) {
  add(__builtin_reduce_add(*a)), add(__builtin_reduce_xor(*a)), add(__builtin_reduce_max(*a));
}

int main(int argc, char **argv) {
  EACH(i, integers) EACH(j, integers) {
    Longs x = {integers[i], integers[j]}, y = {integers[j], ~integers[i]};
    Words a = (Words)x, b = (Words)y;
    ADD_LANES(bytes(__builtin_convertvector(a, Bytes), (Bytes)b[0]));
    ADD_LANES(halves((Halves)x[0], __builtin_convertvector(b, Halves)));
    ADD_LANES(words(a, b));
    ADD_LANES(longs(x, y));
    ADD_LANES(floats(__builtin_convertvector(a, Floats), __builtin_convertvector((Halves)y[0], Floats)));
    set_lane(&a, j);
    reduce(&a);
  }
  report("vectors");
  return 0;
}
