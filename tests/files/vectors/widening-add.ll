; An extension goes in doubling steps, and the last one folds into the sum.
; run: -S -O{0,2} %neon

define arm_aapcs_vfpcc <4 x i32> @add_u8_to_32(ptr %in, <4 x i32> %x) {
  %narrow = load <4 x i8>, ptr %in, align 4
  %wide = zext <4 x i8> %narrow to <4 x i32>
  %sum = add <4 x i32> %wide, %x
  ret <4 x i32> %sum
}
; check: add_u8_to_32:
; check: vld1.32
; next: vmovl.u8
; next: vaddw.u16
; next: bx lr

define arm_aapcs_vfpcc <2 x i64> @add_u8_to_64(ptr %in, <2 x i64> %x) {
  %narrow = load <2 x i8>, ptr %in, align 2
  %wide = zext <2 x i8> %narrow to <2 x i64>
  %sum = add <2 x i64> %wide, %x
  ret <2 x i64> %sum
}
; check: add_u8_to_64:
; check: vld1.16
; next: vmovl.u8
; next: vmovl.u16
; next: vaddw.u32
; next: bx lr

define arm_aapcs_vfpcc <2 x i64> @add_u16_to_64(ptr %in, <2 x i64> %x) {
  %narrow = load <2 x i16>, ptr %in, align 4
  %wide = zext <2 x i16> %narrow to <2 x i64>
  %sum = add <2 x i64> %wide, %x
  ret <2 x i64> %sum
}
; check: add_u16_to_64:
; check: vld1.32
; next: vmovl.u16
; next: vaddw.u32
; next: bx lr

define arm_aapcs_vfpcc <4 x i32> @add_s8_to_32(ptr %in, <4 x i32> %x) {
  %narrow = load <4 x i8>, ptr %in, align 4
  %wide = sext <4 x i8> %narrow to <4 x i32>
  %sum = add <4 x i32> %wide, %x
  ret <4 x i32> %sum
}
; check: add_s8_to_32:
; check: vld1.32
; next: vmovl.s8
; next: vaddw.s16
; next: bx lr

define arm_aapcs_vfpcc <2 x i64> @add_s8_to_64(ptr %in, <2 x i64> %x) {
  %narrow = load <2 x i8>, ptr %in, align 2
  %wide = sext <2 x i8> %narrow to <2 x i64>
  %sum = add <2 x i64> %wide, %x
  ret <2 x i64> %sum
}
; check: add_s8_to_64:
; check: vld1.16
; next: vmovl.s8
; next: vmovl.s16
; next: vaddw.s32
; next: bx lr

define arm_aapcs_vfpcc <2 x i64> @add_s16_to_64(ptr %in, <2 x i64> %x) {
  %narrow = load <2 x i16>, ptr %in, align 4
  %wide = sext <2 x i16> %narrow to <2 x i64>
  %sum = add <2 x i64> %wide, %x
  ret <2 x i64> %sum
}
; check: add_s16_to_64:
; check: vld1.32
; next: vmovl.s16
; next: vaddw.s32
; next: bx lr
