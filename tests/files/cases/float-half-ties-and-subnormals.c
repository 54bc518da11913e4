/* Half to float is exact and float to half rounds to nearest, ties to even, subnormals included:
   2^-25 gives 0, the next float gives 0x0001, 65520 gives infinity. Every half is checked. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 half(uint16_t u) { _Float16 h; __builtin_memcpy(&h, &u, 2); return h; }
static uint32_t fbits(float f) { uint32_t u; __builtin_memcpy(&u, &f, 4); return u; }
static float flt(uint32_t u) { float f; __builtin_memcpy(&f, &u, 4); return f; }

static NOINLINE uint16_t narrow(float f) { return bits((_Float16)f); }
static NOINLINE float widen(_Float16 h) { return h; }
static NOINLINE void narrow_all(_Float16 *restrict d, const float *s, int n) {
    for (int i = 0; i < n; i++) d[i] = (_Float16)s[i];
}
static NOINLINE void widen_all(float *restrict d, const _Float16 *s, int n) {
    for (int i = 0; i < n; i++) d[i] = s[i];
}

static volatile _Float16 folded[] = {0x1p-25f, 0x1.000002p-25f, 0x1.8p-24f, 0x1.ffcp-15f, 65519.0f, 65520.0f};
static const uint16_t folded_bits[] = {0x0000, 0x0001, 0x0002, 0x0400, 0x7bff, 0x7c00};
static volatile int count = 1027;
static volatile float tiny = -0x1p-149f, huge = 0x1.fffffep127f;
static float wide[1027];
static _Float16 thin[1027];

int main(void) {
    for (uint32_t h = 0; h < 0x7c00; h++) {
        uint32_t e = h >> 10 ? h >> 10 : 1, m = h >> 10 ? (h & 1023) + 1024 : h;
        float half_step = flt((127 + e - 26) << 23);
        uint32_t exact = fbits((float)(2 * m) * half_step), tie = fbits((float)(2 * m + 1) * half_step);
        if (fbits(widen(half(h))) != exact) return 1;
        if (fbits(widen(half(h | 0x8000))) != (exact | 0x80000000u)) return 2;
        if (narrow(flt(exact)) != h) return 3;
        if (narrow(flt(tie - 1)) != h || narrow(flt(tie + 1)) != h + 1) return 4;
        if (narrow(flt(tie)) != h + (h & 1) || narrow(-flt(tie)) != 0x8000 + h + (h & 1)) return 5;
    }
    if (narrow(tiny) != 0x8000 || narrow(huge) != 0x7c00) return 6;

    for (int i = 0; i < 1027; i++) wide[i] = (float)(2 * i + 1) * 0x1p-25f;
    narrow_all(thin, wide, count);
    for (int i = 0; i < 1027; i++)
        if (bits(thin[i]) != i + (i & 1)) return 7;
    widen_all(wide, thin, count);
    for (int i = 0; i < 1027; i++)
        if (wide[i] != (float)(i + (i & 1)) * 0x1p-24f) return 8;

    for (int i = 0; i < 6; i++)
        if (bits(folded[i]) != folded_bits[i]) return 9;
    return 0;
}

// execute: %cases -O{0,2}
