// On MVE, loads widen and stores narrow.
// run: -S -O2 %mve
typedef signed char s8x4 __attribute__((vector_size(4)));
typedef short s16x4 __attribute__((vector_size(8)));
typedef int s32x4 __attribute__((vector_size(16)));
typedef _Float16 f16x4 __attribute__((vector_size(8)));
typedef float f32x4 __attribute__((vector_size(16)));

void add(s16x4 *out, const s8x4 *in, s32x4 x) {
    *out = __builtin_convertvector(__builtin_convertvector(*in, s32x4) + x >> 2, s16x4);
}
// expect: add
// | vldrb.s32 q1, [r1]
// | vadd.i32 q0, q1, q0
// | vshr.s32 q0, q0, #2
// | vstrh.32 q0, [r0]
// | bx lr

f32x4 widen(const f16x4 *in) { return __builtin_convertvector(*in, f32x4); }
// expect: widen
// | vldrh.u32 q0, [r0]
// | .inst.w 0xfe3f0e01 @ vcvtb.f32.f16 q0, q0
// | bx lr
