// CMSIS-DSP uses these although ACLE gives them to AArch64 alone.
// execute: %neon -O{0,2}
#include <arm_neon.h>

int64_t in[8] = {10, 11, 12, 13, 14, 15, 16, 17}, out[8];
float singles[4] = {1, 2.5f, -3, 65504};

int main(void) {
    int64x2x2_t two = vld2q_s64(in);
    int64x2x3_t three = vld3q_s64(in);
    if (two.val[0][1] != 12 || two.val[1][0] != 11 || three.val[1][1] != 14 || three.val[2][0] != 12) return 1;
    vst4q_s64(out, vld4q_s64(in));
    vst2q_s64(out, (int64x2x2_t){{two.val[1], two.val[0]}});
    if (out[0] != 11 || out[1] != 10 || out[2] != 13 || out[5] != 15 || out[7] != 17) return 2;
    float16x8_t halves = vcvt_high_f16_f32(vdup_n_f16(7), vld1q_f32(singles));
    return halves[3] != 7 || halves[5] != 2.5f || halves[7] != 65504;
}
