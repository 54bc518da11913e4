// Wide C expressions become one narrow instruction, in a loop whose tail MVE predicates.
// run: -S -O2 %mve
// check: saturated:
// check: dlstp.16
// check: vqadd.s16
// check: averaged:
// check: dlstp.8
// check: vrhadd.u8
// check: scaled:
// check: vqrdmulh.s16
// check: distance:
// check: vabav.u8
// check: energy:
// check: vmlaldava.s16
// check: excess:
// check: vqsub.u8
// check: shifted:
// check: vshl.u16
// check: divided:
// not: vmov.16
// check: vins.f16
// count: 7 letp

// run: -S -O2 %neon
// check: vqadd.s16
// check: vrhadd.u8
// check: vqrdmulh.s16
// check: vabd.u8
// check: vmull.s16
#include <stdint.h>

static int clamp(int x) { return x > 32767 ? 32767 : x < -32768 ? -32768 : x; }

void saturated(int16_t *restrict y, const int16_t *a, const int16_t *b, int n) {
    for (int i = 0; i < n; i++) y[i] = clamp(a[i] + b[i]);
}

void averaged(uint8_t *restrict y, const uint8_t *a, const uint8_t *b, int n) {
    while (n-- > 0) *y++ = (*a++ + *b++ + 1) / 2;
}

void scaled(int16_t *restrict y, const int16_t *x, int16_t gain, unsigned n) {
    for (unsigned i = 0; i != n; i++) y[i] = clamp((x[i] * gain + 0x4000) >> 15);
}

unsigned distance(const uint8_t *a, const uint8_t *b, int n) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++) sum += __builtin_abs(a[i] - b[i]);
    return sum;
}

int64_t energy(const int16_t *x, int n) {
    int64_t sum = 0;
    for (int i = 0; i < n; i++) sum += x[i] * x[i];
    return sum;
}

void excess(uint8_t *restrict out, const uint8_t *a, const uint8_t *b, int n) {
    for (int i = 0; i < n; i++) out[i] = a[i] > b[i] ? a[i] - b[i] : 0;
}

void shifted(uint16_t *restrict out, const uint16_t *x, const uint16_t *by, int n) {
    for (int i = 0; i < n; i++) out[i] = x[i] << (by[i] & 7);
}

void divided(_Float16 *restrict out, const _Float16 *x, int n) {
    for (int i = 0; i < n; i++) out[i] = (x[i] + 3) * x[i] / 6;
}
