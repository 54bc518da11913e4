/* What the generated calls of intrinsics share: seeded operands, and a hash of all that a call gives or changes. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { TRIALS = 24, OPERANDS = 7 };

/* The operands, the result, and what pointers point into. Accesses reach at most 1,024 bytes from its middle. */
static struct {
    uint32_t operands[OPERANDS][16], result[16], memory[640];
} __attribute__((aligned(16))) state;

#define OPERAND(type, index) (*(type *)state.operands[index])
#define RESULT(type) (*(type *)state.result)
#define MIDDLE ((void *)&state.memory[320])

struct call {
    const char *name;
    void (*run)(void);
    /* For each operand: the width of its lanes, negated if they are floating. */
    signed char lanes[OPERANDS];
    /* The bytes of the lanes that a predicate governs. */
    unsigned char predicate_bytes;
    unsigned char writes_memory;
};

static uint32_t seed, predicate;

static uint32_t next(void) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    return seed ^= seed << 5;
}

/* Random bits, small numbers and the ends of the range. */
static uint64_t integer(int bits) {
    uint64_t top = 1ull << (bits - 1), any = (uint64_t)next() << 32;
    any |= next();
    switch (next() % 8) {
    case 0: return top - any % 2;
    case 1: return any % 3 - 1;
    case 2:
    case 3: return any % (2 * bits + 3) - bits - 1;
    default: return any;
    }
}

/* Mostly moderate numbers, and zeros, subnormals and infinities. NaNs, whose bits may vary, arise only as results. */
static uint64_t floating(int bits) {
    int fraction = bits == 16 ? 10 : 23;
    uint32_t largest = bits == 16 ? 31 : 255, sign = next() % 2 << (bits - 1), low = next() % (1u << fraction);
    switch (next() % 12) {
    case 0: return sign;
    case 1: return sign | low;
    case 2: return sign | largest << fraction;
    case 3: return sign | next() % largest << fraction | low;
    case 4: low &= 7u << (fraction - 3); /* fall through */
    default: return sign | (largest / 2 - 3 + next() % 9) << fraction | low;
    }
}

static uint32_t absorb(uint32_t hash, const uint32_t *words, size_t count) {
    while (count--) {
        hash = (hash ^ *words++) * 0x9e3779b1;
        hash ^= hash >> 15;
    }
    return hash;
}

/* Makes all NaNs among some floating lanes alike. */
__attribute__((noinline)) void settle(void *lanes, int bytes, int bits) {
    for (int byte = 0; byte < bytes; byte += bits / 8) {
        uint32_t lane = 0, infinity = bits == 16 ? 0x7c00 : 0x7f800000, nan = ~0u >> (33 - bits);
        memcpy(&lane, (char *)lanes + byte, bits / 8);
        if ((lane & nan) > infinity) memcpy((char *)lanes + byte, &nan, bits / 8);
    }
}

static void check(const struct call *call) {
    uint32_t hash = 0;
    seed = 0x2545f491;
    for (int word = 0; word < 640; word++) state.memory[word] = next() & 0xbfffbfff;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (int index = 0; index < OPERANDS && call->lanes[index]; index++) {
            int lanes = call->lanes[index], bits = lanes < 0 ? -lanes : lanes;
            for (int byte = 0; byte < 64; byte += bits / 8) {
                uint64_t lane = lanes < 0 ? floating(bits) : integer(bits);
                memcpy((char *)state.operands[index] + byte, &lane, bits / 8);
            }
        }
        uint32_t lane = (1u << call->predicate_bytes) - 1;
        predicate = (next() & 0xffff / lane) * lane;
        memset(state.result, 0, sizeof state.result);
        call->run();
        hash = absorb(hash, state.operands[0], call->writes_memory ? sizeof state / 4 : (OPERANDS + 1) * 16);
    }
    printf("%s %08lx\n", call->name, (unsigned long)hash);
    memset(&state, 0, sizeof state);
}
