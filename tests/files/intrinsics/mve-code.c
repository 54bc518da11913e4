// The optimiser sees through intrinsics.
// run: -S -O2 %mve
#include <arm_mve.h>

int folded(void) { return vgetq_lane(vaddq(vdupq_n_s32(40), 2), 1); }
// expect: folded
// | movs r0, #42
// | bx lr

int16x8_t scalar_operand(int16x8_t a, int16_t b) { return vmulq(a, vdupq_n_s16(b)); }
// expect: scalar_operand
// | vmul.i16 q0, q0, r0
// | bx lr

void power(const float16_t *in, float16_t *out, int count) {
    for (; count > 0; count -= 8, in += 16, out += 8) {
        mve_pred16_t tail = vctp16q(count);
        float16x8x2_t pair = vld2q(in);
        vst1q_p(out, vfmaq(vmulq(pair.val[0], pair.val[0]), pair.val[1], pair.val[1]), tail);
    }
}
// check: power:
// not: [sp
// check: dlstp.16
// check: vld20.16
// next: vld21.16
// next: vmul.f16
// next: vfma.f16
// next: vstrh.16
// next: letp
