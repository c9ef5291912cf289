// Replaces the operations on numbers whose results C leaves to the platform.
#pragma once

// Enemies never use the code generator, which has methods of the same names as some of these macros.
#ifndef LUACODEGEN_API

#include <cmath>
#include <limits>
#include <math.h>

#if defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// src/luau/math.rs defines the table, with its functions in this order.
struct LurcherMath
{
    using Unary = double (*)(double);
    using Binary = double (*)(double, double);

    Unary acos, asin, atan, cos, cosh, exp, log, log10, log2, sin, sinh, tan, tanh;
    Binary atan2, fmod, pow;
    double (*frexp)(double, int*);
    double (*ldexp)(double, int);
    double (*modf)(double, double*);
};

#if defined(__ELF__)
extern "C" __attribute__((visibility("hidden"))) const LurcherMath lurcher_luau_math;
#else
extern "C" const LurcherMath lurcher_luau_math;
#endif

// A standard header that comes later may call one of these through `std::`.
#define LURCHER_UNARY(name) \
    inline double lurcher_##name(double x) { return lurcher_luau_math.name(x); } \
    namespace std { using ::lurcher_##name; }
#define LURCHER_BINARY(name) \
    inline double lurcher_##name(double x, double y) { return lurcher_luau_math.name(x, y); } \
    namespace std { using ::lurcher_##name; }

LURCHER_UNARY(acos)
LURCHER_UNARY(asin)
LURCHER_UNARY(atan)
LURCHER_UNARY(cos)
LURCHER_UNARY(cosh)
LURCHER_UNARY(exp)
LURCHER_UNARY(log)
LURCHER_UNARY(log10)
LURCHER_UNARY(log2)
LURCHER_UNARY(sin)
LURCHER_UNARY(sinh)
LURCHER_UNARY(tan)
LURCHER_UNARY(tanh)
LURCHER_BINARY(atan2)
LURCHER_BINARY(fmod)
LURCHER_BINARY(pow)
inline double lurcher_frexp(double x, int* exponent) { return lurcher_luau_math.frexp(x, exponent); }
inline double lurcher_ldexp(double x, int exponent) { return lurcher_luau_math.ldexp(x, exponent); }
inline double lurcher_modf(double x, double* whole) { return lurcher_luau_math.modf(x, whole); }
namespace std { using ::lurcher_frexp, ::lurcher_ldexp, ::lurcher_modf; }

#define acos(x) lurcher_acos(x)
#define asin(x) lurcher_asin(x)
#define atan(x) lurcher_atan(x)
#define cos(x) lurcher_cos(x)
#define cosh(x) lurcher_cosh(x)
#define exp(x) lurcher_exp(x)
#define log(x) lurcher_log(x)
#define log10(x) lurcher_log10(x)
#define log2(x) lurcher_log2(x)
#define sin(x) lurcher_sin(x)
#define sinh(x) lurcher_sinh(x)
#define tan(x) lurcher_tan(x)
#define tanh(x) lurcher_tanh(x)
#define atan2(y, x) lurcher_atan2(y, x)
#define fmod(x, y) lurcher_fmod(x, y)
#define pow(x, y) lurcher_pow(x, y)
#define frexp(x, exponent) lurcher_frexp(x, exponent)
#define ldexp(x, exponent) lurcher_ldexp(x, exponent)
#define modf(x, whole) lurcher_modf(x, whole)

// The VM's `include` folder is on the path only for the files that need what follows.
#if __has_include("../src/lnumutils.h")

// MSVC would otherwise be free to reorder `%` and `//`.
#include "luaconf.h"
#undef LUAU_FASTMATH_BEGIN
#undef LUAU_FASTMATH_END
#define LUAU_FASTMATH_BEGIN
#define LUAU_FASTMATH_END

// For a number that an integer cannot hold, x86 gives the least integer and ARM the nearest. This does as x86 does.
template<typename Integer>
inline Integer lurcher_to_integer(double number)
{
    constexpr Integer least = std::numeric_limits<Integer>::min();
    return number >= double(least) && number < -double(least) ? Integer(number) : least;
}

#include "../src/lnumutils.h"
#undef luai_num2int
#undef luai_num2unsigned
#define luai_num2int(integer, number) ((integer) = lurcher_to_integer<int>(number))
#define luai_num2unsigned(integer, number) ((integer) = unsigned(lurcher_to_integer<long long>(number)))

#endif

#endif
