// Replaces the C functions on text that follow the process's locale. A game or its engine may have set one in which
// 0.5 is written 0,5.
#pragma once

// Enemies never use the code generator, which has methods of the same names as some of these macros.
#ifndef LUACODEGEN_API

#include <cctype>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string>

inline double lurcher_strtod(const char* text, char** end)
{
    const char* point = localeconv()->decimal_point;
    if (strcmp(point, ".") == 0)
        return strtod(text, end);

    // The locale's own point ends a number, and the first "." becomes that point.
    std::string local(text);
    local = local.substr(0, local.find(point));
    size_t dot = local.find('.');
    if (dot != std::string::npos)
        local.replace(dot, 1, point);

    char* local_end = nullptr;
    double number = strtod(local.c_str(), &local_end);
    size_t length = local_end - local.c_str();
    if (end)
        *end = const_cast<char*>(text) + (length > dot ? length + 1 - strlen(point) : length);
    return number;
}

namespace std { using ::lurcher_strtod; }
#undef strtod
#define strtod(text, end) lurcher_strtod(text, end)

// The VM's `include` folder is on the path only for the files that need what follows.
#if __has_include("../src/lnumutils.h")

// In libc++, other headers include this one. It has functions of the same names as those below, so it must come first.
#if defined(_LIBCPP_VERSION) || defined(_MSC_VER)
#include <locale>
#endif

template<typename... Arguments>
inline int lurcher_snprintf(char* buffer, size_t size, const char* format, Arguments... arguments)
{
    return snprintf(buffer, size, format, arguments...);
}

// The `%f`, `%e` and `%g` of `string.format`.
inline int lurcher_snprintf(char* buffer, size_t size, const char* format, double number)
{
    // The sign of a NaN depends on the processor.
    int length = snprintf(buffer, size, format, number != number ? std::fabs(number) : number);

    const char* point = localeconv()->decimal_point;
    if (char* found = strstr(buffer, point))
    {
        const char* rest = found + strlen(point);
        *found = '.';
        memmove(found + 1, rest, strlen(rest) + 1);
    }
    return length;
}

namespace std { using ::lurcher_snprintf; }
#undef snprintf
#define snprintf(...) lurcher_snprintf(__VA_ARGS__)

// Only ASCII has letters, as in the "C" locale.
#define LURCHER_ASCII_CLASS(name) \
    inline int lurcher_##name(int c) { return c < 128 && name(c); } \
    namespace std { using ::lurcher_##name; }

LURCHER_ASCII_CLASS(isalnum)
LURCHER_ASCII_CLASS(isalpha)
LURCHER_ASCII_CLASS(iscntrl)
LURCHER_ASCII_CLASS(isgraph)
LURCHER_ASCII_CLASS(islower)
LURCHER_ASCII_CLASS(ispunct)
LURCHER_ASCII_CLASS(isspace)
LURCHER_ASCII_CLASS(isupper)
inline int lurcher_tolower(int c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
inline int lurcher_toupper(int c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; }
namespace std { using ::lurcher_tolower, ::lurcher_toupper; }

#undef isalnum
#undef isalpha
#undef iscntrl
#undef isgraph
#undef islower
#undef ispunct
#undef isspace
#undef isupper
#undef tolower
#undef toupper
#define isalnum(c) lurcher_isalnum(c)
#define isalpha(c) lurcher_isalpha(c)
#define iscntrl(c) lurcher_iscntrl(c)
#define isgraph(c) lurcher_isgraph(c)
#define islower(c) lurcher_islower(c)
#define ispunct(c) lurcher_ispunct(c)
#define isspace(c) lurcher_isspace(c)
#define isupper(c) lurcher_isupper(c)
#define tolower(c) lurcher_tolower(c)
#define toupper(c) lurcher_toupper(c)

#endif

#endif
