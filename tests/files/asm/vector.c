// Constraints and modifiers for half, floating and vector operands.
// execute: %neon-fp16 %neon-fp16-a32 %fp16-softfp %mve -O{0,2}
#define CHECK(condition) \
    if (!(condition)) return __LINE__

typedef int words __attribute__((vector_size(16)));
volatile float two = 2;

int main(void) {
    _Float16 half = two;
    __asm__("vmul.f16 %0, %0, %1" : "+t"(half) : "w"(1.5f16));
    CHECK(half == 3);
    int bits;
    __asm__("uxth %0, %1" : "=r"(bits) : "r"(half));
    CHECK(bits == 0x4200);
    __asm__("mov %0, #0x4400" : "=r"(half));
    CHECK(half == 4);

    float single;
    __asm__("vsqrt.f32 %0, %1" : "=t"(single) : "t"(two * 8));
    __asm__("vcvt.s32.f32 %0, %1" : "=t"(bits) : "t"(single));
    CHECK(bits == 4);
    __asm__("vmov.32 %0, %y1" : "=r"(bits) : "t"(single));
    CHECK(bits == 0x40800000);
    double real = two;
    __asm__("vadd.f64 %P0, %P1, %P1" : "=w"(real) : "w"(real));
    CHECK(real == 4);

    words v = {1, 2, 3, (int)single}, sum;
    __asm__("vadd.i32 %q0, %q1, %q1" : "=w"(sum) : "w"(v));
    __asm__("vmov.f64 %e0, %f0" : "+w"(sum));
    CHECK(sum[0] == 6 && sum[1] == 8 && sum[3] == 8);
    __asm__ volatile("vmov.i32 q0, #0\n\tvmov.i32 q4, #0\n\tvmov.i32 q5, #0" : : : "q0", "d8", "d9", "s20", "s21", "s22", "s23");
    CHECK(v[2] + sum[2] + single + real == 17);

#ifdef __ARM_FEATURE_MVE
    static const signed char bytes[20] = {1, 2, 3, [18] = 4, 100};
    const signed char *next = bytes;
    int total = 0;
    __asm__ volatile("wlstp.8 lr, %[count], 1f\n"
                     "2: vldrb.8 q0, [%[next]], #16\n"
                     "vaddva.s8 %[total], q0\n"
                     "letp lr, 2b\n"
                     "1:"
                     : [next] "+r"(next), [total] "+Te"(total)
                     : [count] "r"(19)
                     : "q0", "memory", "r14");
    CHECK(total == 10);
#endif
    return 0;
}
