/* A widening instruction may replace C's promotions only when signedness and range really match:
   int8 -128 times uint8 255 is -32640, and a factor of 200 is no int8. Digests are of exact results. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static volatile uint32_t seed = 1;
static uint32_t next(void) { seed = seed * 1664525u + 1013904223u; return seed >> 16; }
static uint32_t mix(uint32_t h, uint32_t x) { h = (h ^ x) * 0x9e3779b1u + 1; return h ^ h >> 15; }

enum { N = 77 };

static NOINLINE void mixed_signs(int16_t *restrict d, const int8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] * b[i];
}
static NOINLINE void by_constant(int16_t *restrict d, const int8_t *a, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] * 200;
}
static NOINLINE void by_scalar(int32_t *restrict d, const int16_t *a, uint16_t k, int n) {
    for (int i = 0; i < n; i++) d[i] = a[i] * k;
}
static NOINLINE void differences(int32_t *restrict d, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) d[i] = (a[i] - b[i]) * (a[i] - 128);
}
static NOINLINE void average(uint8_t *restrict d, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) d[i] = (a[i] + b[i] + 1) >> 1;
}
static NOINLINE int32_t dot8(const int8_t *a, const int8_t *b, int n) { /* two products overflow int16 */
    int32_t sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}
static NOINLINE int64_t dot16(const int16_t *a, const int16_t *b, int n) { /* two products overflow int32 */
    int64_t sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

static const uint16_t edges[4] = {0x8000, 0x8080, 0xffff, 0x7f7f};
static int16_t a16[N], b16[N], out16[N];
static int8_t a8[N], b8[N];
static uint8_t au[N], bu[N], out8[N];
static int32_t out32[N];
static volatile int count = N;
static volatile uint16_t factor = 50000;

static uint32_t digest8(void) { uint32_t h = 0; for (int i = 0; i < N; i++) h = mix(h, out8[i]); return h; }
static uint32_t digest16(void) { uint32_t h = 0; for (int i = 0; i < N; i++) h = mix(h, out16[i]); return h; }
static uint32_t digest32(void) { uint32_t h = 0; for (int i = 0; i < N; i++) h = mix(h, out32[i]); return h; }

int main(void) {
    for (int i = 0; i < N; i++) {
        uint32_t a = i < 16 ? edges[i % 4] : next();
        uint32_t b = i < 16 ? edges[i / 4] : next();
        a16[i] = (int)(a ^ 0x8000) - 0x8000, b16[i] = (int)(b ^ 0x8000) - 0x8000;
        au[i] = a, bu[i] = b;
        a8[i] = (au[i] ^ 0x80) - 0x80, b8[i] = (bu[i] ^ 0x80) - 0x80;
    }
    mixed_signs(out16, a8, bu, count);
    if (digest16() != 0x5538b791u) return 1;
    by_constant(out16, a8, count);
    if (digest16() != 0x49159692u) return 2;
    by_scalar(out32, a16, factor, count);
    if (digest32() != 0x5a7adfa8u) return 3;
    differences(out32, au, bu, count);
    if (digest32() != 0x55bea32du) return 4;
    average(out8, au, bu, count);
    if (digest8() != 0x5df82bbcu) return 5;
    if (dot8(a8, b8, count) != 16043) return 6;
    if (dot16(a16, b16, count) != 4946927787LL) return 7;
    for (int i = 0; i < N; i++) a8[i] = INT8_MIN, a16[i] = INT16_MIN;
    if (dot8(a8, a8, count) != N * 16384) return 8;
    if (dot16(a16, a16, count) != N * 1073741824LL) return 9;
    return 0;
}

// execute: %cases -O{0,2}
