// What a freestanding program needs under qemu's Linux user mode. Only clang compiles this file.

#include <stddef.h>
#include <stdint.h>

int main(int argc, char **argv);

static long system_call(long number, long a, long b, long c) {
  register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

void exit(int status) {
  for (;;)
    system_call(93, status, 0, 0);
}

void _start(void) {
  char *arguments[] = {"program", NULL};
  exit(main(1, arguments));
}

void *memmove(void *to, const void *from, size_t size) {
  unsigned char *d = to;
  const unsigned char *s = from;
  for (size_t i = 0; i < size; i++) {
    size_t at = d <= s ? i : size - 1 - i;
    d[at] = s[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((unsigned char *)to)[i] = byte;
  return to;
}

// csmith's programs call these two only when they are given an argument.
int printf(const char *format, ...) { exit(2); }
int strcmp(const char *a, const char *b) { exit(2); }

void print(const char *name, uint64_t value) {
  char line[80];
  int length = 0;
  while (*name && length < 60)
    line[length++] = *name++;
  line[length++] = ' ';
  for (int shift = 60; shift >= 0; shift -= 4)
    line[length++] = "0123456789abcdef"[value >> shift & 15];
  line[length++] = '\n';
  system_call(64, 1, (long)line, length);
}

uint32_t crc32_context = 0xffffffff;

static void add_byte(unsigned char byte) {
  crc32_context ^= byte;
  for (int bit = 0; bit < 8; bit++)
    crc32_context = crc32_context >> 1 ^ (crc32_context & 1 ? 0xedb88320 : 0);
}

void transparent_crc(uint64_t value, char *name, int is_printed) {
  for (int shift = 0; shift < 64; shift += 8)
    add_byte(value >> shift);
}

void transparent_crc_bytes(void *bytes, int count, char *name, int is_printed) {
  for (int i = 0; i < count; i++)
    add_byte(((unsigned char *)bytes)[i]);
}

void platform_main_end(uint32_t checksum, int is_printed) { print("checksum", checksum); }
