/* Copying, negation, fabs and copysign touch only the sign bit (IEEE 754, 5.5.1), even for a NaN:
   negating 0x7c01 gives 0xfc01. Codes 1-6 are numbers, 11-16 quiet NaNs, 21-26 signalling NaNs. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 half(uint16_t u) { _Float16 h; __builtin_memcpy(&h, &u, 2); return h; }

static NOINLINE _Float16 copy(_Float16 x) { return x; }
static NOINLINE _Float16 pick(int c, _Float16 x, _Float16 y) { return c ? x : y; }
static NOINLINE _Float16 negate(_Float16 x) { return -x; }
static NOINLINE _Float16 magnitude(_Float16 x) { return __builtin_fabsf16(x); }
static NOINLINE _Float16 with_sign(_Float16 x, _Float16 y) { return __builtin_copysignf16(x, y); }

static volatile int yes = 1;

static int check(uint32_t first, uint32_t last) {
    for (uint32_t i = 2 * first; i <= 2 * last + 1; i++) {
        volatile uint16_t u = i >> 1 | (i & 1) << 15;
        _Float16 x = half(u);
        if (bits(copy(x)) != u) return 1;
        if (bits(pick(yes, x, 0)) != u || bits(pick(!yes, 0, x)) != u) return 2;
        if (bits(negate(x)) != (u ^ 0x8000)) return 3;
        if (bits(magnitude(x)) != (u & 0x7fff)) return 4;
        if (bits(with_sign(x, half(~u & 0x8000))) != (u ^ 0x8000)) return 5;
        if (bits(with_sign(1, x)) != (0x3c00 | (u & 0x8000))) return 6;
    }
    return 0;
}

int main(void) {
    int code;
    if ((code = check(0x0000, 0x7c00))) return code;
    if ((code = check(0x7e00, 0x7fff))) return 10 + code;
    if ((code = check(0x7c01, 0x7dff))) return 20 + code;
    if (bits(-0.0f16) != 0x8000) return 31;
    if (bits(-half(0x7c01)) != 0xfc01) return 32;
    if (bits(__builtin_fabsf16(half(0xfd55))) != 0x7d55) return 33;
    return 0;
}

// execute: %cases -O{0,2}
