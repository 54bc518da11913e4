// Without an FPU, a difference of doubles is rounded correctly where libgcc's routine is not: when it falls below a
// power of two, and the exponents are 33 apart. The expected hash is that of the FPU's own results.
// execute: -O{0,2} %hard %soft %soft-a32 %m3 %m4
int printf(const char *, ...);
typedef unsigned long long u64;
typedef union { u64 bits; double number; } wide;
typedef double pair __attribute__((vector_size(16)));

static u64 next(void) {
    static u64 state = 1;
    state ^= state << 13, state ^= state >> 7;
    return state ^= state << 17;
}

static double number(u64 exponent) {
    u64 fraction = next() >> 12, shift = next() % 53, sign = next() << 63;
    fraction = next() & 1 ? fraction >> shift : (fraction << shift & 0xfffffffffffff);
    return (wide){sign | exponent << 52 | fraction}.number;
}

__attribute__((weak)) pair subtract(pair a, pair b) { return a - b; }

int main(void) {
    printf("%llx\n", (wide){.number = subtract((pair){0x1p32}, (pair){0x1.fffcf3d5afe15p-1})[0]}.bits);
    u64 hash = 0;
    for (int i = 0; i < 40000; i++) {
        // Subnormals, ordinary numbers, and those next to infinity.
        u64 low = (u64[]){0, 1, 1000, 2012}[i % 4];
        double small = number(low), large = number(low + 31 + next() % 5);
        double results[] = {large + small, small - large};
        for (int k = 0; k < 2; k++) hash = (hash ^ hash >> 29) * 31 + (results[k] == results[k] ? (wide){.number = results[k]}.bits : 0);
    }
    printf("%llx\n", hash);
}
// expect:
// | 41efffffffe00031
// | 1d3e5b8b0143bd38
