// Prints the digests of digests.cl on a CPU. The command line defines ITEMS.

#include <stdint.h>

void print(const char *name, uint64_t value);

#define PRINT(name, count)                                   \
  void name##_of(uint32_t item, uint32_t *out);              \
  for (int item = 0; item < ITEMS; item++) name##_of(item, out); \
  for (int n = 0; n < ITEMS * count; n++) print(#name, out[n]);

int main(int argc, char **argv) {
  uint32_t out[ITEMS * 16];
  PRINT(md5, 4)
  PRINT(sha256, 8)
  PRINT(sha512, 16)
  return 0;
}
