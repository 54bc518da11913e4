/* Every _Float16 operation rounds to half, at run time and when folded: 2048 + 1 + 1 is 2048,
   60000 + 60000 - 60000 is infinity, and a * b + c rounds twice. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 half(uint16_t u) { _Float16 h; __builtin_memcpy(&h, &u, 2); return h; }
static _Float16 hide(_Float16 h) { volatile _Float16 v = h; return v; }
static volatile uint32_t seed = 1;
static uint32_t next(void) { seed = seed * 1664525u + 1013904223u; return seed >> 16; }
static uint32_t mix(uint32_t h, uint32_t x) { h = (h ^ x) * 0x9e3779b1u + 1; return h ^ h >> 15; }

static NOINLINE _Float16 add3(_Float16 a, _Float16 b, _Float16 c) { return a + b + c; }
static NOINLINE _Float16 mul_add(_Float16 a, _Float16 b, _Float16 c) { return a * b + c; }
static NOINLINE _Float16 mul_div(_Float16 a, _Float16 b) { return a * b / b; }
static NOINLINE float widened_sum(_Float16 a, _Float16 b) { return a + b; }
static NOINLINE int absorbed(_Float16 a, _Float16 b) { return a + b == a; }
static NOINLINE _Float16 add_int(_Float16 a, int i) { return a + i; }
static NOINLINE _Float16 count_up(int n) { _Float16 s = 0; while (n--) s++; return s; }
static NOINLINE void mul_add_all(_Float16 *restrict d, const _Float16 *a, const _Float16 *b, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] * b[i] + d[i];
}

static volatile _Float16 folded_tie = 2048.0f16 + 1.0f16 + 1.0f16;
static volatile _Float16 folded_overflow = 60000.0f16 + 60000.0f16 - 60000.0f16;
static volatile int n37 = 37, n2049 = 2049;

int main(void) {
    _Float16 one = hide(1), big = hide(60000), x = hide(0x1.00cp0f16);
    if (bits(add3(hide(2048), one, one)) != 0x6800) return 1;
    if (bits(add3(big, big, -big)) != 0x7c00) return 2;
    if (bits(mul_add(x, x, hide(-0x1.018p0f16))) != 0) return 3;
    if (bits(mul_div(hide(0x1p-14f16), hide(0x1p-12f16))) != 0) return 4;
    if (widened_sum(one, hide(0x1p-11f16)) != 1.0f) return 5;
    if (!absorbed(hide(2048), one)) return 6;
    if (bits(add_int(one, n2049)) != 0x6800) return 7; /* the int becomes a half first */
    if (bits(count_up(n2049 + 900)) != 0x6800) return 8;

    _Float16 a[37], b[37], d[37];
    uint32_t h = 0;
    for (int i = 0; i < 37; i++) {
        a[i] = half(0x3c00 + next() % 1024);
        b[i] = half(0x3c00 + next() % 1024);
        d[i] = half(0xbc00 + next() % 1024);
    }
    mul_add_all(d, a, b, n37);
    for (int i = 0; i < 37; i++) h = mix(h, bits(d[i]));
    if (h != 0xcc5ec3cfu) return 9;

    if (bits(folded_tie) != 0x6800) return 10;
    if (bits(folded_overflow) != 0x7c00) return 11;
    if (bits(0x1.00cp0f16 * 0x1.00cp0f16 - 0x1.018p0f16) != 0) return 12;
    return 0;
}

// execute: %cases -O{0,2}
