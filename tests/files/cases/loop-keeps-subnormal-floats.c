/* NEON and MVE single-precision arithmetic flushes subnormals, so plain C must not be moved onto it:
   2^-149 + 2^-149 is 2^-148. A subnormal's encoding is its value in units of 2^-149. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 half(uint16_t u) { _Float16 h; __builtin_memcpy(&h, &u, 2); return h; }
static uint32_t fbits(float f) { uint32_t u; __builtin_memcpy(&u, &f, 4); return u; }
static float flt(uint32_t u) { float f; __builtin_memcpy(&f, &u, 4); return f; }

static NOINLINE void add(float *restrict d, const float *a, const float *b, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] + b[i];
}
static NOINLINE void scale(float *restrict d, const float *a, float k, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] * k;
}
static NOINLINE int count_positive(const float *a, int n) {
    int c = 0;
    for (int i = 0; i < n; i++) c += a[i] > 0;
    return c;
}
static NOINLINE void add_four(float *restrict d, const float *restrict a, const float *restrict b) {
    d[0] = a[0] + b[0], d[1] = a[1] + b[1], d[2] = a[2] + b[2], d[3] = a[3] + b[3];
}
static NOINLINE void add_halves(_Float16 *restrict d, const _Float16 *a, int n) {
    for (int i = 0; i < n; i++) d[i] += a[i];
}

static float a[67], b[67], d[67];
static _Float16 ha[67], hd[67];
static volatile int count = 67;
static volatile float folded = 0x1p-149f + 0x1p-149f;

int main(void) {
    int n = count;
    for (int i = 0; i < n; i++) a[i] = flt(i + 1), b[i] = flt(1000 * i), ha[i] = half(i + 1), hd[i] = half(3 * i);
    add(d, a, b, n);
    for (int i = 0; i < n; i++)
        if (fbits(d[i]) != 1001u * i + 1) return 1;
    if (count_positive(a, n) != 67) return 2;
    for (int i = 0; i < n; i++) d[i] = i;
    scale(b, d, flt(n - 64), n);
    for (int i = 0; i < n; i++)
        if (fbits(b[i]) != 3u * i) return 3;
    add_halves(hd, ha, n);
    for (int i = 0; i < n; i++)
        if (bits(hd[i]) != 4 * i + 1) return 4;
    if (fbits(folded) != 2) return 5;
    add_four(d, a, b); /* straight-line code is under the same rule */
    for (int i = 0; i < 4; i++)
        if (fbits(d[i]) != 4u * i + 1) return 6;
    return 0;
}

// execute: %cases -O{0,2}
