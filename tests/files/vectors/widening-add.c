// An extension goes in doubling steps, and the last one folds into the sum.
// run: -S -O2 %neon %neon-a32 %neon-fp16
#include <stdint.h>
#define ADD(name, lanes, from, to)                                             \
    typedef from name##_in __attribute__((vector_size(lanes * sizeof(from)))); \
    typedef to name##_out __attribute__((vector_size(lanes * sizeof(to))));    \
    name##_out name(const name##_in *in, name##_out x) { return __builtin_convertvector(*in, name##_out) + x; }

ADD(add_u8_to_32, 4, uint8_t, uint32_t)
// check: add_u8_to_32:
// check: vld1.32
// next: vmovl.u8
// next: vaddw.u16
// next: bx lr

ADD(add_u8_to_64, 2, uint8_t, uint64_t)
// check: add_u8_to_64:
// check: vld1.16
// next: vmovl.u8
// next: vmovl.u16
// next: vaddw.u32
// next: bx lr

ADD(add_u16_to_64, 2, uint16_t, uint64_t)
// check: add_u16_to_64:
// check: vld1.32
// next: vmovl.u16
// next: vaddw.u32
// next: bx lr

ADD(add_s8_to_32, 4, int8_t, int32_t)
// check: add_s8_to_32:
// check: vld1.32
// next: vmovl.s8
// next: vaddw.s16
// next: bx lr

ADD(add_s8_to_64, 2, int8_t, int64_t)
// check: add_s8_to_64:
// check: vld1.16
// next: vmovl.s8
// next: vmovl.s16
// next: vaddw.s32
// next: bx lr

ADD(add_s16_to_64, 2, int16_t, int64_t)
// check: add_s16_to_64:
// check: vld1.32
// next: vmovl.s16
// next: vaddw.s32
// next: bx lr
