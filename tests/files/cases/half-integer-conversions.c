/* Integers of every width convert to half with ties to even and overflow to infinity (Annex F), and
   halves convert back by truncation, and the program links: 2049 gives 2048, 2^32 + 1 infinity. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }
static _Float16 hide(_Float16 h) { volatile _Float16 v = h; return v; }

static NOINLINE uint16_t from_i32(int32_t i) { return bits((_Float16)i); }
static NOINLINE uint16_t from_u32(uint32_t i) { return bits((_Float16)i); }
static NOINLINE uint16_t from_i64(int64_t i) { return bits((_Float16)i); }
static NOINLINE uint16_t from_u64(uint64_t i) { return bits((_Float16)i); }
static NOINLINE int32_t to_i32(_Float16 h) { return (int32_t)h; }
static NOINLINE uint16_t to_u16(_Float16 h) { return (uint16_t)h; }
static NOINLINE int64_t to_i64(_Float16 h) { return (int64_t)h; }
static NOINLINE uint64_t to_u64(_Float16 h) { return (uint64_t)h; }
static NOINLINE _Bool to_bool(_Float16 h) { return h; }

static const volatile struct { int64_t in; uint16_t out; } rows[] = {
    {0, 0x0000},
    {-1, 0xbc00},
    {2049, 0x6800},
    {2051, 0x6802},
    {-4098, 0xec00},
    {-4099, 0xec01},
    {65519, 0x7bff},
    {65520, 0x7c00},
    {4294967297, 0x7c00},
    {-4294967297, 0xfc00},
    {9223372036854775807, 0x7c00},
};
static volatile uint64_t top = 0x8000000000000001u;
static volatile _Float16 folded[] = {
    (_Float16)2049, (_Float16)2051u, (_Float16)4294967297LL, (_Float16)18446744073709551615ULL,
};

int main(void) {
    for (unsigned i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        int64_t v = rows[i].in;
        if (v >= INT32_MIN && v <= INT32_MAX && from_i32((int32_t)v) != rows[i].out) return 1;
        if (v >= 0 && v <= UINT32_MAX && from_u32((uint32_t)v) != rows[i].out) return 2;
        if (from_i64(v) != rows[i].out) return 3;
        if (v >= 0 && from_u64((uint64_t)v) != rows[i].out) return 4;
    }
    if (from_u64(top) != 0x7c00 || from_u32((uint32_t)(top >> 32)) != 0x7c00) return 5;
    if (to_i32(hide(-2.75f16)) != -2 || to_i32(hide(65504)) != 65504) return 6;
    if (to_u16(hide(65504)) != 65504 || to_u16(hide(-0.75f16)) != 0) return 7;
    if (to_i64(hide(-65504)) != -65504 || to_i64(hide(-1.5f16)) != -1) return 8;
    if (to_u64(hide(65504)) != 65504 || to_u64(hide(-0.75f16)) != 0) return 9;
    if (!to_bool(hide(0x1p-24f16)) || to_bool(hide(-0.0f16))) return 10;
    if (bits(folded[0]) != 0x6800 || bits(folded[1]) != 0x6802) return 11;
    if (bits(folded[2]) != 0x7c00 || bits(folded[3]) != 0x7c00) return 12;
    return 0;
}

// execute: %cases -O{0,2}
