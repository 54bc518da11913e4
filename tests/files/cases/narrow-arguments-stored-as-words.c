/* The sender has extended a narrow argument or result, so widening it costs nothing, but the store is still of a word. */
#define NOINLINE __attribute__((noinline))

NOINLINE void put(int *out, signed char a, unsigned char b, short c, unsigned short d, _Bool e) {
    out[0] = a, out[2] = b, out[4] = c, out[6] = d, out[8] = e;
}
NOINLINE void exchange(int *out, short a) { __atomic_exchange_n(out, a, __ATOMIC_RELAXED); }
static volatile short source = -7;
NOINLINE short get(void) { return source; }
NOINLINE void put_result(int *out) { *out = get(); }

int main(void) {
    int out[9] = {[0 ... 8] = 0x55555555};
    put(out, -1, 2, -3, 4, 1);
    exchange(out + 1, -5);
    put_result(out + 3);
    return !(out[0] == -1 && out[2] == 2 && out[4] == -3 && out[6] == 4 && out[8] == 1 && out[1] == -5 && out[3] == -7);
}

// execute: %quick -O2
