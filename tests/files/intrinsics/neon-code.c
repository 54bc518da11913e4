// A factor that is one lane of a vector is read where it lies.
// run: -S -O2 %neon-fp16
#include <arm_neon.h>

int32x4_t long_product(int32x4_t sum, int16x4_t x, int16x4_t y) { return vmlal_lane_s16(sum, x, y, 1); }
// expect: long_product
// | vmlal.s16 q0, d2, d3[1]
// | bx lr

uint64x2_t long_difference(uint64x2_t sum, uint32x2_t x, uint32x2_t y) { return vmlsl_lane_u32(sum, x, y, 1); }
// expect: long_difference
// | vmlsl.u32 q0, d2, d3[1]
// | bx lr

int32x4_t dot(int32x4_t sum, int8x16_t x, int8x8_t y) { return vdotq_lane_s32(sum, x, y, 1); }
// expect: dot
// | vsdot.s8 q0, q1, d4[1]
// | bx lr

float16x8_t odd_half(float16x8_t x, float16x4_t y) { return vmulq_lane_f16(x, y, 3); }
// expect: odd_half
// | vmul.f16 q0, q0, d2[3]
// | bx lr
