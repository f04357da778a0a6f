// What caller.c, callee.c and variadic.c share. Two compilers build them, so each side checks the
// other's idea of the calling convention. A failed check prints its place.

#include <stddef.h>
#include <stdint.h>

void print(const char *name, uint64_t value);

extern int failures;
#define TEXT(x) #x
#define PLACE(line) __FILE_NAME__ ":" TEXT(line)
#define CHECK(holds) ((holds) ? (void)0 : (print(PLACE(__LINE__), 0), (void)failures++))

// Each returns what it is given, converted. A wide result shows how the argument was extended, and
// a wide argument leaves stray bits for the result's extension to clear.
#define NARROW_TYPES(X) \
  X(_Bool, bool) X(int8_t, i8) X(uint8_t, u8) X(int16_t, i16) X(uint16_t, u16) X(int32_t, i32) X(uint32_t, u32)
#define EIGHT_LONGS long a0, long a1, long a2, long a3, long a4, long a5, long a6, long a7
#define DECLARE(type, name)                           \
  int64_t widen_##name(type x);                       \
  int64_t widen_stacked_##name(EIGHT_LONGS, type x);  \
  type narrow_##name(int64_t x);
NARROW_TYPES(DECLARE)
#undef DECLARE

typedef struct { float f; } OneFloat;
typedef struct { float f; int i; } FloatInt;
typedef struct { int8_t i; float f; } ByteFloat;
typedef struct { double f; int64_t i; } DoubleLong;
typedef struct { float x, y; } TwoFloats;
typedef struct { double x, y; } TwoDoubles;
typedef struct { float x; double y; } FloatDouble;
typedef struct { struct { float x[1]; } inner[2]; } Nested;
typedef struct { float x, y, z; } ThreeFloats;
typedef struct __attribute__((packed)) { int8_t i; float f; } PackedFloat;
typedef struct __attribute__((packed)) { int8_t a; int32_t b; int16_t c; } Packed;
typedef struct { float f; int i : 5; } FloatBits;
typedef struct { int a : 3; unsigned b : 17; int64_t c : 40; } Bits;
typedef struct { uint8_t a, b, c; } ThreeBytes;
typedef struct { long a, b; } TwoWords;
typedef struct { _Alignas(2 * sizeof(long)) long a; long b; } AlignedWords;
typedef union { float f; int i; } Either;
typedef struct { long words[5]; } Large;
typedef struct { uint8_t bytes[301]; } Huge;

// Each entry has a name, a type, a value, and a test that `v` is that value.
#define EVERYWHERE(X)                                                                               \
  X(int64, int64_t, (-0x123456789abcdef), v == -0x123456789abcdef)                                  \
  X(single, float, (-1.5f), v == -1.5f)                                                             \
  X(wide, double, (0.1), v == 0.1)                                                                  \
  X(one_float, OneFloat, ((OneFloat){2.5f}), v.f == 2.5f)                                           \
  X(float_int, FloatInt, ((FloatInt){1.25f, -7}), v.f == 1.25f && v.i == -7)                        \
  X(byte_float, ByteFloat, ((ByteFloat){-3, 8.5f}), v.i == -3 && v.f == 8.5f)                       \
  X(double_long, DoubleLong, ((DoubleLong){0.3, 1LL << 40}), v.f == 0.3 && v.i == 1LL << 40)        \
  X(two_floats, TwoFloats, ((TwoFloats){1, -2}), v.x == 1 && v.y == -2)                             \
  X(two_doubles, TwoDoubles, ((TwoDoubles){0.7, -0.9}), v.x == 0.7 && v.y == -0.9)                  \
  X(float_double, FloatDouble, ((FloatDouble){3, 0.2}), v.x == 3 && v.y == 0.2)                     \
  X(nested, Nested, ((Nested){{{{4}}, {{5}}}}), v.inner[0].x[0] == 4 && v.inner[1].x[0] == 5)       \
  X(three_floats, ThreeFloats, ((ThreeFloats){6, 7, 8}), v.x == 6 && v.y == 7 && v.z == 8)          \
  X(packed_float, PackedFloat, ((PackedFloat){-9, 0.1f}), v.i == -9 && v.f == 0.1f)                 \
  X(packed, Packed, ((Packed){-1, 0x12345678, -2}), v.a == -1 && v.b == 0x12345678 && v.c == -2)    \
  X(float_bits, FloatBits, ((FloatBits){9.5f, -11}), v.f == 9.5f && v.i == -11)                     \
  X(bits, Bits, ((Bits){-2, 99999, -(1LL << 37)}), v.a == -2 && v.b == 99999 && v.c == -(1LL << 37)) \
  X(three_bytes, ThreeBytes, ((ThreeBytes){201, 2, 203}), v.a == 201 && v.b == 2 && v.c == 203)     \
  X(two_words, TwoWords, ((TwoWords){-5, 6}), v.a == -5 && v.b == 6)                                \
  X(aligned_words, AlignedWords, ((AlignedWords){7, -8}), v.a == 7 && v.b == -8)                    \
  X(either, Either, ((Either){.f = 1}), v.i == 0x3f800000)                                          \
  X(complex, _Complex float, (__builtin_complex(1.f, 2.f)), __real__ v == 1 && __imag__ v == 2)     \
  X(large, Large, ((Large){{1, 2, 3, 4, 5}}), v.words[0] == 1 && v.words[4] == 5)

#if __riscv_xlen == 64
#define INT128 ((__int128)-0x1122334455667788 * ((__int128)1 << 64) + 0x99aabbccddeeff)
#define VALUES(X) EVERYWHERE(X) X(int128, __int128, (INT128), v == INT128)
#else
#define VALUES(X) EVERYWHERE(X)
#endif

// A value is passed with every register free, with one of each kind left, with only one kind left,
// and at an odd place on the stack. The argument after it shows how much room it took.
#define SEVEN(type, x) type x##0, type x##1, type x##2, type x##3, type x##4, type x##5, type x##6
#define DECLARE(name, type, value, test)                                                          \
  type first_##name(type v, int after);                                                           \
  void last_word_##name(SEVEN(long, a), type v, int after);                                       \
  void last_float_##name(SEVEN(float, f), type v, float after);                                   \
  void no_words_##name(EIGHT_LONGS, type v, int after);                                           \
  void stacked_##name(SEVEN(float, f), float f7, EIGHT_LONGS, int before, type v, float after);
VALUES(DECLARE)
#undef DECLARE

void many_floats(SEVEN(float, f), SEVEN(double, d), SEVEN(float, g), int after);
Huge reverse(Huge huge);
long overwrite(Large a, Large b);

typedef double Callback(int8_t a, float b, int64_t c, double d, EIGHT_LONGS, uint16_t e);
Callback callee_callback;
double call_back(Callback *callback);
Callback *choose_callback(void);

unsigned caller_step(unsigned depth);
unsigned callee_step(unsigned depth);
long busy(long seed);

extern int numbers[3000];
extern int *const pointers[3];
extern const struct Entry { const char *name; Callback *callback; } entry;
extern int absent_data __attribute__((weak)), present_data __attribute__((weak));
int absent_function(void) __attribute__((weak));
int overridden(void);

// In variadic.c. `format` has a letter for each argument, and `expected` the bits of each.
void check_variadic(const char *format, const uint64_t *expected, ...);
double sum_after_fixed(float a, double b, int64_t c, int count, ...);
// These two are written in assembly language.
uintptr_t stack_pointer(int ignored, ...);
void clobber_registers(void);
