source_filename = "routines.c"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7a-unknown-linux-gnueabi"

define internal arm_aapcscc i32 @magnitude(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = and i32 %v0, 32767
  ret i32 %v1
}

define internal arm_aapcscc i32 @exponent(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = lshr i32 %v0, 10
  %v2 = and i32 %v1, 31
  ret i32 %v2
}

define internal arm_aapcscc i32 @fraction(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = and i32 %v0, 1023
  ret i32 %v1
}

define internal arm_aapcscc i32 @is_nan(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v2 = icmp ugt i32 %v1, 31744
  %v3 = zext i1 %v2 to i32
  ret i32 %v3
}

define internal arm_aapcscc i32 @is_normal(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = add i32 %v0, 1024
  %v2 = and i32 %v1, 30720
  %v3 = icmp ne i32 %v2, 0
  %v4 = zext i1 %v3 to i32
  ret i32 %v4
}

define internal arm_aapcscc i32 @scale(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v2 = icmp ne i32 %v1, 0
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = call arm_aapcscc i32 @exponent(i32 %v0)
  br label %b3
b2:
  br label %b3
b3:
  %v4 = phi i32 [ %v3, %b1 ], [ 1, %b2 ]
  ret i32 %v4
}

define internal arm_aapcscc i32 @significand(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v2 = icmp ne i32 %v1, 0
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v4 = or i32 %v3, 1024
  br label %b3
b2:
  %v5 = call arm_aapcscc i32 @fraction(i32 %v0)
  br label %b3
b3:
  %v6 = phi i32 [ %v4, %b1 ], [ %v5, %b2 ]
  ret i32 %v6
}

define internal arm_aapcscc i32 @round_to_half(i32 %v0, i32 %v1, i32 %v2) alwaysinline inlinehint #0 {
b0:
  %v3 = call i32 @llvm.ctlz.i32(i32 %v2, i1 false)
  %v4 = shl i32 %v2, %v3
  %v5 = sub nsw i32 20, %v3
  %v6 = add nsw i32 %v1, %v5
  %v7 = icmp uge i32 %v6, 30
  br i1 %v7, label %b1, label %b6, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v8 = icmp sgt i32 %v6, 0
  br i1 %v8, label %b2, label %b3
b2:
  %v9 = or i32 %v0, 31744
  ret i32 %v9
b3:
  %v10 = icmp slt i32 %v6, -11
  br i1 %v10, label %b4, label %b5
b4:
  ret i32 %v0
b5:
  %v11 = sub nsw i32 0, %v6
  %v12 = lshr i32 %v4, %v11
  %v13 = add nsw i32 32, %v6
  %v14 = shl i32 %v4, %v13
  %v15 = icmp ne i32 %v14, 0
  %v16 = zext i1 %v15 to i32
  %v17 = or i32 %v12, %v16
  br label %b6
b6:
  %v18 = phi i32 [ %v6, %b0 ], [ 0, %b5 ]
  %v19 = phi i32 [ %v4, %b0 ], [ %v17, %b5 ]
  %v20 = shl i32 %v18, 10
  %v21 = add i32 %v0, %v20
  %v22 = lshr i32 %v19, 21
  %v23 = add i32 %v21, %v22
  %v24 = shl i32 %v19, 11
  %v25 = and i32 %v23, 1
  %v26 = or i32 %v24, %v25
  %v27 = icmp ugt i32 %v26, -2147483648
  %v28 = zext i1 %v27 to i32
  %v29 = add i32 %v23, %v28
  ret i32 %v29
}

