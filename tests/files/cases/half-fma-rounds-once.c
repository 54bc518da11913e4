/* __builtin_fmaf16 rounds the exact a * b + c once, and links with or without a half FMA instruction.
   A float fma followed by narrowing is not enough: 0x5670 * 0x57c0 + 0x000b is 0x723d. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 half(uint16_t u) { _Float16 h; __builtin_memcpy(&h, &u, 2); return h; }

static NOINLINE _Float16 fused(_Float16 a, _Float16 b, _Float16 c) { return __builtin_fmaf16(a, b, c); }

static const volatile uint16_t rows[][4] = {
    /* the product is a tie between two halves and the addend is too small to survive in a float */
    {0x5670, 0x57c0, 0x000b, 0x723d},
    {0x55f0, 0x4c20, 0x8022, 0x661f},
    {0x5150, 0x4c20, 0x001b, 0x617b},
    {0x4de0, 0x4e20, 0x8010, 0x607f},
    {0x4dd0, 0x5240, 0x001b, 0x648b},
    {0x50b0, 0x5220, 0x8005, 0x672d},
    /* cancellation, a product beyond the half range, a subnormal tie */
    {0x3c03, 0x3c03, 0xbc06, 0x0090},
    {0x7800, 0x4200, 0xfa00, 0x7a00},
    {0x0001, 0x3800, 0x0001, 0x0002},
};

int main(void) {
    for (int i = 0; i < 9; i++)
        if (bits(fused(half(rows[i][0]), half(rows[i][1]), half(rows[i][2]))) != rows[i][3]) return 1 + i;
    if (bits(__builtin_fmaf16(0x1.9cp+6f16, 0x1.fp+6f16, 0x1.6p-21f16)) != 0x723d) return 10;
    if (bits(__builtin_fmaf16(0x1.7cp+6f16, 0x1.08p+4f16, -0x1.1p-19f16)) != 0x661f) return 11;
    return 0;
}

// execute: %cases -O{0,2}
