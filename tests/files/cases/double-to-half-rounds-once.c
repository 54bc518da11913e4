/* A double converts to half in one rounding, never by way of float, and the program links:
   1 + 2^-11 + 2^-52 gives 0x3c01. Both sides of every tie between two halves are checked. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 hide(_Float16 h) { volatile _Float16 v = h; return v; }
static uint64_t dbits(double d) { uint64_t u; __builtin_memcpy(&u, &d, 8); return u; }
static double dbl(uint64_t u) { double d; __builtin_memcpy(&d, &u, 8); return d; }

static NOINLINE uint16_t narrow(double d) { return bits((_Float16)d); }
static NOINLINE uint16_t narrow_storage(double d) {
    __fp16 s = d;
    uint16_t u;
    __builtin_memcpy(&u, &s, 2);
    return u;
}
static NOINLINE uint16_t add_assign(_Float16 h, double d) { h += d; return bits(h); }
static NOINLINE uint16_t through_float(double d) { return bits((_Float16)(float)d); }

static volatile _Float16 folded[] = {0x1.0020000000001p0, 0x1.0000000000001p-25, 0x1.ffdffffffffffp15};
static volatile double above_tie = 0x1.0020000000001p0, nudge = 0x1.0000001p-11;

int main(void) {
    for (uint32_t h = 0; h < 0x7c00; h++) {
        uint32_t e = h >> 10 ? h >> 10 : 1, m = h >> 10 ? (h & 1023) + 1024 : h;
        /* exactly halfway between the halves encoded as h and h + 1 */
        uint64_t tie = dbits((double)(2 * m + 1) * dbl((uint64_t)(1023 + e - 26) << 52));
        if (narrow(dbl(tie - 1)) != h) return 1;
        if (narrow(dbl(tie + 1)) != h + 1) return 2;
        if (narrow(dbl(tie)) != h + (h & 1)) return 3;
        if (narrow(-dbl(tie + 1)) != 0x8000 + h + 1) return 4;
        if (narrow_storage(dbl(tie - 1)) != h || narrow_storage(dbl(tie + 1)) != h + 1) return 5;
    }
    if (add_assign(hide(1), nudge) != 0x3c01) return 6;
    if (through_float(above_tie) != 0x3c00) return 7; /* two casts do round twice */
    if (bits(folded[0]) != 0x3c01 || bits(folded[1]) != 0x0001 || bits(folded[2]) != 0x7bff) return 8;
    if (bits((_Float16)0x1.0020000000001p0) != 0x3c01) return 9;
    if (bits((_Float16)(float)0x1.0020000000001p0) != 0x3c00) return 10;
    return 0;
}

// execute: %cases -O{0,2}
