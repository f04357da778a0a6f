// What dagsel can call but not define. Only clang compiles this file.

#include <stdarg.h>

#include "calls.h"

static uint64_t bits_of(double value) {
  union { double value; uint64_t bits; } both = {value};
  return both.bits;
}

static uint64_t next(char letter, va_list *arguments) {
  switch (letter) {
  case 'i': return va_arg(*arguments, int);
  case 'l': return va_arg(*arguments, int64_t);
  case 'd': return bits_of(va_arg(*arguments, double));
  case 'f': return va_arg(*arguments, TwoFloats).y;
  case 'w': return va_arg(*arguments, TwoWords).b;
  case 'a': return va_arg(*arguments, AlignedWords).b;
  default:  return va_arg(*arguments, Large).words[4];
  }
}

void check_variadic(const char *format, const uint64_t *expected, ...) {
  va_list arguments;
  va_start(arguments, expected);
  for (int i = 0; format[i]; i++)
    if (next(format[i], &arguments) != expected[i]) {
      print(format, i);
      failures++;
    }
  va_end(arguments);
}

double sum_after_fixed(float a, double b, int64_t c, int count, ...) {
  double sum = a + b + c;
  va_list arguments;
  va_start(arguments, count);
  while (count--)
    sum += va_arg(arguments, double);
  va_end(arguments);
  return sum;
}

__attribute__((naked)) uintptr_t stack_pointer(int ignored, ...) { __asm__("mv a0, sp; ret"); }

// Changes every register that a function may change.
__attribute__((naked)) void clobber_registers(void) {
  __asm__(".irp r, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n li \\r, -77\n .endr\n"
#ifdef __riscv_flen
          ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31\n fmv.w.x f\\n, t0\n .endr\n"
#endif
          "ret");
}
