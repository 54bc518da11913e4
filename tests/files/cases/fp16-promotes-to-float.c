/* __fp16 is a storage type (ACLE): operands become float, only a store rounds to half, and a
   variadic argument becomes double. With __fp16 operands 2048 + 1 + 1 is 2050. */
#include <stdarg.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t stored(const __fp16 *p) { uint16_t u; __builtin_memcpy(&u, p, 2); return u; }

static NOINLINE void add3(__fp16 *d, const __fp16 *s) { *d = s[0] + s[1] + s[2]; }
static NOINLINE void add_twice(__fp16 *d, const __fp16 *s) { *d = s[0]; *d += s[1]; *d += s[2]; }
static NOINLINE void mul_add(__fp16 *d, const __fp16 *s) { *d = s[0] * s[1] + s[2]; }
static NOINLINE float square(const __fp16 *s) { return *s * *s; }
static NOINLINE float assigned(__fp16 *d, float f) { return *d = f; }
static NOINLINE double first_vararg(int n, ...) {
    va_list ap;
    va_start(ap, n);
    double d = va_arg(ap, double);
    va_end(ap);
    return d;
}

static __fp16 in[3], out;
static void load(float a, float b, float c) {
    volatile float v[3] = {a, b, c};
    for (int i = 0; i < 3; i++) in[i] = v[i];
}
static volatile float odd = 2049;
static __fp16 folded = (__fp16)2048 + (__fp16)1 + (__fp16)1;

int main(void) {
    if (sizeof(__fp16) != 2 || !_Generic(in[0] + in[1], float: 1, default: 0)) return 1;
    load(2048, 1, 1);
    add3(&out, in);
    if (stored(&out) != 0x6801) return 2;
    add_twice(&out, in);
    if (stored(&out) != 0x6800) return 3;
    load(60000, 60000, -60000);
    add3(&out, in);
    if (stored(&out) != 0x7b53) return 4;
    if (square(in) != 3600000000.0f) return 5;
    load(0x1.9cp+6f, 0x1.fp+6f, 0x1.6p-21f);
    mul_add(&out, in); /* float arithmetic, so not the result of a half FMA (0x723d) */
    if (stored(&out) != 0x723c) return 6;
    if (assigned(&out, odd) != 2048.0f) return 7;
    if (first_vararg(1, out) != 2048.0) return 8;
    if (stored(&folded) != 0x6801) return 9;
    return 0;
}

// execute: %cases -O{0,2}
