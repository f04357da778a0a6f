// The results of atomic operations, in one thread. Without the A extension they would be calls.

#include "checksum.h"

#ifdef __riscv_atomic
// The cell has neighbours, which an operation on a part of a word must leave alone.
#define DEFINE(name, type)                                                                        \
  OPAQUE static void name(uint64_t x, uint64_t y) {                                               \
    static _Alignas(8) type cells[3];                                                             \
    type *p = &cells[1];                                                                          \
    cells[0] = cells[2] = ~x;                                                                     \
    STEP(__atomic_load_n(p, __ATOMIC_ACQUIRE));                                                   \
    STEP(__atomic_exchange_n(p, y, __ATOMIC_SEQ_CST));                                            \
    STEP(__atomic_fetch_add(p, y, __ATOMIC_RELAXED));                                             \
    STEP(__atomic_sub_fetch(p, y, __ATOMIC_ACQ_REL));                                             \
    STEP(__atomic_fetch_and(p, y, __ATOMIC_ACQUIRE));                                             \
    STEP(__atomic_fetch_or(p, y, __ATOMIC_RELEASE));                                              \
    STEP(__atomic_fetch_xor(p, y, __ATOMIC_SEQ_CST));                                             \
    STEP(__atomic_fetch_nand(p, y, __ATOMIC_SEQ_CST));                                            \
    STEP(__atomic_fetch_min(p, y, __ATOMIC_RELAXED));                                             \
    STEP(__atomic_fetch_max(p, y, __ATOMIC_RELAXED));                                             \
    type expected = y;                                                                            \
    STEP(__atomic_compare_exchange_n(p, &expected, ~y, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));   \
    add(expected);                                                                                \
    while (!__atomic_compare_exchange_n(p, &expected, y, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED))  \
      ;                                                                                           \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                      \
    __atomic_signal_fence(__ATOMIC_SEQ_CST);                                                      \
    add(cells[0]), add(cells[1]), add(cells[2]);                                                  \
  }
#define STEP(operation) __atomic_store_n(p, x, __ATOMIC_RELEASE), add(operation), add(*p)

DEFINE(signed_bytes, int8_t)
DEFINE(unsigned_halves, uint16_t)
DEFINE(signed_words, int32_t)
DEFINE(unsigned_words, uint32_t)
DEFINE(signed_longs, int64_t)
DEFINE(unsigned_longs, uint64_t)
#endif

#define RUN(function) EACH(i, integers) EACH(j, integers) function(integers[i], integers[j]); report(#function)

int main(int argc, char **argv) {
#ifdef __riscv_atomic
  RUN(signed_bytes);
  RUN(unsigned_halves);
  RUN(signed_words);
  RUN(unsigned_words);
  RUN(signed_longs);
  RUN(unsigned_longs);
#endif
  report("done");
  return 0;
}
