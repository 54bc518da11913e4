// Frames that are large, over-aligned or of variable size, with values in saved registers around them.
// execute: %quick %hard-a32 -O{0,2}
// execute: %hard %hard-a32 -O2 -fno-omit-frame-pointer
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#define KEEP __attribute__((weak))
KEEP void fill(void *bytes, int value, unsigned count) { memset(bytes, value, count); }
KEEP int aligned_to(void *address, unsigned alignment) { return (uintptr_t)address % alignment == 0; }
KEEP int sixth(int a, int b, int c, int d, int e, int f) { return f; }

// Offsets that no load or store can hold, for each kind of access.
KEEP int large(int a, int b, int c, int d, int stacked, double far) {
    struct { char before[70000]; volatile short half; volatile double wide; volatile long long pair; volatile float single; } s;
    fill(s.before, a, sizeof s.before);
    s.half = b, s.wide = far, s.pair = c, s.single = d;
    return s.before[69999] + s.half + (int)s.wide + (int)s.pair + (int)s.single + stacked;
}

KEEP int over_aligned(int a, int b, int c, int d, int stacked) {
    _Alignas(128) char line[40];
    fill(line, a, sizeof line);
    return aligned_to(line, 128) ? line[39] + stacked : -1;
}

KEEP int variable(int n, int b, int c, int d, int stacked) {
    int total = 0;
    for (int round = 1; round <= 3; round++) {
        char bytes[n * round];
        fill(bytes, round, sizeof bytes);
        total += sixth(0, 0, 0, 0, 0, stacked) + bytes[0] + bytes[sizeof bytes - 1];
    }
    return total;
}

KEEP int all_at_once(int n, ...) {
    _Alignas(64) char line[5000];
    char bytes[n];
    va_list arguments;
    va_start(arguments, n);
    fill(line, 1, sizeof line);
    fill(bytes, 2, n);
    int total = 0;
    while (n--)
        total += va_arg(arguments, int) + sixth(0, 0, 0, 0, 0, bytes[n]);
    va_end(arguments);
    return aligned_to(line, 64) ? total + line[4999] : -1;
}

int main(void) {
    if (large(1, 2, 3, 4, 5, 6.0) != 21)
        return 1;
    if (over_aligned(7, 0, 0, 0, 8) != 15)
        return 2;
    if (variable(13, 0, 0, 0, 100) != 312)
        return 3;
    return all_at_once(5, 10, 20, 30, 40, 50) == 161 ? 0 : 4;
}