define dso_local arm_aapcscc i32 @half_add(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = shl i32 %v0, 17
  %v3 = shl i32 %v1, 17
  %v4 = icmp ult i32 %v2, %v3
  br i1 %v4, label %b1, label %b2
b1:
  br label %b2
b2:
  %v5 = phi i32 [ %v0, %b0 ], [ %v1, %b1 ]
  %v6 = phi i32 [ %v1, %b0 ], [ %v0, %b1 ]
  %v7 = call arm_aapcscc i32 @exponent(i32 %v5)
  %v8 = call arm_aapcscc i32 @exponent(i32 %v6)
  %v9 = call arm_aapcscc i32 @fraction(i32 %v5)
  %v10 = or i32 %v9, 1024
  %v11 = call arm_aapcscc i32 @fraction(i32 %v6)
  %v12 = or i32 %v11, 1024
  %v13 = icmp eq i32 %v7, 31
  br i1 %v13, label %b3, label %b8, !prof !{!"branch_weights", i32 1, i32 2000}
b3:
  %v14 = call arm_aapcscc i32 @is_nan(i32 %v5)
  %v15 = icmp ne i32 %v14, 0
  br i1 %v15, label %b5, label %b4
b4:
  %v16 = xor i32 %v5, %v6
  %v17 = and i32 %v16, 65535
  %v18 = icmp eq i32 %v17, 32768
  br i1 %v18, label %b5, label %b6
b5:
  %v19 = or i32 %v5, 512
  br label %b7
b6:
  br label %b7
b7:
  %v20 = phi i32 [ %v19, %b5 ], [ %v5, %b6 ]
  ret i32 %v20
b8:
  %v21 = icmp eq i32 %v8, 0
  br i1 %v21, label %b9, label %b15, !prof !{!"branch_weights", i32 1, i32 2000}
b9:
  %v22 = call arm_aapcscc i32 @fraction(i32 %v6)
  %v23 = icmp eq i32 %v22, 0
  br i1 %v23, label %b10, label %b14
b10:
  %v24 = call arm_aapcscc i32 @magnitude(i32 %v5)
  %v25 = icmp ne i32 %v24, 0
  br i1 %v25, label %b11, label %b12
b11:
  br label %b13
b12:
  %v26 = and i32 %v5, %v6
  br label %b13
b13:
  %v27 = phi i32 [ %v5, %b11 ], [ %v26, %b12 ]
  ret i32 %v27
b14:
  %v28 = call arm_aapcscc i32 @significand(i32 %v5)
  %v29 = call arm_aapcscc i32 @fraction(i32 %v6)
  %v30 = call arm_aapcscc i32 @scale(i32 %v5)
  br label %b15
b15:
  %v31 = phi i32 [ %v7, %b8 ], [ %v30, %b14 ]
  %v32 = phi i32 [ %v8, %b8 ], [ 1, %b14 ]
  %v33 = phi i32 [ %v10, %b8 ], [ %v28, %b14 ]
  %v34 = phi i32 [ %v12, %b8 ], [ %v29, %b14 ]
  %v35 = sub i32 %v31, %v32
  %v36 = icmp ugt i32 %v35, 12
  br i1 %v36, label %b16, label %b17, !prof !{!"branch_weights", i32 1, i32 2000}
b16:
  ret i32 %v5
b17:
  %v37 = sub i32 %v31, %v32
  %v38 = shl i32 %v33, %v37
  %v39 = xor i32 %v5, %v6
  %v40 = and i32 %v39, 32768
  %v41 = icmp ne i32 %v40, 0
  br i1 %v41, label %b18, label %b19
b18:
  %v42 = sub i32 %v38, %v34
  br label %b20
b19:
  %v43 = add i32 %v38, %v34
  br label %b20
b20:
  %v44 = phi i32 [ %v42, %b18 ], [ %v43, %b19 ]
  %v45 = icmp eq i32 %v44, 0
  br i1 %v45, label %b21, label %b22, !prof !{!"branch_weights", i32 1, i32 2000}
b21:
  ret i32 0
b22:
  %v46 = and i32 %v5, 32768
  %v47 = call arm_aapcscc i32 @round_to_half(i32 %v46, i32 %v32, i32 %v44)
  ret i32 %v47
}

define internal arm_aapcscc i32 @special_product(i32 %v0, i32 %v1) alwaysinline inlinehint #0 {
b0:
  %v2 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v3 = icmp ne i32 %v2, 0
  br i1 %v3, label %b1, label %b2
b1:
  %v4 = or i32 %v0, 512
  ret i32 %v4
b2:
  %v5 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v6 = icmp ne i32 %v5, 0
  br i1 %v6, label %b3, label %b4
b3:
  %v7 = or i32 %v1, 512
  ret i32 %v7
b4:
  %v8 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b5, label %b7
b5:
  %v10 = call arm_aapcscc i32 @magnitude(i32 %v1)
  %v11 = icmp ne i32 %v10, 0
  br i1 %v11, label %b6, label %b7
b6:
  %v12 = xor i32 %v0, %v1
  %v13 = and i32 %v12, 32768
  %v14 = or i32 %v13, 31744
  br label %b8
b7:
  br label %b8
b8:
  %v15 = phi i32 [ %v14, %b6 ], [ 32256, %b7 ]
  ret i32 %v15
}

define dso_local arm_aapcscc i32 @half_multiply(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = xor i32 %v0, %v1
  %v3 = and i32 %v2, 32768
  %v4 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v5 = call arm_aapcscc i32 @exponent(i32 %v1)
  %v6 = add i32 %v4, %v5
  %v7 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v8 = or i32 %v7, 1024
  %v9 = call arm_aapcscc i32 @fraction(i32 %v1)
  %v10 = or i32 %v9, 1024
  %v11 = mul i32 %v8, %v10
  %v12 = call arm_aapcscc i32 @is_normal(i32 %v0)
  %v13 = icmp ne i32 %v12, 0
  br i1 %v13, label %b1, label %b2, !prof !{!"branch_weights", i32 2000, i32 1}
b1:
  %v14 = call arm_aapcscc i32 @is_normal(i32 %v1)
  %v15 = icmp ne i32 %v14, 0
  br i1 %v15, label %b8, label %b2, !prof !{!"branch_weights", i32 2000, i32 1}
b2:
  %v16 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v17 = icmp eq i32 %v16, 31
  br i1 %v17, label %b4, label %b3
b3:
  %v18 = call arm_aapcscc i32 @exponent(i32 %v1)
  %v19 = icmp eq i32 %v18, 31
  br i1 %v19, label %b4, label %b5
b4:
  %v20 = call arm_aapcscc i32 @special_product(i32 %v0, i32 %v1)
  ret i32 %v20
b5:
  %v21 = call arm_aapcscc i32 @scale(i32 %v0)
  %v22 = call arm_aapcscc i32 @scale(i32 %v1)
  %v23 = add i32 %v21, %v22
  %v24 = call arm_aapcscc i32 @significand(i32 %v0)
  %v25 = call arm_aapcscc i32 @significand(i32 %v1)
  %v26 = mul i32 %v24, %v25
  %v27 = icmp eq i32 %v26, 0
  br i1 %v27, label %b6, label %b7
b6:
  ret i32 %v3
b7:
  br label %b8
b8:
  %v28 = phi i32 [ %v6, %b1 ], [ %v23, %b7 ]
  %v29 = phi i32 [ %v11, %b1 ], [ %v26, %b7 ]
  %v30 = sub i32 %v28, 25
  %v31 = call arm_aapcscc i32 @round_to_half(i32 %v3, i32 %v30, i32 %v29)
  ret i32 %v31
}

