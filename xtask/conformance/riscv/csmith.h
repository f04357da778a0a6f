// Stands in for csmith's own header, in a program without a C library.

#include <float.h>
#include <limits.h>
#include <stdint.h>

#define STATIC static
#define LOG_EXEC
#define LOG_INDEX
#define UNDEFINED(value) (value)
#define FUNC_NAME(name) safe_##name
#define fabsf __builtin_fabsf
#define fabs __builtin_fabs
#include <safe_math.h>

int printf(const char *format, ...);
int strcmp(const char *a, const char *b);

void transparent_crc(uint64_t value, char *name, int is_printed);
void transparent_crc_bytes(void *bytes, int count, char *name, int is_printed);
void platform_main_end(uint32_t checksum, int is_printed);
extern uint32_t crc32_context;

#define platform_main_begin()
#define crc32_gentab()
