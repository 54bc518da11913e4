// NEON and MVE flush single-precision subnormals, so their intrinsics and operators are not folded as IEEE's would be.
// execute: %neon %mve -O{0,2}
#ifdef __ARM_NEON
#include <arm_neon.h>
#else
#include <arm_mve.h>
#endif

volatile float tiny = 0x1p-140f;

static int is_zero(float32x4_t lanes) { return vgetq_lane_u32(vreinterpretq_u32_f32(lanes), 2) == 0; }

int main(void) {
    float32x4_t known = vdupq_n_f32(0x1p-140f), unknown = vdupq_n_f32(tiny);
    return !is_zero(vaddq_f32(known, known)) || !is_zero(known + known) || !is_zero(vmulq_n_f32(unknown, 1)) ||
           !is_zero(unknown * 1.0f) || is_zero(vabsq_f32(unknown));
}