define dso_local arm_aapcscc i32 @half_divide(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = xor i32 %v0, %v1
  %v3 = and i32 %v2, 32768
  %v4 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v5 = or i32 %v4, 1024
  %v6 = call arm_aapcscc i32 @fraction(i32 %v1)
  %v7 = or i32 %v6, 1024
  %v8 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v9 = call arm_aapcscc i32 @exponent(i32 %v1)
  %v10 = sub i32 %v8, %v9
  %v11 = call arm_aapcscc i32 @is_normal(i32 %v0)
  %v12 = icmp ne i32 %v11, 0
  br i1 %v12, label %b1, label %b2, !prof !{!"branch_weights", i32 2000, i32 1}
b1:
  %v13 = call arm_aapcscc i32 @is_normal(i32 %v1)
  %v14 = icmp ne i32 %v13, 0
  br i1 %v14, label %b18, label %b2, !prof !{!"branch_weights", i32 2000, i32 1}
b2:
  %v15 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v16 = icmp ne i32 %v15, 0
  br i1 %v16, label %b3, label %b4
b3:
  %v17 = or i32 %v0, 512
  ret i32 %v17
b4:
  %v18 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v19 = icmp ne i32 %v18, 0
  br i1 %v19, label %b5, label %b6
b5:
  %v20 = or i32 %v1, 512
  ret i32 %v20
b6:
  %v21 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v22 = icmp eq i32 %v21, 31744
  br i1 %v22, label %b8, label %b7
b7:
  %v23 = call arm_aapcscc i32 @magnitude(i32 %v1)
  %v24 = icmp eq i32 %v23, 0
  br label %b8
b8:
  %v25 = phi i1 [ true, %b6 ], [ %v24, %b7 ]
  %v26 = zext i1 %v25 to i32
  %v27 = call arm_aapcscc i32 @magnitude(i32 %v1)
  %v28 = icmp eq i32 %v27, 31744
  br i1 %v28, label %b10, label %b9
b9:
  %v29 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v30 = icmp eq i32 %v29, 0
  br label %b10
b10:
  %v31 = phi i1 [ true, %b8 ], [ %v30, %b9 ]
  %v32 = zext i1 %v31 to i32
  %v33 = icmp ne i32 %v26, 0
  br i1 %v33, label %b11, label %b15
b11:
  %v34 = icmp ne i32 %v32, 0
  br i1 %v34, label %b12, label %b13
b12:
  br label %b14
b13:
  %v35 = or i32 %v3, 31744
  br label %b14
b14:
  %v36 = phi i32 [ 32256, %b12 ], [ %v35, %b13 ]
  ret i32 %v36
b15:
  %v37 = icmp ne i32 %v32, 0
  br i1 %v37, label %b16, label %b17
b16:
  ret i32 %v3
b17:
  %v38 = call arm_aapcscc i32 @significand(i32 %v0)
  %v39 = call i32 @llvm.ctlz.i32(i32 %v38, i1 false)
  %v40 = sub nsw i32 %v39, 21
  %v41 = call arm_aapcscc i32 @significand(i32 %v0)
  %v42 = shl i32 %v41, %v40
  %v43 = call arm_aapcscc i32 @significand(i32 %v1)
  %v44 = call arm_aapcscc i32 @scale(i32 %v0)
  %v45 = sub i32 %v44, %v40
  %v46 = call arm_aapcscc i32 @scale(i32 %v1)
  %v47 = sub i32 %v45, %v46
  br label %b18
b18:
  %v48 = phi i32 [ %v5, %b1 ], [ %v42, %b17 ]
  %v49 = phi i32 [ %v7, %b1 ], [ %v43, %b17 ]
  %v50 = phi i32 [ %v10, %b1 ], [ %v47, %b17 ]
  %v51 = shl i32 %v48, 13
  %v52 = udiv i32 %v51, %v49
  %v53 = add nsw i32 %v50, 12
  %v54 = mul i32 %v52, %v49
  %v55 = shl i32 %v48, 13
  %v56 = icmp ne i32 %v54, %v55
  %v57 = zext i1 %v56 to i32
  %v58 = or i32 %v52, %v57
  %v59 = call arm_aapcscc i32 @round_to_half(i32 %v3, i32 %v53, i32 %v58)
  ret i32 %v59
}

define dso_local arm_aapcscc i32 @half_multiply_add(i32 %v0, i32 %v1, i32 %v2) #0 {
b0:
  %v3 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v4 = icmp eq i32 %v3, 31
  br i1 %v4, label %b2, label %b1, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v5 = call arm_aapcscc i32 @exponent(i32 %v1)
  %v6 = icmp eq i32 %v5, 31
  br i1 %v6, label %b2, label %b9, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v7 = call arm_aapcscc i32 @special_product(i32 %v0, i32 %v1)
  %v8 = call arm_aapcscc i32 @is_nan(i32 %v2)
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b3, label %b4
b3:
  %v10 = or i32 %v2, 512
  br label %b8
b4:
  %v11 = xor i32 %v7, %v2
  %v12 = and i32 %v11, 65535
  %v13 = icmp eq i32 %v12, 32768
  br i1 %v13, label %b5, label %b6
b5:
  %v14 = or i32 %v7, 512
  br label %b7
b6:
  br label %b7
b7:
  %v15 = phi i32 [ %v14, %b5 ], [ %v7, %b6 ]
  br label %b8
b8:
  %v16 = phi i32 [ %v10, %b3 ], [ %v15, %b7 ]
  ret i32 %v16
