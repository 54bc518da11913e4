// However a clamp or a fixed-point product is spelt, it is one instruction.
// run: -S -O2 %hard %hard-a32 %m4 %m55-nomve
typedef long long s64;
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

short in_two_steps(int x) {
    if (x < -32768) x = -32768;
    if (x > 32767) x = 32767;
    return x;
}
// expect: in_two_steps
// | ssat r0, #16, r0
// | bx lr

short by_macros(int x) { return MIN(MAX(x >> 3, -32768), 32767); }
// expect: by_macros
// | ssat r0, #16, r0, asr #3
// | bx lr

short by_narrowing(int x) { return (short)x != x ? x >> 31 ^ 32767 : x; }
// expect: by_narrowing
// | ssat r0, #16, r0
// | bx lr

unsigned char by_mask(int x) {
    if (x & ~255) return ~x >> 31;
    return x;
}
// expect: by_mask
// | usat r0, #8, r0
// | bx lr

// The lower limit is not the end of the range that is tested.
int nearly(int x) { return x & ~255 ? (x < 0 ? 1 : 255) : x; }
// check: nearly:
// not: usat
// check: .size nearly

int difference(int a, int b) {
    s64 wide = (s64)a - b;
    return wide > 0x7fffffff ? 0x7fffffff : wide < -0x80000000ll ? -0x80000000ll : wide;
}
// expect: difference
// | qsub r0, r0, r1
// | bx lr

int by_bottom_half(int sum, int a, int b) { return sum + (int)((s64)a * (short)b >> 16); }
// expect: by_bottom_half
// | smlawb r0, r1, r2, r0
// | bx lr

int by_top_half(int a, int b) { return (s64)a * (b >> 16) >> 16; }
// expect: by_top_half
// | smulwt r0, r0, r1
// | bx lr

int leading_zeros(unsigned x) { return x ? __builtin_clz(x) : 32; }
// expect: leading_zeros
// | clz r0, r0
// | bx lr

int low_nibble(unsigned char x) { return (signed char)(x << 4) >> 4; }
// expect: low_nibble
// | sbfx r0, r0, #0, #4
// | bx lr
