/* Lanes past the trip count store nothing and add nothing, and a value used after the loop comes from
   the last real iteration. Every count from -1 to 70 is checked against a closed form. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

static NOINLINE void increment(uint8_t *restrict d, const uint8_t *s, int n) {
    for (int i = 0; i < n; i++) d[i] = s[i] + 1;
}
static NOINLINE int32_t biased_sum(const int16_t *s, int n) { /* a zeroed idle lane would still add 7 */
    int32_t sum = 0;
    for (int i = 0; i < n; i++) sum += s[i] + 7;
    return sum;
}
static NOINLINE int16_t smallest(const int16_t *s, int n) { /* a zeroed idle lane would win */
    int16_t m = INT16_MAX;
    for (int i = 0; i < n; i++) m = s[i] < m ? s[i] : m;
    return m;
}
static NOINLINE int32_t last_stored(int32_t *restrict d, const int16_t *s, int n) {
    int32_t last = -5;
    for (int i = 0; i < n; i++) d[i] = last = s[i] * 3;
    return last;
}
static NOINLINE uint8_t *fill_even(uint8_t *d, int n) { /* the bytes in between are not written */
    for (int i = 0; i < n; i++, d += 2) *d = i;
    return d;
}

static uint8_t source[192], bytes[192];
static int16_t falling[96];
static int32_t wide[96];

int main(void) {
    for (int i = 0; i < 192; i++) source[i] = i;
    for (int i = 0; i < 96; i++) falling[i] = 1000 - i;
    for (volatile int n = -1; n <= 70; n++) {
        int m = n < 0 ? 0 : n;
        for (int i = 0; i < 192; i++) bytes[i] = 0xee;
        increment(bytes + 1, source + 3, n);
        for (int i = 0; i < 192; i++)
            if (bytes[i] != (i >= 1 && i <= m ? i + 3 : 0xee)) return 1;
        if (biased_sum(falling, n) != 1007 * m - m * (m - 1) / 2) return 2;
        if (smallest(falling, n) != (m ? 1001 - m : INT16_MAX)) return 3;
        for (int i = 0; i < 96; i++) wide[i] = -1;
        if (last_stored(wide, falling, n) != (m ? 3 * (1001 - m) : -5)) return 4;
        for (int i = 0; i < 96; i++)
            if (wide[i] != (i < m ? 3 * (1000 - i) : -1)) return 5;
        for (int i = 0; i < 192; i++) bytes[i] = 0xee;
        if (fill_even(bytes, n) != bytes + 2 * m) return 6;
        for (int i = 0; i < 192; i++)
            if (bytes[i] != (i % 2 == 0 && i < 2 * m ? i / 2 : 0xee)) return 7;
    }
    return 0;
}

// execute: %cases -O{0,2}