b9:
  %v17 = call arm_aapcscc i32 @exponent(i32 %v2)
  %v18 = icmp eq i32 %v17, 31
  br i1 %v18, label %b10, label %b14, !prof !{!"branch_weights", i32 1, i32 2000}
b10:
  %v19 = call arm_aapcscc i32 @is_nan(i32 %v2)
  %v20 = icmp ne i32 %v19, 0
  br i1 %v20, label %b11, label %b12
b11:
  %v21 = or i32 %v2, 512
  br label %b13
b12:
  br label %b13
b13:
  %v22 = phi i32 [ %v21, %b11 ], [ %v2, %b12 ]
  ret i32 %v22
b14:
  %v23 = xor i32 %v0, %v1
  %v24 = and i32 %v23, 32768
  %v25 = call arm_aapcscc i32 @significand(i32 %v0)
  %v26 = call arm_aapcscc i32 @significand(i32 %v1)
  %v27 = mul i32 %v25, %v26
  %v28 = call arm_aapcscc i32 @scale(i32 %v0)
  %v29 = call arm_aapcscc i32 @scale(i32 %v1)
  %v30 = add i32 %v28, %v29
  %v31 = sub i32 %v30, 23
  %v32 = icmp sge i32 %v31, 0
  br i1 %v32, label %b15, label %b16
b15:
  %v33 = zext i32 %v27 to i64
  %v34 = sext i32 %v31 to i64
  %v35 = shl i64 %v33, %v34
  br label %b17
b16:
  %v36 = sub nsw i32 0, %v31
  %v37 = lshr i32 %v27, %v36
  %v38 = add nsw i32 32, %v31
  %v39 = shl i32 %v27, %v38
  %v40 = icmp ne i32 %v39, 0
  %v41 = zext i1 %v40 to i32
  %v42 = or i32 %v37, %v41
  %v43 = zext i32 %v42 to i64
  br label %b17
b17:
  %v44 = phi i64 [ %v35, %b15 ], [ %v43, %b16 ]
  %v45 = call arm_aapcscc i32 @significand(i32 %v2)
  %v46 = zext i32 %v45 to i64
  %v47 = call arm_aapcscc i32 @scale(i32 %v2)
  %v48 = add i32 %v47, 2
  %v49 = zext i32 %v48 to i64
  %v50 = shl i64 %v46, %v49
  %v51 = and i32 %v2, 32768
  %v52 = icmp eq i32 %v24, %v51
  br i1 %v52, label %b18, label %b19
b18:
  %v53 = add i64 %v44, %v50
  br label %b25
b19:
  %v54 = icmp ugt i64 %v44, %v50
  br i1 %v54, label %b20, label %b21
b20:
  %v55 = sub i64 %v44, %v50
  br label %b25
b21:
  %v56 = icmp eq i64 %v44, %v50
  br i1 %v56, label %b22, label %b23
b22:
  br label %b24
b23:
  %v57 = and i32 %v2, 32768
  br label %b24
b24:
  %v58 = phi i32 [ 0, %b22 ], [ %v57, %b23 ]
  %v59 = sub i64 %v50, %v44
  br label %b25
b25:
  %v60 = phi i32 [ %v24, %b18 ], [ %v24, %b20 ], [ %v58, %b24 ]
  %v61 = phi i64 [ %v53, %b18 ], [ %v55, %b20 ], [ %v59, %b24 ]
  %v62 = lshr i64 %v61, 43
  %v63 = icmp ne i64 %v62, 0
  br i1 %v63, label %b26, label %b27
b26:
  %v64 = or i32 %v60, 31744
  ret i32 %v64
b27:
  %v65 = icmp eq i64 %v61, 0
  br i1 %v65, label %b28, label %b29
b28:
  ret i32 %v60
b29:
  %v66 = lshr i64 %v61, 32
  %v67 = icmp ne i64 %v66, 0
  %v68 = zext i1 %v67 to i32
  br i1 %v67, label %b30, label %b31
b30:
  br label %b32
b31:
  br label %b32
b32:
  %v69 = phi i32 [ 9, %b30 ], [ -2, %b31 ]
  %v70 = icmp ne i32 %v68, 0
  br i1 %v70, label %b33, label %b34
b33:
  %v71 = lshr i64 %v61, 11
  %v72 = trunc i64 %v71 to i32
  %v73 = trunc i64 %v61 to i32
  %v74 = shl i32 %v73, 21
  %v75 = icmp ne i32 %v74, 0
  %v76 = zext i1 %v75 to i32
  %v77 = or i32 %v72, %v76
  br label %b35
b34:
  %v78 = trunc i64 %v61 to i32
  br label %b35
b35:
  %v79 = phi i32 [ %v77, %b33 ], [ %v78, %b34 ]
  %v80 = call arm_aapcscc i32 @round_to_half(i32 %v60, i32 %v69, i32 %v79)
  ret i32 %v80
}

define dso_local arm_aapcscc i32 @half_square_root(i32 %v0) #0 {
b0:
  %v1 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v2 = icmp eq i32 %v1, 0
  br i1 %v2, label %b2, label %b1
b1:
  %v3 = and i32 %v0, 65535
  %v4 = icmp eq i32 %v3, 31744
  br i1 %v4, label %b2, label %b3
b2:
  ret i32 %v0
b3:
  %v5 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v6 = icmp ne i32 %v5, 0
  br i1 %v6, label %b4, label %b5
b4:
  %v7 = or i32 %v0, 512
  ret i32 %v7
b5:
  %v8 = and i32 %v0, 32768
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b6, label %b7
b6:
  ret i32 32256
