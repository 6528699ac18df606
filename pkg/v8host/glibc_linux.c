// V8 13.6 was built against glibc 2.38, which renamed these. Older ones get them from here.

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38

#define FORWARD_PARSE(type, name) \
  __attribute__((weak)) type __isoc23_##name(const char* text, char** end, int base) { return name(text, end, base); }

FORWARD_PARSE(long, strtol)
FORWARD_PARSE(long long, strtoll)
FORWARD_PARSE(unsigned long, strtoul)
FORWARD_PARSE(unsigned long long, strtoull)

#define FORWARD_SCAN(source, name)                                                  \
  __attribute__((weak)) int __isoc23_##name(source from, const char* format, ...) { \
    va_list args;                                                                   \
    va_start(args, format);                                                         \
    int count = v##name(from, format, args);                                        \
    va_end(args);                                                                   \
    return count;                                                                   \
  }

FORWARD_SCAN(const char*, sscanf)
FORWARD_SCAN(FILE*, fscanf)

#endif
