// Extensions and truncations fold into NEON's long, wide and narrow instructions.
// run: -S -O2 %neon
#include <stdint.h>
#define VECTOR(name, lane, count) typedef lane name __attribute__((vector_size(count * sizeof(lane))))
VECTOR(u8x8, uint8_t, 8);
VECTOR(u16x8, uint16_t, 8);
VECTOR(s16x4, int16_t, 4);
VECTOR(s32x4, int32_t, 4);
VECTOR(s32x2, int32_t, 2);
VECTOR(s64x2, int64_t, 2);
#define TO(type, vector) __builtin_convertvector(vector, type)

u16x8 add_long(u8x8 a, u8x8 b) { return TO(u16x8, a) + TO(u16x8, b); }
// expect: add_long
// | vaddl.u8 q0, d0, d1
// | bx lr
s32x4 subtract_long(s16x4 a, s16x4 b) { return TO(s32x4, a) - TO(s32x4, b); }
// expect: subtract_long
// | vsubl.s16 q0, d0, d1
// | bx lr
s32x4 subtract_wide(s32x4 a, s16x4 b) { return a - TO(s32x4, b); }
// expect: subtract_wide
// | vsubw.s16 q0, q0, d2
// | bx lr
s64x2 multiply_long(s32x2 a, s32x2 b) { return TO(s64x2, a) * TO(s64x2, b); }
// expect: multiply_long
// | vmull.s32 q0, d0, d1
// | bx lr
s32x4 multiply_add_long(s32x4 sum, s16x4 a, s16x4 b) { return sum + TO(s32x4, a) * TO(s32x4, b); }
// expect: multiply_add_long
// | vmlal.s16 q0, d2, d3
// | bx lr
s32x4 multiply_subtract_by_lane(s32x4 sum, s16x4 a, s16x4 b) {
    return sum - TO(s32x4, a) * TO(s32x4, __builtin_shufflevector(b, b, 2, 2, 2, 2));
}
// expect: multiply_subtract_by_lane
// | vmlsl.s16 q0, d2, d3[2]
// | bx lr
u16x8 multiply_by_constant(u8x8 a) { return TO(u16x8, a) * 77; }
// expect: multiply_by_constant
// | vmov.i8 d16, #77
// | vmull.u8 q0, d0, d16
// | bx lr
u16x8 shift_long(u8x8 a) { return TO(u16x8, a) << 3; }
// expect: shift_long
// | vshll.u8 q0, d0, #3
// | bx lr
s16x4 shift_narrow(s32x4 a) { return TO(s16x4, a >> 5); }
// expect: shift_narrow
// | vshrn.i32 d0, q0, #5
// | bx lr
u8x8 add_high_narrow(u16x8 a, u16x8 b) { return TO(u8x8, (a + b) >> 8); }
// expect: add_high_narrow
// | vaddhn.i16 d0, q0, q1
// | bx lr

// The extension is made before the loop, and folds inside it.
void other_block(u16x8 *p, u8x8 a, int n) {
    u16x8 wide = TO(u16x8, a);
#pragma GCC unroll 1
    while (n--)
        *p++ += wide;
}
// check: other_block:
// not: vmovl
// check: vaddw.u8