b7:
  %v10 = call arm_aapcscc i32 @significand(i32 %v0)
  %v11 = call i32 @llvm.ctlz.i32(i32 %v10, i1 false)
  %v12 = sub nsw i32 %v11, 7
  %v13 = call arm_aapcscc i32 @scale(i32 %v0)
  %v14 = add i32 %v13, 1
  %v15 = add i32 %v14, %v12
  %v16 = and i32 %v15, 1
  %v17 = add i32 %v12, %v16
  %v18 = call arm_aapcscc i32 @significand(i32 %v0)
  %v19 = shl i32 %v18, %v17
  br label %b8
b8:
  %v20 = phi i32 [ %v19, %b7 ], [ %v29, %b11 ]
  %v21 = phi i32 [ 0, %b7 ], [ %v30, %b11 ]
  %v22 = phi i32 [ 16777216, %b7 ], [ %v31, %b11 ]
  %v23 = icmp ne i32 %v22, 0
  br i1 %v23, label %b9, label %b12
b9:
  %v24 = add i32 %v21, %v22
  %v25 = lshr i32 %v21, 1
  %v26 = icmp uge i32 %v20, %v24
  br i1 %v26, label %b10, label %b11
b10:
  %v27 = sub i32 %v20, %v24
  %v28 = add i32 %v25, %v22
  br label %b11
b11:
  %v29 = phi i32 [ %v20, %b9 ], [ %v27, %b10 ]
  %v30 = phi i32 [ %v25, %b9 ], [ %v28, %b10 ]
  %v31 = lshr i32 %v22, 2
  br label %b8
b12:
  %v32 = call arm_aapcscc i32 @scale(i32 %v0)
  %v33 = add i32 %v32, 25
  %v34 = sub i32 %v33, %v17
  %v35 = udiv i32 %v34, 2
  %v36 = icmp ne i32 %v20, 0
  %v37 = zext i1 %v36 to i32
  %v38 = or i32 %v21, %v37
  %v39 = call arm_aapcscc i32 @round_to_half(i32 0, i32 %v35, i32 %v38)
  ret i32 %v39
}

define internal arm_aapcscc i32 @rank(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = and i32 %v0, 32768
  %v2 = icmp ne i32 %v1, 0
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v4 = sub nsw i32 0, %v3
  br label %b3
b2:
  %v5 = call arm_aapcscc i32 @magnitude(i32 %v0)
  br label %b3
b3:
  %v6 = phi i32 [ %v4, %b1 ], [ %v5, %b2 ]
  ret i32 %v6
}

define dso_local arm_aapcscc i32 @half_compare(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v3 = icmp ne i32 %v2, 0
  br i1 %v3, label %b2, label %b1, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v4 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v5 = icmp ne i32 %v4, 0
  br i1 %v5, label %b2, label %b3, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  ret i32 8
b3:
  %v6 = call arm_aapcscc i32 @rank(i32 %v0)
  %v7 = call arm_aapcscc i32 @rank(i32 %v1)
  %v8 = icmp slt i32 %v6, %v7
  br i1 %v8, label %b4, label %b5
b4:
  br label %b9
b5:
  %v9 = call arm_aapcscc i32 @rank(i32 %v0)
  %v10 = call arm_aapcscc i32 @rank(i32 %v1)
  %v11 = icmp sgt i32 %v9, %v10
  br i1 %v11, label %b6, label %b7
b6:
  br label %b8
b7:
  br label %b8
b8:
  %v12 = phi i32 [ 2, %b6 ], [ 1, %b7 ]
  br label %b9
b9:
  %v13 = phi i32 [ 4, %b4 ], [ %v12, %b8 ]
  ret i32 %v13
}

define internal arm_aapcscc i32 @choose(i32 %v0, i32 %v1, i32 %v2) alwaysinline inlinehint #0 {
b0:
  %v3 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v4 = icmp ne i32 %v3, 0
  br i1 %v4, label %b2, label %b1, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v5 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v6 = icmp ne i32 %v5, 0
  br i1 %v6, label %b2, label %b12, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v7 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v8 = icmp ne i32 %v7, 0
  br i1 %v8, label %b3, label %b5
b3:
  %v9 = and i32 %v0, 512
  %v10 = icmp ne i32 %v9, 0
  br i1 %v10, label %b5, label %b4
b4:
  %v11 = or i32 %v0, 512
  ret i32 %v11
b5:
  %v12 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v13 = icmp ne i32 %v12, 0
  br i1 %v13, label %b6, label %b8
b6:
  %v14 = and i32 %v1, 512
  %v15 = icmp ne i32 %v14, 0
  br i1 %v15, label %b8, label %b7
b7:
  %v16 = or i32 %v1, 512
  ret i32 %v16
b8:
  %v17 = call arm_aapcscc i32 @is_nan(i32 %v1)
  %v18 = icmp ne i32 %v17, 0
  br i1 %v18, label %b9, label %b10
b9:
  br label %b11
b10:
  br label %b11
b11:
  %v19 = phi i32 [ %v0, %b9 ], [ %v1, %b10 ]
  ret i32 %v19
b12:
  %v20 = and i32 %v0, %v1
  %v21 = and i32 %v20, 32768
  %v22 = icmp ne i32 %v21, 0
  br i1 %v22, label %b13, label %b14
b13:
  %v23 = trunc i32 %v0 to i16
  %v24 = sext i16 %v23 to i32
  %v25 = trunc i32 %v1 to i16
  %v26 = sext i16 %v25 to i32
  %v27 = icmp slt i32 %v24, %v26
  %v28 = zext i1 %v27 to i32
  br label %b15
