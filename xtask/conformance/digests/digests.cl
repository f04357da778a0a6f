// Hashes a message for each work-item with hashcat's own routines, which are read where they are installed.
// `message` in digests.rs makes the same bytes.

#include "inc_vendor.h"
#include "inc_types.h"
#include "inc_platform.cl"
#include "inc_common.cl"
#include "inc_hash_md5.cl"
#include "inc_hash_sha256.cl"
#include "inc_hash_sha512.cl"

// One of the two parts of a message, with the zeros after it that hashcat needs. Returns its length.
static int fill(u32 *words, u32 item, u32 part) {
  const u32 length = (item * (part ? 29 : 13) + part) % 128;
  for (u32 word = 0; word < 32; word++) {
    u32 bytes = 0;
    for (u32 at = 4 * word; at < 4 * word + 4 && at < length; at++)
      bytes |= ((at * 37 + item * 11 + part) & 0xff) << (8 * (at % 4));
    words[word] = bytes;
  }
  return length;
}

#define DIGEST(name, update, count, word)                       \
  void name##_of(u32 item, global u32 *out) {                   \
    name##_ctx_t context;                                       \
    u32 words[32];                                              \
    name##_init(&context);                                      \
    update(&context, words, fill(words, item, 0));              \
    update(&context, words, fill(words, item, 1));              \
    name##_final(&context);                                     \
    for (u32 n = 0; n < count; n++) out[item * count + n] = word; \
  }                                                             \
  KERNEL(name)

#ifdef __riscv
#define KERNEL(name)
#else
#define KERNEL(name) kernel void name(global u32 *out) { name##_of(get_global_id(0), out); }
#endif

// Each word is written as `md5sum` and its relatives print it.
DIGEST(md5,    md5_update,         4,  hc_swap32_S(context.h[n]))
DIGEST(sha256, sha256_update_swap, 8,  context.h[n])
DIGEST(sha512, sha512_update_swap, 16, (u32)(context.h[n / 2] >> (n % 2 ? 0 : 32)))
