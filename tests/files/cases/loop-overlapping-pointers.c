/* Without restrict, a loop gives the element-by-element result however its pointers overlap.
   Each kernel runs at every distance from -18 to 18; the digests are of that sequential result. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static volatile uint32_t seed = 1;
static uint32_t next(void) { seed = seed * 1664525u + 1013904223u; return seed >> 16; }
static uint32_t mix(uint32_t h, uint32_t x) { h = (h ^ x) * 0x9e3779b1u + 1; return h ^ h >> 15; }

static NOINLINE void forward(uint8_t *d, const uint8_t *s, int n) {
    for (int i = 0; i < n; i++) d[i] = s[i] + 3;
}
static NOINLINE void backward(uint16_t *d, const uint16_t *s, int n) {
    for (int i = n - 1; i >= 0; i--) d[i] += s[i];
}
static NOINLINE void add_pointee(uint16_t *d, const uint16_t *k, int n) { /* *k is not invariant */
    for (int i = 0; i < n; i++) d[i] += *k;
}
static NOINLINE void widen(uint16_t *d, const unsigned char *s, int n) { /* d advances faster than s */
    for (int i = 0; i < n; i++) d[i] = s[i] * 5;
}

static uint8_t bytes[96];
static uint16_t words[96];
static volatile int count = 53;

static void refill(void) { for (int i = 0; i < 96; i++) words[i] = next(); }
static uint32_t digest(uint32_t h) { for (int i = 0; i < 96; i++) h = mix(h, words[i]); return h; }

int main(void) {
    uint32_t h1 = 0, h2 = 0, h3 = 0, h4 = 0;
    for (volatile int d = -18; d <= 18; d++) {
        for (int i = 0; i < 96; i++) bytes[i] = next();
        forward(bytes + 20 + d, bytes + 20, count);
        for (int i = 0; i < 96; i++) h1 = mix(h1, bytes[i]);
        refill();
        backward(words + 20 + d, words + 20, count);
        h2 = digest(h2);
        refill();
        add_pointee(words + 20, words + 40 + d, count);
        h3 = digest(h3);
        refill();
        widen(words + 20, (unsigned char *)words + 60 + d, count);
        h4 = digest(h4);
    }
    if (h1 != 0x1dae8934u) return 1;
    if (h2 != 0x84f1bcb3u) return 2;
    if (h3 != 0x23dd2712u) return 3;
    if (h4 != 0xf42e6e5bu) return 4;
    return 0;
}

// execute: %cases -O{0,2}