b14:
  %v29 = trunc i32 %v0 to i16
  %v30 = sext i16 %v29 to i32
  %v31 = trunc i32 %v1 to i16
  %v32 = sext i16 %v31 to i32
  %v33 = icmp sgt i32 %v30, %v32
  %v34 = zext i1 %v33 to i32
  br label %b15
b15:
  %v35 = phi i32 [ %v28, %b13 ], [ %v34, %b14 ]
  %v36 = icmp eq i32 %v35, %v2
  br i1 %v36, label %b16, label %b17
b16:
  br label %b18
b17:
  br label %b18
b18:
  %v37 = phi i32 [ %v0, %b16 ], [ %v1, %b17 ]
  ret i32 %v37
}

define dso_local arm_aapcscc i32 @half_minimum(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = call arm_aapcscc i32 @choose(i32 %v0, i32 %v1, i32 0)
  ret i32 %v2
}

define dso_local arm_aapcscc i32 @half_maximum(i32 %v0, i32 %v1) #0 {
b0:
  %v2 = call arm_aapcscc i32 @choose(i32 %v0, i32 %v1, i32 1)
  ret i32 %v2
}

define internal arm_aapcscc i32 @below_units(i32 %v0) alwaysinline inlinehint #0 {
b0:
  %v1 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v2 = sub i32 %v1, 15
  %v3 = and i32 %v2, 31
  %v4 = ashr i32 1023, %v3
  ret i32 %v4
}

define internal arm_aapcscc i32 @to_integral(i32 %v0, i32 %v1, i32 %v2) alwaysinline inlinehint #0 {
b0:
  %v3 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v4 = icmp ult i32 %v3, 15
  br i1 %v4, label %b1, label %b5
b1:
  %v5 = and i32 %v0, 32768
  %v6 = icmp ne i32 %v1, 0
  br i1 %v6, label %b2, label %b3
b2:
  br label %b4
b3:
  br label %b4
b4:
  %v7 = phi i32 [ 15360, %b2 ], [ 0, %b3 ]
  %v8 = or i32 %v5, %v7
  ret i32 %v8
b5:
  %v9 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v10 = icmp uge i32 %v9, 25
  br i1 %v10, label %b6, label %b10
b6:
  %v11 = call arm_aapcscc i32 @is_nan(i32 %v0)
  %v12 = icmp ne i32 %v11, 0
  br i1 %v12, label %b7, label %b8
b7:
  %v13 = or i32 %v0, 512
  br label %b9
b8:
  br label %b9
b9:
  %v14 = phi i32 [ %v13, %b7 ], [ %v0, %b8 ]
  ret i32 %v14
b10:
  %v15 = add i32 %v0, %v2
  %v16 = call arm_aapcscc i32 @below_units(i32 %v0)
  %v17 = xor i32 %v16, -1
  %v18 = and i32 %v15, %v17
  ret i32 %v18
}

define internal arm_aapcscc i32 @directed(i32 %v0, i32 %v1) alwaysinline inlinehint #0 {
b0:
  %v2 = icmp ne i32 %v1, 0
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v4 = icmp ne i32 %v3, 0
  br label %b2
b2:
  %v5 = phi i1 [ false, %b0 ], [ %v4, %b1 ]
  %v6 = zext i1 %v5 to i32
  %v7 = icmp ne i32 %v1, 0
  br i1 %v7, label %b3, label %b4
b3:
  %v8 = call arm_aapcscc i32 @below_units(i32 %v0)
  br label %b5
b4:
  br label %b5
b5:
  %v9 = phi i32 [ %v8, %b3 ], [ 0, %b4 ]
  %v10 = call arm_aapcscc i32 @to_integral(i32 %v0, i32 %v6, i32 %v9)
  ret i32 %v10
}

define dso_local arm_aapcscc i32 @half_round_down(i32 %v0) #0 {
b0:
  %v1 = and i32 %v0, 32768
  %v2 = call arm_aapcscc i32 @directed(i32 %v0, i32 %v1)
  ret i32 %v2
}

define dso_local arm_aapcscc i32 @half_round_up(i32 %v0) #0 {
b0:
  %v1 = xor i32 %v0, -1
  %v2 = and i32 %v1, 32768
  %v3 = call arm_aapcscc i32 @directed(i32 %v0, i32 %v2)
  ret i32 %v3
}

define dso_local arm_aapcscc i32 @half_round_to_zero(i32 %v0) #0 {
b0:
  %v1 = call arm_aapcscc i32 @directed(i32 %v0, i32 0)
  ret i32 %v1
}

define dso_local arm_aapcscc i32 @half_round_ties_away(i32 %v0) #0 {
b0:
  %v1 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v2 = icmp uge i32 %v1, 14336
  %v3 = zext i1 %v2 to i32
  %v4 = call arm_aapcscc i32 @below_units(i32 %v0)
  %v5 = add i32 %v4, 1
  %v6 = lshr i32 %v5, 1
  %v7 = call arm_aapcscc i32 @to_integral(i32 %v0, i32 %v3, i32 %v6)
  ret i32 %v7
}

define dso_local arm_aapcscc i32 @half_round_ties_even(i32 %v0) #0 {
b0:
  %v1 = or i32 %v0, 1024
  %v2 = call arm_aapcscc i32 @below_units(i32 %v0)
  %v3 = add i32 %v2, 1
  %v4 = and i32 %v1, %v3
  %v5 = icmp ne i32 %v4, 0
  %v6 = zext i1 %v5 to i32
  %v7 = call arm_aapcscc i32 @magnitude(i32 %v0)
  %v8 = icmp ugt i32 %v7, 14336
  %v9 = zext i1 %v8 to i32
  %v10 = call arm_aapcscc i32 @below_units(i32 %v0)
  %v11 = lshr i32 %v10, 1
  %v12 = add i32 %v11, %v6
  %v13 = call arm_aapcscc i32 @to_integral(i32 %v0, i32 %v9, i32 %v12)
  ret i32 %v13
}

