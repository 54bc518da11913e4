; Distances, saturation and sums across lanes, which C has no operators for.
; run: -S -O0 %neon-fp16

define arm_aapcs_vfpcc <8 x i16> @distance_long(<8 x i16> %sum, <8 x i8> %a, <8 x i8> %b) {
  %distance = call <8 x i8> @"halfcc.uabd$v8i8.v8i8.v8i8"(<8 x i8> %a, <8 x i8> %b)
  %wide = zext <8 x i8> %distance to <8 x i16>
  %result = add <8 x i16> %sum, %wide
  ret <8 x i16> %result
}
; expect: distance_long
; | vabal.u8 q0, d2, d3
; | bx lr

define arm_aapcs_vfpcc <4 x i16> @round_and_saturate(<4 x i32> %a) {
  %shifted = call <4 x i32> @"halfcc.srshr$v4i32.v4i32.v4i32"(<4 x i32> %a, <4 x i32> splat (i32 15))
  %result = call <4 x i16> @"halfcc.sqxtn$v4i16.v4i32"(<4 x i32> %shifted)
  ret <4 x i16> %result
}
; expect: round_and_saturate
; | vqrshrn.s32 d0, q0, #15
; | bx lr

define arm_aapcs_vfpcc <4 x i32> @sum_of_halfwords(<4 x i32> %sum, <8 x i16> %a) {
  %wide = sext <8 x i16> %a to <8 x i32>
  %result = call <4 x i32> @"halfcc.add.across$v4i32.v4i32.v8i32"(<4 x i32> %sum, <8 x i32> %wide)
  ret <4 x i32> %result
}
; expect: sum_of_halfwords
; | vpadal.s16 q0, q1
; | bx lr

declare <8 x i8> @"halfcc.uabd$v8i8.v8i8.v8i8"(<8 x i8>, <8 x i8>)
declare <4 x i32> @"halfcc.srshr$v4i32.v4i32.v4i32"(<4 x i32>, <4 x i32>)
declare <4 x i16> @"halfcc.sqxtn$v4i16.v4i32"(<4 x i32>)
declare <4 x i32> @"halfcc.add.across$v4i32.v4i32.v8i32"(<4 x i32>, <8 x i32>)
