// Builtins on operands that are not known until run time, against arithmetic that needs none.
// execute: -O{0,2} -w
#include <complex.h>
#include <errno.h>
#include <stdint.h>
#include <tgmath.h>

#include "include/check.h"

static const uint64_t edges[] = {0, 1, 2, 127, 128, 255, 65536, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000,
                                 0x7fffffffffffffff, 0x8000000000000000, -0x100000000, -0x80000000ll, -128, -2, -1};
enum { count = sizeof edges / sizeof *edges };

// A number as sign and magnitude, with a flag for a magnitude past 64 bits.
struct exact { _Bool negative, huge; uint64_t magnitude; };
#define EXACT(x) ((struct exact){(x) < 0, 0, (x) < 0 ? -(uint64_t)(x) : (x)})

static __attribute__((noinline)) struct exact add(struct exact a, struct exact b) {
    if (a.negative == b.negative) return (struct exact){a.negative, a.magnitude > ~b.magnitude, a.magnitude + b.magnitude};
    if (a.magnitude < b.magnitude) return (struct exact){b.negative, 0, b.magnitude - a.magnitude};
    return (struct exact){a.negative, 0, a.magnitude - b.magnitude};
}
static __attribute__((noinline)) struct exact sub(struct exact a, struct exact b) { return b.negative ^= 1, add(a, b); }
static __attribute__((noinline)) struct exact mul(struct exact a, struct exact b) {
    return (struct exact){a.negative != b.negative, a.magnitude && b.magnitude > UINT64_MAX / a.magnitude, a.magnitude * b.magnitude};
}
static __attribute__((noinline)) int differ(struct exact a, struct exact b) {
    return a.huge || a.magnitude != b.magnitude || (a.magnitude && a.negative != b.negative);
}

#define ONE(op, A, B, R) { A a = x; B b = y; R r; struct exact e = op(EXACT(a), EXACT(b)); \
    _Bool flag = __builtin_##op##_overflow(a, b, &r); \
    CHECK(r == (R)(e.negative ? -e.magnitude : e.magnitude) && flag == differ(e, EXACT(r))); }
#define OPS(A, B, R) ONE(add, A, B, R) ONE(sub, A, B, R) ONE(mul, A, B, R)
#define RESULTS(A, B) OPS(A, B, int8_t) OPS(A, B, int32_t) OPS(A, B, uint32_t) OPS(A, B, int64_t) OPS(A, B, uint64_t)

static void narrow(uint64_t x, uint64_t y) { RESULTS(int32_t, int32_t) RESULTS(uint32_t, uint32_t) RESULTS(int8_t, uint32_t) }
static void wide(uint64_t x, uint64_t y) { RESULTS(int64_t, int64_t) RESULTS(uint64_t, uint64_t) RESULTS(int32_t, uint64_t) }

int main(void) {
    for (int i = 0; i < count * count; i++) {
        narrow(edges[i / count], edges[i % count]);
        wide(edges[i / count], edges[i % count]);
    }
    volatile int zero = 0, twelve = 12;
    CHECK(__builtin_ffs(zero) == 0 && __builtin_ffsll(twelve) == 3 && __builtin_parity(twelve + 1) == 1);
    CHECK(__builtin_clrsb(zero) == 31 && __builtin_clrsbll(-twelve) == 59 && abs(-twelve) == 12);

    volatile _Float16 small = 1e-6f16, infinite = -__builtin_inff16(), nan = __builtin_nanf16("");
    CHECK(fpclassify(small) == FP_SUBNORMAL && fpclassify((float)small) == FP_NORMAL && fpclassify(nan) == FP_NAN);
    CHECK(isinf(infinite) == -1 && signbit(infinite) && !isfinite(nan) && isunordered(small, nan));
    CHECK(!islessgreater(small, nan) && isgreater(small, infinite));

    volatile float four = 4;
    HAS_TYPE(sqrt(four), float);
    HAS_TYPE(sqrt(twelve), double);
    HAS_TYPE(pow(four, twelve), double);
    HAS_TYPE(ldexp(four, twelve), float);
    HAS_TYPE(exp(four * I), float complex);
    HAS_TYPE(fabs(four * I), float);
    errno = 0;
    CHECK(sqrt(four) == 2 && errno == 0 && isnan(sqrt(-four)) && errno == EDOM);
    double complex z = 3 + four * I;
    CHECK(fabs(z) == 5 && z * conj(z) == 25 && 25 / z == ~z && creal(1 - z) == -2 && cimag(z / 2) == 2);
    z += 1, z *= I, __imag__ z += 1;
    CHECK(z == CMPLX(-4, 5) && (int)z == -4 && z && !(z - z) && cimag(CMPLX(1, 0) * INFINITY) != 0);
}
