#include <stdio.h>
#include <string.h>

#define DEFINE(T) T in_##T[128];
TYPES(DEFINE)

#define CLEAR_NANS(T) \
    void clear_nans_##T(void *row, int count) { \
        for (T *lane = row; count--; lane++) \
            if (*lane != *lane) \
                *lane = 0; \
    }
CLEAR_NANS(f16) CLEAR_NANS(f32) CLEAR_NANS(f64)

#define PAIR(n) void vector_##n(Row *, int);
PAIRS
#undef PAIR
#define PAIR(n) {vector_##n, scalar_##n},
static const struct { void (*vector)(Row *, int), (*scalar)(Row *, int); } pairs[] = {PAIRS};

static u64 state = 1;
static u64 next(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 29;
}

/* Integers favour the edges of their range. Floats are below 100, and some are subnormal. */
#define FILL_INTEGER(T) in_##T[i] = next() % 4 ? next() : (next() % 2 ? 1ull << (8 * sizeof(T) - 1) : 0) - next() % 2;
#define FILL_FLOAT(T, tiny) in_##T[i] = (next() % 8 ? 1.0 / 41 : tiny) * (int)(next() % 8000 - 4000);

int main(void) {
    static Row got[96], wanted[96];
    for (int i = 0; i < 128; i++) {
        FILL_INTEGER(s8) FILL_INTEGER(u8) FILL_INTEGER(s16) FILL_INTEGER(u16)
        FILL_INTEGER(s32) FILL_INTEGER(u32) FILL_INTEGER(s64) FILL_INTEGER(u64)
        FILL_FLOAT(f16, 0x1p-26) FILL_FLOAT(f32, 0x1p-145) FILL_FLOAT(f64, 0x1p-1070)
    }
    for (unsigned n = 0; n < sizeof pairs / sizeof *pairs; n++) {
        memset(got, 0x5a, sizeof got);
        memset(wanted, 0x5a, sizeof wanted);
        pairs[n].vector(got, 3);
        pairs[n].scalar(wanted, 3);
        for (int row = 0; row < 96; row++)
            for (int byte = 0; byte < 256; byte++)
                if (got[row][byte] != wanted[row][byte]) {
                    printf("v%d has %02x at byte %d, not %02x\n", row, got[row][byte], byte, wanted[row][byte]);
                    return 1;
                }
        puts("ok");
    }
    return 0;
}