define dso_local arm_aapcscc i32 @half_to_float(i32 %v0) #0 {
b0:
  %v1 = shl i32 %v0, 16
  %v2 = ashr i32 %v1, 3
  %v3 = and i32 %v2, -1879048193
  %v4 = call arm_aapcscc i32 @is_normal(i32 %v0)
  %v5 = icmp ne i32 %v4, 0
  br i1 %v5, label %b9, label %b1, !prof !{!"branch_weights", i32 2000, i32 1}
b1:
  %v6 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v7 = icmp ne i32 %v6, 0
  br i1 %v7, label %b2, label %b6
b2:
  %v8 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b3, label %b4
b3:
  br label %b5
b4:
  br label %b5
b5:
  %v10 = phi i32 [ 2143289344, %b3 ], [ 2139095040, %b4 ]
  %v11 = or i32 %v3, %v10
  ret i32 %v11
b6:
  %v12 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v13 = icmp eq i32 %v12, 0
  br i1 %v13, label %b7, label %b8
b7:
  ret i32 %v3
b8:
  %v14 = shl i32 %v3, 1
  %v15 = call i32 @llvm.ctlz.i32(i32 %v14, i1 false)
  %v16 = sub nsw i32 %v15, 7
  %v17 = and i32 %v3, -2147483648
  %v18 = shl i32 %v3, %v16
  %v19 = add i32 %v17, %v18
  %v20 = shl i32 %v16, 23
  %v21 = sub i32 %v19, %v20
  br label %b9
b9:
  %v22 = phi i32 [ %v3, %b0 ], [ %v21, %b8 ]
  %v23 = add i32 %v22, 939524096
  ret i32 %v23
}

define dso_local arm_aapcscc i32 @half_from_float(i32 %v0) #0 {
b0:
  %v1 = lshr i32 %v0, 16
  %v2 = and i32 %v1, 32768
  %v3 = lshr i32 %v0, 23
  %v4 = and i32 %v3, 255
  %v5 = sub i32 %v4, 113
  %v6 = icmp uge i32 %v5, 30
  br i1 %v6, label %b1, label %b4, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v7 = shl i32 %v0, 1
  %v8 = icmp ugt i32 %v7, -16777216
  br i1 %v8, label %b2, label %b3
b2:
  %v9 = or i32 %v2, 32256
  %v10 = lshr i32 %v0, 13
  %v11 = call arm_aapcscc i32 @fraction(i32 %v10)
  %v12 = or i32 %v9, %v11
  ret i32 %v12
b3:
  %v13 = sub i32 %v4, 125
  %v14 = and i32 %v0, 8388607
  %v15 = or i32 %v14, 8388608
  %v16 = call arm_aapcscc i32 @round_to_half(i32 %v2, i32 %v13, i32 %v15)
  ret i32 %v16
b4:
  %v17 = sub i32 %v0, 939524096
  %v18 = add i32 %v17, 4095
  %v19 = lshr i32 %v0, 13
  %v20 = and i32 %v19, 1
  %v21 = add i32 %v18, %v20
  %v22 = lshr i32 %v21, 13
  %v23 = or i32 %v22, %v2
  ret i32 %v23
}

define dso_local arm_aapcscc i32 @half_from_double(i64 %v0) #0 {
b0:
  %v1 = trunc i64 %v0 to i32
  %v2 = lshr i64 %v0, 32
  %v3 = trunc i64 %v2 to i32
  %v4 = lshr i32 %v3, 16
  %v5 = and i32 %v4, 32768
  %v6 = lshr i32 %v3, 20
  %v7 = and i32 %v6, 2047
  %v8 = and i32 %v3, 1048575
  %v9 = icmp ne i32 %v1, 0
  %v10 = zext i1 %v9 to i32
  %v11 = or i32 %v8, %v10
  %v12 = icmp eq i32 %v7, 2047
  br i1 %v12, label %b1, label %b3
b1:
  %v13 = icmp ne i32 %v11, 0
  br i1 %v13, label %b2, label %b3, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v14 = or i32 %v5, 32256
  %v15 = lshr i32 %v11, 10
  %v16 = or i32 %v14, %v15
  ret i32 %v16
b3:
  %v17 = sub i32 %v7, 1018
  %v18 = or i32 %v11, 1048576
  %v19 = call arm_aapcscc i32 @round_to_half(i32 %v5, i32 %v17, i32 %v18)
  ret i32 %v19
}

define dso_local arm_aapcscc i32 @half_to_integer(i32 %v0) #0 {
b0:
  %v1 = call arm_aapcscc i32 @fraction(i32 %v0)
  %v2 = or i32 %v1, 1024
  %v3 = shl i32 %v2, 6
  %v4 = call arm_aapcscc i32 @exponent(i32 %v0)
  %v5 = sub i32 31, %v4
  %v6 = lshr i32 %v3, %v5
  %v7 = and i32 %v0, 32768
  %v8 = icmp ne i32 %v7, 0
  br i1 %v8, label %b1, label %b2
b1:
  %v9 = sub nsw i32 0, %v6
  br label %b3
b2:
  br label %b3
