; MVE's instructions take a core register in place of a splat, if all the splat's users can.
; run: -S -O0 %mve %mve-int

; One user takes the scalar.
define void @one_user(ptr %start, i32 %scalar, ptr %end) {
entry:
  %first = insertelement <4 x i32> poison, i32 %scalar, i32 0
  %x = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load <4 x i32>, ptr %p, align 8
  %r = mul <4 x i32> %v, %x
  store <4 x i32> %r, ptr %p, align 8
  %next = getelementptr i8, ptr %p, i32 16
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; check: one_user:
; not: vdup
; check: vmul.i32 q..., q..., r
; not: vdup
; check: .size one_user

; So do several.
define void @several_users(ptr %start, i32 %scalar, ptr %end) {
entry:
  %first = insertelement <4 x i32> poison, i32 %scalar, i32 0
  %x = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load <4 x i32>, ptr %p, align 8
  %a = add <4 x i32> %x, %v
  %b = xor <4 x i32> %a, %v
  %r = mul <4 x i32> %b, %x
  store <4 x i32> %r, ptr %p, align 8
  %next = getelementptr i8, ptr %p, i32 16
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; check: several_users:
; not: vdup
; check: vadd.i32 q..., q..., r
; check: vmul.i32 q..., q..., r
; not: vdup
; check: .size several_users

; A product and a sum are one instruction.
define void @accumulate(ptr %start, i32 %scalar, ptr %end) {
entry:
  %first = insertelement <4 x i32> poison, i32 %scalar, i32 0
  %x = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load <4 x i32>, ptr %p, align 8
  %a = lshr <4 x i32> %v, splat (i32 1)
  %b = mul <4 x i32> %v, %x
  %r = add <4 x i32> %a, %b
  store <4 x i32> %r, ptr %p, align 8
  %next = getelementptr i8, ptr %p, i32 16
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; check: accumulate:
; not: vdup
; check: vmla.s32 q..., q..., r
; not: vdup
; check: .size accumulate

; Subtraction takes it as its second operand.
define void @minus_scalar(ptr %start, i32 %scalar, ptr %end) {
entry:
  %first = insertelement <4 x i32> poison, i32 %scalar, i32 0
  %x = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load <4 x i32>, ptr %p, align 8
  %r = sub <4 x i32> %v, %x
  store <4 x i32> %r, ptr %p, align 8
  %next = getelementptr i8, ptr %p, i32 16
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; check: minus_scalar:
; not: vdup
; check: vsub.i32 q..., q..., r
; not: vdup
; check: .size minus_scalar

; It cannot be the first, so one `vdup` stays before the loop and the product uses that too.
define void @scalar_minus(ptr %start, i32 %scalar, ptr %end) {
entry:
  %first = insertelement <4 x i32> poison, i32 %scalar, i32 0
  %x = shufflevector <4 x i32> %first, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %v = load <4 x i32>, ptr %p, align 8
  %a = sub <4 x i32> %x, %v
  %r = mul <4 x i32> %a, %x
  store <4 x i32> %r, ptr %p, align 8
  %next = getelementptr i8, ptr %p, i32 16
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
; check: scalar_minus:
; check: vdup.32
; check: vldrw.u32
; next: vsub.i32 q..., q..., q
; next: vmul.i32 q..., q..., q
; not: vdup
; check: .size scalar_minus