b3:
  %v10 = phi i32 [ %v9, %b1 ], [ %v6, %b2 ]
  ret i32 %v10
}

define dso_local arm_aapcscc i32 @half_from_signed(i32 %v0) #0 {
b0:
  %v1 = icmp ne i32 %v0, 0
  br i1 %v1, label %b1, label %b5
b1:
  %v2 = ashr i32 %v0, 16
  %v3 = and i32 %v2, 32768
  %v4 = icmp slt i32 %v0, 0
  br i1 %v4, label %b2, label %b3
b2:
  %v5 = sub i32 0, %v0
  br label %b4
b3:
  br label %b4
b4:
  %v6 = phi i32 [ %v5, %b2 ], [ %v0, %b3 ]
  %v7 = call arm_aapcscc i32 @round_to_half(i32 %v3, i32 25, i32 %v6)
  br label %b6
b5:
  br label %b6
b6:
  %v8 = phi i32 [ %v7, %b4 ], [ 0, %b5 ]
  ret i32 %v8
}

define dso_local arm_aapcscc i32 @half_from_unsigned(i32 %v0) #0 {
b0:
  %v1 = icmp ne i32 %v0, 0
  br i1 %v1, label %b1, label %b2
b1:
  %v2 = call arm_aapcscc i32 @round_to_half(i32 0, i32 25, i32 %v0)
  br label %b3
b2:
  br label %b3
b3:
  %v3 = phi i32 [ %v2, %b1 ], [ 0, %b2 ]
  ret i32 %v3
}

define dso_local arm_aapcscc i64 @double_add(i64 %v0, i64 %v1) #0 {
b0:
  %v72 = alloca [8 x i8], align 8
  %v73 = alloca [8 x i8], align 8
  %v74 = alloca [8 x i8], align 8
  %v2 = lshr i64 %v0, 32
  %v3 = trunc i64 %v2 to i32
  %v4 = lshr i64 %v1, 32
  %v5 = trunc i64 %v4 to i32
  %v6 = sub i32 %v3, %v5
  %v7 = add i32 %v6, 33554432
  %v8 = and i32 %v7, 2080374784
  %v9 = icmp ne i32 %v8, 0
  br i1 %v9, label %b1, label %b18, !prof !{!"branch_weights", i32 1, i32 2000}
b1:
  %v10 = shl i64 %v0, 1
  %v11 = shl i64 %v1, 1
  %v12 = icmp ult i64 %v10, %v11
  br i1 %v12, label %b2, label %b3
b2:
  br label %b4
b3:
  br label %b4
b4:
  %v13 = phi i64 [ %v1, %b2 ], [ %v0, %b3 ]
  %v14 = xor i64 %v0, %v1
  %v15 = xor i64 %v14, %v13
  %v16 = lshr i64 %v13, 52
  %v17 = and i64 %v16, 2047
  %v18 = trunc i64 %v17 to i32
  %v19 = lshr i64 %v15, 52
  %v20 = and i64 %v19, 2047
  %v21 = trunc i64 %v20 to i32
  %v22 = xor i64 %v0, %v1
  %v23 = lshr i64 %v22, 63
  %v24 = icmp ne i64 %v23, 0
  br i1 %v24, label %b5, label %b17
b5:
  %v25 = icmp ne i32 %v21, 0
  br i1 %v25, label %b6, label %b7
b6:
  br label %b8
b7:
  br label %b8
b8:
  %v26 = phi i32 [ %v21, %b6 ], [ 1, %b7 ]
  %v27 = sub i32 %v18, %v26
  %v28 = icmp eq i32 %v27, 33
  br i1 %v28, label %b9, label %b17
b9:
  %v29 = icmp ne i32 %v18, 2047
  br i1 %v29, label %b10, label %b17
b10:
  %v30 = urem i64 %v13, 4503599627370496
  %v31 = icmp ult i64 %v30, 1048576
  br i1 %v31, label %b11, label %b17
b11:
  %v32 = urem i64 %v15, 4503599627370496
  %v33 = icmp ne i32 %v21, 0
  br i1 %v33, label %b12, label %b13
b12:
  br label %b14
b13:
  br label %b14
b14:
  %v34 = phi i64 [ 4503599627370496, %b12 ], [ 0, %b13 ]
  %v35 = or i64 %v32, %v34
  %v36 = shl i64 %v13, 44
  %v37 = lshr i64 %v36, 11
  %v38 = sub i64 %v35, %v37
  %v39 = icmp sgt i64 %v38, 0
  br i1 %v39, label %b15, label %b16
b15:
  %v40 = urem i64 %v13, 4503599627370496
  %v41 = sub i64 %v13, %v40
  %v42 = add nsw i64 %v38, 2147483647
  %v43 = ashr i64 %v38, 32
  %v44 = and i64 %v43, 1
  %v45 = add nsw i64 %v42, %v44
  %v46 = ashr i64 %v45, 32
  %v47 = sub i64 %v41, %v46
  ret i64 %v47
b16:
  br label %b17
b17:
  br label %b18
b18:
  store i64 %v0, ptr %v72, align 8
  %v49 = load double, ptr %v72, align 8
  store i64 %v1, ptr %v73, align 8
  %v51 = load double, ptr %v73, align 8
  %v52 = fadd double %v49, %v51
  store double %v52, ptr %v74, align 8
  %v54 = load i64, ptr %v74, align 8
  ret i64 %v54
}

declare i32 @llvm.ctlz.i32(i32, i1)

attributes #0 = { nounwind "target-features"="-vfp2sp,-fp64,-d32,-neon,-aes,+dsp,-crc,+soft-float,+thumb-mode" }
