; Text that release 0.1.0 printed. It must read, and run, in every later release: never regenerate it.
; execute: %neon-fp16 -O{0,2}
source_filename = "stored.c"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.2a-unknown-linux-gnueabihf"

@count = internal global [4 x i8] c"%\00\00\00", align 4
@seven = internal global [4 x i8] c"\07\00\00\00", align 4
@eight = internal global [4 x i8] c"\08\00\00\00", align 4
@width = internal global [4 x i8] c"\03\00\00\00", align 4
@tiny = internal global [4 x i8] c"\00\02\00\00", align 4

define internal arm_aapcs_vfpcc "half-slot" float @largest(ptr %v0, i32 %v1) noinline #0 {
b0:
  %v2 = icmp sgt i32 %v1, 0
  br i1 %v2, label %b1, label %b16
b1:
  %v3 = icmp slt i32 %v1, 8
  br i1 %v3, label %b13, label %b2, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v4 = add i32 %v1, -32
  %v5 = icmp slt i32 %v4, 0
  br i1 %v5, label %b6, label %b3
b3:
  br label %b4
b4:
  %v6 = phi i32 [ %v4, %b3 ], [ %v17, %b4 ]
  %v7 = phi ptr [ %v0, %b3 ], [ %v14, %b4 ]
  %v8 = phi <16 x half> [ splat (half 0xHFC00), %b3 ], [ %v16, %b4 ]
  %v9 = load <16 x half>, ptr %v7, align 2, !class !{!"half"}
  %v10 = fcmp ogt <16 x half> %v9, %v8
  %v11 = select <16 x i1> %v10, <16 x half> %v9, <16 x half> %v8
  %v12 = getelementptr i8, ptr %v7, i32 32
  %v13 = load <16 x half>, ptr %v12, align 2, !class !{!"half"}
  %v14 = getelementptr i8, ptr %v7, i32 64
  %v15 = fcmp ogt <16 x half> %v13, %v11
  %v16 = select <16 x i1> %v15, <16 x half> %v13, <16 x half> %v11
  %v17 = add i32 %v6, -32
  %v18 = icmp sgt i32 %v17, -1
  br i1 %v18, label %b4, label %b5, !hints !{i32 0, i32 0, i32 1, i32 0}
b5:
  %v19 = shufflevector <16 x half> %v16, <16 x half> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %v20 = fcmp ogt <8 x half> %v19, splat (half 0xHFC00)
  %v21 = select <8 x i1> %v20, <8 x half> %v19, <8 x half> splat (half 0xHFC00)
  %v22 = shufflevector <16 x half> %v16, <16 x half> undef, <8 x i32> <i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %v23 = fcmp ogt <8 x half> %v22, %v21
  %v24 = select <8 x i1> %v23, <8 x half> %v22, <8 x half> %v21
  br label %b6
b6:
  %v25 = phi i32 [ %v4, %b2 ], [ %v17, %b5 ]
  %v26 = phi ptr [ %v0, %b2 ], [ %v14, %b5 ]
  %v27 = phi <8 x half> [ splat (half 0xHFC00), %b2 ], [ %v24, %b5 ]
  %v28 = add i32 %v25, 24
  %v29 = icmp slt i32 %v28, 0
  br i1 %v29, label %b10, label %b7
b7:
  br label %b8
b8:
  %v30 = phi i32 [ %v28, %b7 ], [ %v37, %b8 ]
  %v31 = phi ptr [ %v26, %b7 ], [ %v34, %b8 ]
  %v32 = phi <8 x half> [ %v27, %b7 ], [ %v36, %b8 ]
  %v33 = load <8 x half>, ptr %v31, align 2, !class !{!"half"}
  %v34 = getelementptr i8, ptr %v31, i32 16
  %v35 = fcmp ogt <8 x half> %v33, %v32
  %v36 = select <8 x i1> %v35, <8 x half> %v33, <8 x half> %v32
  %v37 = add i32 %v30, -8
  %v38 = icmp sgt i32 %v37, -1
  br i1 %v38, label %b8, label %b9, !hints !{i32 0, i32 0, i32 1, i32 0}
b9:
  br label %b10
b10:
  %v39 = phi i32 [ %v28, %b6 ], [ %v37, %b9 ]
  %v40 = phi ptr [ %v26, %b6 ], [ %v34, %b9 ]
  %v41 = phi <8 x half> [ %v27, %b6 ], [ %v36, %b9 ]
  %v42 = add i32 %v39, 8
  %v43 = icmp eq i32 %v42, 0
  br i1 %v43, label %b12, label %b11
b11:
  %v44 = shl i32 %v39, 1
  %v45 = getelementptr i8, ptr %v40, i32 %v44
  %v46 = load <8 x half>, ptr %v45, align 2, !class !{!"half"}
  %v47 = fcmp ogt <8 x half> %v46, %v41
  %v48 = select <8 x i1> %v47, <8 x half> %v46, <8 x half> %v41
  br label %b12
b12:
  %v49 = phi <8 x half> [ %v41, %b10 ], [ %v48, %b11 ]
  %v50 = call nnan nsz half @halfcc.reduce.maxnum$f16.v8f16(<8 x half> %v49)
  %v51 = fcmp ogt half %v50, -1.0
  %v52 = select i1 %v51, half %v50, half -1.0
  %v53 = fcmp oeq half %v52, 0.0
  br i1 %v53, label %b13, label %b16, !prof !{!"branch_weights", i32 1, i32 2000}
b13:
  br label %b14
b14:
  %v54 = phi i32 [ %v1, %b13 ], [ %v61, %b14 ]
  %v55 = phi ptr [ %v0, %b13 ], [ %v58, %b14 ]
  %v56 = phi half [ -1.0, %b13 ], [ %v60, %b14 ]
  %v57 = load half, ptr %v55, align 2, !class !{!"half"}
  %v58 = getelementptr i8, ptr %v55, i32 2
  %v59 = fcmp ogt half %v57, %v56
  %v60 = select i1 %v59, half %v57, half %v56
  %v61 = add i32 %v54, -1
  %v62 = icmp ne i32 %v61, 0
  br i1 %v62, label %b14, label %b15, !hints !{i32 0, i32 0, i32 1, i32 0}
b15:
  br label %b16
b16:
  %v63 = phi half [ -1.0, %b0 ], [ %v52, %b12 ], [ %v60, %b15 ]
  %v64 = bitcast half %v63 to i16
  %v65 = zext i16 %v64 to i32
  %v66 = bitcast i32 %v65 to float
  ret float %v66
}

define internal arm_aapcs_vfpcc void @scale(ptr noalias %v0, ptr %v1, float %v2, i32 %v3) noinline #0 {
b0:
  %v4 = icmp sgt i32 %v3, 0
  br i1 %v4, label %b1, label %b14
b1:
  %v5 = icmp slt i32 %v3, 8
  br i1 %v5, label %b3, label %b2, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v6 = bitcast float %v2 to i32
  %v7 = shl i32 %v6, 1
  %v8 = add i32 %v7, -1728053248
  %v9 = icmp ugt i32 %v8, 805306368
  %v10 = icmp ne i32 %v7, 0
  %v11 = and i1 %v9, %v10
  br i1 %v11, label %b3, label %b6, !prof !{!"branch_weights", i32 1, i32 2000}
b3:
  br label %b4
b4:
  %v12 = phi i32 [ %v3, %b3 ], [ %v21, %b4 ]
  %v13 = phi ptr [ %v1, %b3 ], [ %v16, %b4 ]
  %v14 = phi ptr [ %v0, %b3 ], [ %v20, %b4 ]
  %v15 = load i16, ptr %v13, align 2, !class !{!"short"}
  %v16 = getelementptr i8, ptr %v13, i32 2
  %v17 = sitofp i16 %v15 to float
  %v18 = fmul float %v17, %v2
  store float %v18, ptr %v14, align 4, !class !{!"float"}
  %v20 = getelementptr i8, ptr %v14, i32 4
  %v21 = add i32 %v12, -1
  %v22 = icmp ne i32 %v21, 0
  br i1 %v22, label %b4, label %b5, !hints !{i32 0, i32 0, i32 1, i32 0}
b5:
  br label %b14
b6:
  %v23 = add i32 %v3, -16
  %v24 = icmp slt i32 %v23, 0
  br i1 %v24, label %b10, label %b7
b7:
  %v25.0 = insertelement <16 x float> undef, float %v2, i32 0
  %v25 = shufflevector <16 x float> %v25.0, <16 x float> undef, <16 x i32> zeroinitializer
  br label %b8
b8:
  %v26 = phi i32 [ %v23, %b7 ], [ %v36, %b8 ]
  %v27 = phi ptr [ %v1, %b7 ], [ %v30, %b8 ]
  %v28 = phi ptr [ %v0, %b7 ], [ %v35, %b8 ]
  %v29 = load <16 x i16>, ptr %v27, align 2, !class !{!"short"}
  %v30 = getelementptr i8, ptr %v27, i32 32
  %v31 = sext <16 x i16> %v29 to <16 x i32>
  %v32 = sitofp <16 x i32> %v31 to <16 x float>
  %v33 = fmul <16 x float> %v32, %v25, !flush !{}
  store <16 x float> %v33, ptr %v28, align 4, !class !{!"float"}
  %v35 = getelementptr i8, ptr %v28, i32 64
  %v36 = add i32 %v26, -16
  %v37 = icmp sgt i32 %v36, -1
  br i1 %v37, label %b8, label %b9, !hints !{i32 0, i32 0, i32 1, i32 0}
b9:
  br label %b10
b10:
  %v38 = phi i32 [ %v23, %b6 ], [ %v36, %b9 ]
  %v39 = phi ptr [ %v1, %b6 ], [ %v30, %b9 ]
  %v40 = phi ptr [ %v0, %b6 ], [ %v35, %b9 ]
  %v41 = and i32 %v38, 8
  %v42 = icmp eq i32 %v41, 0
  br i1 %v42, label %b12, label %b11
b11:
  %v43 = load <8 x i16>, ptr %v39, align 2, !class !{!"short"}
  %v44 = sext <8 x i16> %v43 to <8 x i32>
  %v45 = sitofp <8 x i32> %v44 to <8 x float>
  %v46.0 = insertelement <8 x float> undef, float %v2, i32 0
  %v46 = shufflevector <8 x float> %v46.0, <8 x float> undef, <8 x i32> zeroinitializer
  %v47 = fmul <8 x float> %v45, %v46, !flush !{}
  store <8 x float> %v47, ptr %v40, align 4, !class !{!"float"}
  %v49 = getelementptr i8, ptr %v39, i32 16
  %v50 = getelementptr i8, ptr %v40, i32 32
  br label %b12
b12:
  %v51 = phi ptr [ %v39, %b10 ], [ %v49, %b11 ]
  %v52 = phi ptr [ %v40, %b10 ], [ %v50, %b11 ]
  %v53 = and i32 %v38, 7
  %v54 = icmp eq i32 %v53, 0
  br i1 %v54, label %b14, label %b13
b13:
  %v55 = add i32 %v53, -8
  %v56 = shl i32 %v55, 1
  %v57 = getelementptr i8, ptr %v51, i32 %v56
  %v58 = shl i32 %v55, 2
  %v59 = getelementptr i8, ptr %v52, i32 %v58
  %v60 = load <8 x i16>, ptr %v57, align 2, !class !{!"short"}
  %v61 = sext <8 x i16> %v60 to <8 x i32>
  %v62 = sitofp <8 x i32> %v61 to <8 x float>
  %v63.0 = insertelement <8 x float> undef, float %v2, i32 0
  %v63 = shufflevector <8 x float> %v63.0, <8 x float> undef, <8 x i32> zeroinitializer
  %v64 = fmul <8 x float> %v62, %v63, !flush !{}
  store <8 x float> %v64, ptr %v59, align 4, !class !{!"float"}
  br label %b14
b14:
  ret void
}

define internal arm_aapcs_vfpcc void @windows(ptr noalias %v0, ptr %v1, i32 %v2, i32 %v3) noinline #0 {
b0:
  %v4 = icmp sgt i32 %v3, 0
  br i1 %v4, label %b1, label %b26
b1:
  %v5 = shl i32 %v2, 1
  %v6 = icmp sgt i32 %v5, 0
  %v7 = icmp sgt i32 %v2, 0
  %v8 = icmp slt i32 %v3, 8
  br i1 %v8, label %b4, label %b2, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  %v9 = icmp slt i32 %v5, 1
  br i1 %v9, label %b4, label %b3, !prof !{!"branch_weights", i32 1, i32 2000}
b3:
  %v10 = icmp slt i32 %v2, 1
  br i1 %v10, label %b4, label %b10, !prof !{!"branch_weights", i32 1, i32 2000}
b4:
  %v11 = add i32 %v5, -1
  %v12 = lshr i32 %v11, 1
  %v13 = add i32 %v12, 1
  br label %b5
b5:
  %v14 = phi i32 [ %v3, %b4 ], [ %v41, %b9 ]
  %v15 = phi ptr [ %v1, %b4 ], [ %v40, %b9 ]
  %v16 = phi ptr [ %v0, %b4 ], [ %v39, %b9 ]
  br i1 %v6, label %b6, label %b7, !hints !{i32 0, i32 0, i32 1, i32 0}
b6:
  %v17 = phi i32 [ 0, %b5 ], [ %v23, %b6 ]
  %v18 = phi i32 [ %v13, %b5 ], [ %v24, %b6 ]
  %v19 = phi ptr [ %v15, %b5 ], [ %v21, %b6 ]
  %v20 = load i16, ptr %v19, align 2, !class !{!"short"}
  %v21 = getelementptr i8, ptr %v19, i32 2
  %v22 = sext i16 %v20 to i32
  %v23 = add nsw i32 %v17, %v22
  %v24 = add i32 %v18, -1
  %v25 = icmp ne i32 %v24, 0
  br i1 %v25, label %b6, label %b7, !hints !{i32 0, i32 0, i32 1, i32 0}
b7:
  %v26 = phi i32 [ 0, %b5 ], [ %v23, %b6 ]
  br i1 %v7, label %b8, label %b9
b8:
  %v27 = phi i32 [ %v26, %b7 ], [ %v34, %b8 ]
  %v28 = phi i32 [ %v2, %b7 ], [ %v35, %b8 ]
  %v29 = phi ptr [ %v15, %b7 ], [ %v31, %b8 ]
  %v30 = load i16, ptr %v29, align 2, !class !{!"short"}
  %v31 = getelementptr i8, ptr %v29, i32 2
  %v32 = sext i16 %v30 to i32
  %v33 = shl i32 %v32, 1
  %v34 = add nsw i32 %v27, %v33
  %v35 = add i32 %v28, -1
  %v36 = icmp ne i32 %v35, 0
  br i1 %v36, label %b8, label %b9, !hints !{i32 0, i32 0, i32 1, i32 0}
b9:
  %v37 = phi i32 [ %v26, %b7 ], [ %v34, %b8 ]
  store i32 %v37, ptr %v16, align 4, !class !{!"int"}
  %v39 = getelementptr i8, ptr %v16, i32 4
  %v40 = getelementptr i8, ptr %v15, i32 2
  %v41 = add i32 %v14, -1
  %v42 = icmp ne i32 %v41, 0
  br i1 %v42, label %b5, label %b26
b10:
  %v43 = add i32 %v3, -16
  %v44 = icmp slt i32 %v43, 0
  br i1 %v44, label %b16, label %b11
b11:
  %v45 = add i32 %v5, -1
  %v46 = lshr i32 %v45, 1
  %v47 = add i32 %v46, 1
  br label %b12
b12:
  %v48 = phi i32 [ %v43, %b11 ], [ %v73, %b15 ]
  %v49 = phi ptr [ %v1, %b11 ], [ %v72, %b15 ]
  %v50 = phi ptr [ %v0, %b11 ], [ %v71, %b15 ]
  br label %b13, !hints !{i32 0, i32 0, i32 1, i32 0}
b13:
  %v51 = phi <16 x i32> [ zeroinitializer, %b12 ], [ %v57, %b13 ]
  %v52 = phi i32 [ %v47, %b12 ], [ %v58, %b13 ]
  %v53 = phi ptr [ %v49, %b12 ], [ %v55, %b13 ]
  %v54 = load <16 x i16>, ptr %v53, align 2, !class !{!"short"}
  %v55 = getelementptr i8, ptr %v53, i32 2
  %v56 = sext <16 x i16> %v54 to <16 x i32>
  %v57 = add <16 x i32> %v51, %v56
  %v58 = add i32 %v52, -1
  %v59 = icmp ne i32 %v58, 0
  br i1 %v59, label %b13, label %b14, !hints !{i32 0, i32 0, i32 1, i32 0}
b14:
  %v60 = phi <16 x i32> [ %v57, %b13 ], [ %v67, %b14 ]
  %v61 = phi i32 [ %v2, %b13 ], [ %v68, %b14 ]
  %v62 = phi ptr [ %v49, %b13 ], [ %v64, %b14 ]
  %v63 = load <16 x i16>, ptr %v62, align 2, !class !{!"short"}
  %v64 = getelementptr i8, ptr %v62, i32 2
  %v65 = sext <16 x i16> %v63 to <16 x i32>
  %v66 = shl <16 x i32> %v65, splat (i32 1)
  %v67 = add <16 x i32> %v60, %v66
  %v68 = add i32 %v61, -1
  %v69 = icmp ne i32 %v68, 0
  br i1 %v69, label %b14, label %b15, !hints !{i32 0, i32 0, i32 1, i32 0}
b15:
  store <16 x i32> %v67, ptr %v50, align 4, !class !{!"int"}
  %v71 = getelementptr i8, ptr %v50, i32 64
  %v72 = getelementptr i8, ptr %v49, i32 32
  %v73 = add i32 %v48, -16
  %v74 = icmp sgt i32 %v73, -1
  br i1 %v74, label %b12, label %b16
b16:
  %v75 = phi i32 [ %v43, %b10 ], [ %v73, %b15 ]
  %v76 = phi ptr [ %v1, %b10 ], [ %v72, %b15 ]
  %v77 = phi ptr [ %v0, %b10 ], [ %v71, %b15 ]
  %v78 = and i32 %v75, 8
  %v79 = icmp eq i32 %v78, 0
  br i1 %v79, label %b21, label %b17
b17:
  %v80 = add i32 %v5, -1
  %v81 = lshr i32 %v80, 1
  %v82 = add i32 %v81, 1
  br label %b18
b18:
  %v83 = phi <8 x i32> [ zeroinitializer, %b17 ], [ %v89, %b18 ]
  %v84 = phi i32 [ %v82, %b17 ], [ %v90, %b18 ]
  %v85 = phi ptr [ %v76, %b17 ], [ %v87, %b18 ]
  %v86 = load <8 x i16>, ptr %v85, align 2, !class !{!"short"}
  %v87 = getelementptr i8, ptr %v85, i32 2
  %v88 = sext <8 x i16> %v86 to <8 x i32>
  %v89 = add <8 x i32> %v83, %v88
  %v90 = add i32 %v84, -1
  %v91 = icmp ne i32 %v90, 0
  br i1 %v91, label %b18, label %b19, !hints !{i32 0, i32 0, i32 1, i32 0}
b19:
  %v92 = phi <8 x i32> [ %v89, %b18 ], [ %v99, %b19 ]
  %v93 = phi i32 [ %v2, %b18 ], [ %v100, %b19 ]
  %v94 = phi ptr [ %v76, %b18 ], [ %v96, %b19 ]
  %v95 = load <8 x i16>, ptr %v94, align 2, !class !{!"short"}
  %v96 = getelementptr i8, ptr %v94, i32 2
  %v97 = sext <8 x i16> %v95 to <8 x i32>
  %v98 = shl <8 x i32> %v97, splat (i32 1)
  %v99 = add <8 x i32> %v92, %v98
  %v100 = add i32 %v93, -1
  %v101 = icmp ne i32 %v100, 0
  br i1 %v101, label %b19, label %b20, !hints !{i32 0, i32 0, i32 1, i32 0}
b20:
  store <8 x i32> %v99, ptr %v77, align 4, !class !{!"int"}
  %v103 = getelementptr i8, ptr %v76, i32 16
  %v104 = getelementptr i8, ptr %v77, i32 32
  br label %b21
b21:
  %v105 = phi ptr [ %v76, %b16 ], [ %v103, %b20 ]
  %v106 = phi ptr [ %v77, %b16 ], [ %v104, %b20 ]
  %v107 = and i32 %v75, 7
  %v108 = icmp eq i32 %v107, 0
  br i1 %v108, label %b26, label %b22
b22:
  %v109 = add i32 %v107, -8
  %v110 = shl i32 %v109, 1
  %v111 = getelementptr i8, ptr %v105, i32 %v110
  %v112 = add i32 %v5, -1
  %v113 = lshr i32 %v112, 1
  %v114 = add i32 %v113, 1
  br label %b23
b23:
  %v115 = phi <8 x i32> [ zeroinitializer, %b22 ], [ %v121, %b23 ]
  %v116 = phi i32 [ %v114, %b22 ], [ %v122, %b23 ]
  %v117 = phi ptr [ %v111, %b22 ], [ %v119, %b23 ]
  %v118 = load <8 x i16>, ptr %v117, align 2, !class !{!"short"}
  %v119 = getelementptr i8, ptr %v117, i32 2
  %v120 = sext <8 x i16> %v118 to <8 x i32>
  %v121 = add <8 x i32> %v115, %v120
  %v122 = add i32 %v116, -1
  %v123 = icmp ne i32 %v122, 0
  br i1 %v123, label %b23, label %b24, !hints !{i32 0, i32 0, i32 1, i32 0}
b24:
  %v124 = phi <8 x i32> [ %v121, %b23 ], [ %v131, %b24 ]
  %v125 = phi i32 [ %v2, %b23 ], [ %v132, %b24 ]
  %v126 = phi ptr [ %v111, %b23 ], [ %v128, %b24 ]
  %v127 = load <8 x i16>, ptr %v126, align 2, !class !{!"short"}
  %v128 = getelementptr i8, ptr %v126, i32 2
  %v129 = sext <8 x i16> %v127 to <8 x i32>
  %v130 = shl <8 x i32> %v129, splat (i32 1)
  %v131 = add <8 x i32> %v124, %v130
  %v132 = add i32 %v125, -1
  %v133 = icmp ne i32 %v132, 0
  br i1 %v133, label %b24, label %b25, !hints !{i32 0, i32 0, i32 1, i32 0}
b25:
  %v134 = shl i32 %v109, 2
  %v135 = getelementptr i8, ptr %v106, i32 %v134
  store <8 x i32> %v131, ptr %v135, align 4, !class !{!"int"}
  br label %b26
b26:
  ret void
}

define internal arm_aapcs_vfpcc void @divide(ptr noalias %v0, ptr %v1, i32 %v2) noinline #0 {
b0:
  %v3 = icmp sgt i32 %v2, 0
  br i1 %v3, label %b1, label %b9
b1:
  %v4 = icmp slt i32 %v2, 8
  br i1 %v4, label %b2, label %b5, !prof !{!"branch_weights", i32 1, i32 2000}
b2:
  br label %b3
b3:
  %v5 = phi i32 [ %v2, %b2 ], [ %v17, %b3 ]
  %v6 = phi ptr [ %v1, %b2 ], [ %v9, %b3 ]
  %v7 = phi ptr [ %v0, %b2 ], [ %v16, %b3 ]
  %v8 = load i16, ptr %v6, align 2, !class !{!"short"}
  %v9 = getelementptr i8, ptr %v6, i32 2
  %v10 = sext i16 %v8 to i32
  %v11 = sdiv i32 %v10, 7
  %v12 = sdiv i32 %v10, 8
  %v13 = shl i32 %v12, 16
  %v14 = add nsw i32 %v11, %v13
  store i32 %v14, ptr %v7, align 4, !class !{!"int"}
  %v16 = getelementptr i8, ptr %v7, i32 4
  %v17 = add i32 %v5, -1
  %v18 = icmp ne i32 %v17, 0
  br i1 %v18, label %b3, label %b4, !hints !{i32 0, i32 0, i32 1, i32 0}
b4:
  br label %b9
b5:
  %v19 = add i32 %v2, -8
  br label %b6
b6:
  %v20 = phi i32 [ %v19, %b5 ], [ %v39, %b6 ]
  %v21 = phi ptr [ %v1, %b5 ], [ %v24, %b6 ]
  %v22 = phi ptr [ %v0, %b5 ], [ %v38, %b6 ]
  %v23 = load <8 x i16>, ptr %v21, align 2, !class !{!"short"}
  %v24 = getelementptr i8, ptr %v21, i32 16
  %v25 = call <8 x i16> @halfcc.sqdmulh$v8i16.v8i16.v8i16(<8 x i16> %v23, <8 x i16> splat (i16 18725))
  %v26 = ashr <8 x i16> %v25, splat (i16 2)
  %v27 = lshr <8 x i16> %v23, splat (i16 15)
  %v28 = add <8 x i16> %v26, %v27
  %v29 = sext <8 x i16> %v28 to <8 x i32>
  %v30 = ashr <8 x i16> %v23, splat (i16 15)
  %v31 = lshr <8 x i16> %v30, splat (i16 13)
  %v32 = add <8 x i16> %v23, %v31
  %v33 = ashr <8 x i16> %v32, splat (i16 3)
  %v34 = sext <8 x i16> %v33 to <8 x i32>
  %v35 = shl <8 x i32> %v34, splat (i32 16)
  %v36 = add <8 x i32> %v29, %v35
  store <8 x i32> %v36, ptr %v22, align 4, !class !{!"int"}
  %v38 = getelementptr i8, ptr %v22, i32 32
  %v39 = add i32 %v20, -8
  %v40 = icmp sgt i32 %v39, -1
  br i1 %v40, label %b6, label %b7, !hints !{i32 0, i32 0, i32 1, i32 0}
b7:
  %v41 = icmp eq i32 %v20, 0
  br i1 %v41, label %b9, label %b8
b8:
  %v42 = add i32 %v20, -8
  %v43 = shl i32 %v42, 1
  %v44 = getelementptr i8, ptr %v24, i32 %v43
  %v45 = shl i32 %v42, 2
  %v46 = getelementptr i8, ptr %v38, i32 %v45
  %v47 = load <8 x i16>, ptr %v44, align 2, !class !{!"short"}
  %v48 = call <8 x i16> @halfcc.sqdmulh$v8i16.v8i16.v8i16(<8 x i16> %v47, <8 x i16> splat (i16 18725))
  %v49 = ashr <8 x i16> %v48, splat (i16 2)
  %v50 = lshr <8 x i16> %v47, splat (i16 15)
  %v51 = add <8 x i16> %v49, %v50
  %v52 = sext <8 x i16> %v51 to <8 x i32>
  %v53 = ashr <8 x i16> %v47, splat (i16 15)
  %v54 = lshr <8 x i16> %v53, splat (i16 13)
  %v55 = add <8 x i16> %v47, %v54
  %v56 = ashr <8 x i16> %v55, splat (i16 3)
  %v57 = sext <8 x i16> %v56 to <8 x i32>
  %v58 = shl <8 x i32> %v57, splat (i32 16)
  %v59 = add <8 x i32> %v52, %v58
  store <8 x i32> %v59, ptr %v46, align 4, !class !{!"int"}
  br label %b9
b9:
  ret void
}

define dso_local arm_aapcs_vfpcc i32 @main() #0 {
b0:
  %v164 = alloca [74 x i8], align 2
  %v186 = alloca [80 x i8], align 2
  %v194 = alloca [148 x i8], align 4
  %v200 = alloca [148 x i8], align 4
  br label %b1
b1:
  %v0 = phi i32 [ 0, %b0 ], [ %v35, %b4 ]
  %v1 = trunc i32 %v0 to i8
  %v2.0 = insertelement <32 x i8> undef, i8 %v1, i32 0
  %v2 = shufflevector <32 x i8> %v2.0, <32 x i8> undef, <32 x i32> zeroinitializer
  br label %b2
b2:
  %v3 = phi i32 [ 5, %b1 ], [ %v15, %b2 ]
  %v4 = phi i32 [ 0, %b1 ], [ %v14, %b2 ]
  %v5 = phi ptr [ %v164, %b1 ], [ %v12, %b2 ]
  %v6 = phi <32 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16, i8 17, i8 18, i8 19, i8 20, i8 21, i8 22, i8 23, i8 24, i8 25, i8 26, i8 27, i8 28, i8 29, i8 30, i8 31>, %b1 ], [ %v13, %b2 ]
  %v7 = icmp eq <32 x i8> %v6, %v2
  %v8 = select <32 x i1> %v7, <32 x half> splat (half -0.0), <32 x half> zeroinitializer
  %v9 = icmp ult <32 x i8> %v6, %v2
  %v10 = select <32 x i1> %v9, <32 x half> splat (half -1.0), <32 x half> %v8
  store <32 x half> %v10, ptr %v5, align 2, !class !{!"half"}
  %v12 = getelementptr i8, ptr %v5, i32 64
  %v13 = add <32 x i8> %v6, splat (i8 32)
  %v14 = add i32 %v4, 32
  %v15 = add i32 %v3, -32
  %v16 = icmp sgt i32 %v15, -1
  br i1 %v16, label %b2, label %b3, !hints !{i32 0, i32 0, i32 1, i32 0}
b3:
  %v17 = add i32 %v3, -8
  %v18 = add i32 %v14, %v17
  %v19 = shl i32 %v17, 1
  %v20 = getelementptr i8, ptr %v12, i32 %v19
  %v21 = trunc i32 %v18 to i8
  %v22.0 = insertelement <8 x i8> undef, i8 %v21, i32 0
  %v22 = shufflevector <8 x i8> %v22.0, <8 x i8> undef, <8 x i32> zeroinitializer
  %v23 = add <8 x i8> %v22, <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>
  %v24.0 = insertelement <8 x i8> undef, i8 %v1, i32 0
  %v24 = shufflevector <8 x i8> %v24.0, <8 x i8> undef, <8 x i32> zeroinitializer
  %v25 = icmp eq <8 x i8> %v23, %v24
  %v26 = select <8 x i1> %v25, <8 x half> splat (half -0.0), <8 x half> zeroinitializer
  %v27 = icmp ult <8 x i8> %v23, %v24
  %v28 = select <8 x i1> %v27, <8 x half> splat (half -1.0), <8 x half> %v26
  store <8 x half> %v28, ptr %v20, align 2, !class !{!"half"}
  %v30 = load volatile i32, ptr @count, align 4, !class !{!"int"}
  %v31 = call arm_aapcs_vfpcc "half-slot" float @largest(ptr %v164, i32 %v30) memory(read)
  %v32 = bitcast float %v31 to i32
  %v33 = and i32 %v32, 65535
  %v34 = icmp ugt i32 %v33, 32767
  br i1 %v34, label %b4, label %b25
b4:
  %v35 = add nsw i32 %v0, 1
  %v36 = icmp slt i32 %v35, 36
  br i1 %v36, label %b1, label %b5
b5:
  %v37 = phi i32 [ 8, %b4 ], [ %v47, %b5 ]
  %v38 = phi i32 [ 0, %b4 ], [ %v46, %b5 ]
  %v39 = phi ptr [ %v186, %b4 ], [ %v44, %b5 ]
  %v40 = phi <32 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16, i8 17, i8 18, i8 19, i8 20, i8 21, i8 22, i8 23, i8 24, i8 25, i8 26, i8 27, i8 28, i8 29, i8 30, i8 31>, %b4 ], [ %v45, %b5 ]
  %v41 = add <32 x i8> %v40, splat (i8 1)
  %v42 = zext <32 x i8> %v41 to <32 x i16>
  store <32 x i16> %v42, ptr %v39, align 2, !class !{!"short"}
  %v44 = getelementptr i8, ptr %v39, i32 64
  %v45 = add <32 x i8> %v40, splat (i8 32)
  %v46 = add i32 %v38, 32
  %v47 = add i32 %v37, -32
  %v48 = icmp sgt i32 %v47, -1
  br i1 %v48, label %b5, label %b6, !hints !{i32 0, i32 0, i32 1, i32 0}
b6:
  %v49 = add i32 %v37, -8
  %v50 = trunc i32 %v46 to i8
  %v51.0 = insertelement <8 x i8> undef, i8 %v50, i32 0
  %v51 = shufflevector <8 x i8> %v51.0, <8 x i8> undef, <8 x i32> zeroinitializer
  %v52 = add <8 x i8> %v51, <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>
  br label %b7
b7:
  %v53 = phi i32 [ %v49, %b6 ], [ %v63, %b7 ]
  %v54 = phi i32 [ %v46, %b6 ], [ %v62, %b7 ]
  %v55 = phi ptr [ %v44, %b6 ], [ %v60, %b7 ]
  %v56 = phi <8 x i8> [ %v52, %b6 ], [ %v61, %b7 ]
  %v57 = add <8 x i8> %v56, splat (i8 1)
  %v58 = zext <8 x i8> %v57 to <8 x i16>
  store <8 x i16> %v58, ptr %v55, align 2, !class !{!"short"}
  %v60 = getelementptr i8, ptr %v55, i32 16
  %v61 = add <8 x i8> %v56, splat (i8 8)
  %v62 = add i32 %v54, 8
  %v63 = add i32 %v53, -8
  %v64 = icmp sgt i32 %v63, -1
  br i1 %v64, label %b7, label %b8, !hints !{i32 0, i32 0, i32 1, i32 0}
b8:
  %v65 = icmp eq i32 %v53, 0
  br i1 %v65, label %b10, label %b9
b9:
  %v66 = phi i32 [ %v53, %b8 ], [ %v73, %b9 ]
  %v67 = phi i32 [ %v62, %b8 ], [ %v69, %b9 ]
  %v68 = phi ptr [ %v60, %b8 ], [ %v72, %b9 ]
  %v69 = add i32 %v67, 1
  %v70 = trunc i32 %v69 to i16
  store i16 %v70, ptr %v68, align 2, !class !{!"short"}
  %v72 = getelementptr i8, ptr %v68, i32 2
  %v73 = add i32 %v66, -1
  %v74 = icmp ne i32 %v73, 0
  br i1 %v74, label %b9, label %b10, !hints !{i32 0, i32 0, i32 1, i32 0}
b10:
  %v75 = load volatile float, ptr @tiny, align 4, !class !{!"float"}
  %v76 = load volatile i32, ptr @count, align 4, !class !{!"int"}
  call arm_aapcs_vfpcc void @scale(ptr %v194, ptr %v186, float %v75, i32 %v76)
  br label %b11
b11:
  %v78 = phi i32 [ 0, %b10 ], [ %v83, %b13 ]
  %v79 = phi ptr [ %v194, %b10 ], [ %v82, %b13 ]
  %v80 = icmp slt i32 %v78, 37
  br i1 %v80, label %b12, label %b14
b12:
  %v81 = load float, ptr %v79, align 4, !class !{!"float"}
  %v82 = getelementptr i8, ptr %v79, i32 4
  %v83 = add nsw i32 %v78, 1
  %v84 = sitofp i32 %v83 to float
  %v85 = load volatile float, ptr @tiny, align 4, !class !{!"float"}
  %v86 = fmul float %v84, %v85
  %v87 = fcmp une float %v81, %v86
  br i1 %v87, label %b25, label %b13
b13:
  %v88 = fcmp oeq float %v81, 0.0
  br i1 %v88, label %b25, label %b11
b14:
  %v89 = load volatile i32, ptr @width, align 4, !class !{!"int"}
  %v90 = icmp sgt i32 %v89, -1
  br i1 %v90, label %b15, label %b19
b15:
  %v91 = phi i32 [ 0, %b14 ], [ %v109, %b18 ]
  %v92 = load volatile i32, ptr @count, align 4, !class !{!"int"}
  call arm_aapcs_vfpcc void @windows(ptr %v200, ptr %v186, i32 %v91, i32 %v92)
  %v94 = add nsw i32 %v91, -1
  %v95 = mul nsw i32 %v91, %v94
  %v96 = sdiv i32 %v95, 2
  %v97 = mul i32 %v96, 3
  %v98 = mul i32 %v91, 3
  %v99 = add i32 %v97, %v98
  br label %b16
b16:
  %v100 = phi i32 [ 0, %b15 ], [ %v106, %b17 ]
  %v101 = phi ptr [ %v200, %b15 ], [ %v105, %b17 ]
  %v102 = phi i32 [ %v99, %b15 ], [ %v108, %b17 ]
  %v103 = icmp slt i32 %v100, 37
  br i1 %v103, label %b17, label %b18
b17:
  %v104 = load i32, ptr %v101, align 4, !class !{!"int"}
  %v105 = getelementptr i8, ptr %v101, i32 4
  %v106 = add nsw i32 %v100, 1
  %v107 = icmp ne i32 %v104, %v102
  %v108 = add i32 %v102, %v98
  br i1 %v107, label %b25, label %b16
b18:
  %v109 = add nsw i32 %v91, 1
  %v110 = load volatile i32, ptr @width, align 4, !class !{!"int"}
  %v111 = icmp sle i32 %v109, %v110
  br i1 %v111, label %b15, label %b19
b19:
  %v112 = phi i32 [ -99, %b14 ], [ -99, %b18 ], [ %v159, %b24 ]
  %v113 = trunc i32 %v112 to i8
  %v114.0 = insertelement <32 x i8> undef, i8 %v113, i32 0
  %v114 = shufflevector <32 x i8> %v114.0, <32 x i8> undef, <32 x i32> zeroinitializer
  %v115 = sext <32 x i8> %v114 to <32 x i16>
  br label %b20
b20:
  %v116 = phi i32 [ 5, %b19 ], [ %v126, %b20 ]
  %v117 = phi i32 [ 0, %b19 ], [ %v125, %b20 ]
  %v118 = phi ptr [ %v186, %b19 ], [ %v123, %b20 ]
  %v119 = phi <32 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16, i8 17, i8 18, i8 19, i8 20, i8 21, i8 22, i8 23, i8 24, i8 25, i8 26, i8 27, i8 28, i8 29, i8 30, i8 31>, %b19 ], [ %v124, %b20 ]
  %v120 = sext <32 x i8> %v119 to <32 x i16>
  %v121 = add <32 x i16> %v115, %v120
  store <32 x i16> %v121, ptr %v118, align 2, !class !{!"short"}
  %v123 = getelementptr i8, ptr %v118, i32 64
  %v124 = add <32 x i8> %v119, splat (i8 32)
  %v125 = add i32 %v117, 32
  %v126 = add i32 %v116, -32
  %v127 = icmp sgt i32 %v126, -1
  br i1 %v127, label %b20, label %b21, !hints !{i32 0, i32 0, i32 1, i32 0}
b21:
  %v128 = add i32 %v116, -8
  %v129 = add i32 %v125, %v128
  %v130 = shl i32 %v128, 1
  %v131 = getelementptr i8, ptr %v123, i32 %v130
  %v132.0 = insertelement <8 x i8> undef, i8 %v113, i32 0
  %v132 = shufflevector <8 x i8> %v132.0, <8 x i8> undef, <8 x i32> zeroinitializer
  %v133 = sext <8 x i8> %v132 to <8 x i16>
  %v134 = trunc i32 %v129 to i8
  %v135.0 = insertelement <8 x i8> undef, i8 %v134, i32 0
  %v135 = shufflevector <8 x i8> %v135.0, <8 x i8> undef, <8 x i32> zeroinitializer
  %v136 = add <8 x i8> %v135, <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>
  %v137 = sext <8 x i8> %v136 to <8 x i16>
  %v138 = add <8 x i16> %v133, %v137
  store <8 x i16> %v138, ptr %v131, align 2, !class !{!"short"}
  %v140 = load volatile i32, ptr @count, align 4, !class !{!"int"}
  call arm_aapcs_vfpcc void @divide(ptr %v200, ptr %v186, i32 %v140)
  br label %b22
b22:
  %v142 = phi ptr [ %v200, %b21 ], [ %v146, %b23 ]
  %v143 = phi ptr [ %v186, %b21 ], [ %v148, %b23 ]
  %v144 = phi i32 [ 37, %b21 ], [ %v157, %b23 ]
  %v145 = load i32, ptr %v142, align 4, !class !{!"int"}
  %v146 = getelementptr i8, ptr %v142, i32 4
  %v147 = load i16, ptr %v143, align 2, !class !{!"short"}
  %v148 = getelementptr i8, ptr %v143, i32 2
  %v149 = sext i16 %v147 to i32
  %v150 = load volatile i32, ptr @seven, align 4, !class !{!"int"}
  %v151 = sdiv i32 %v149, %v150
  %v152 = load volatile i32, ptr @eight, align 4, !class !{!"int"}
  %v153 = sdiv i32 %v149, %v152
  %v154 = shl i32 %v153, 16
  %v155 = add nsw i32 %v151, %v154
  %v156 = icmp ne i32 %v145, %v155
  br i1 %v156, label %b25, label %b23
b23:
  %v157 = add i32 %v144, -1
  %v158 = icmp ne i32 %v157, 0
  br i1 %v158, label %b22, label %b24
b24:
  %v159 = add nsw i32 %v112, 37
  %v160 = icmp slt i32 %v159, 100
  br i1 %v160, label %b19, label %b25
b25:
  %v161 = phi i32 [ 1, %b3 ], [ 2, %b12 ], [ 2, %b13 ], [ 3, %b17 ], [ 4, %b22 ], [ 0, %b24 ]
  ret i32 %v161
}

declare half @halfcc.reduce.maxnum$f16.v8f16(<8 x half>)
declare <8 x i16> @halfcc.sqdmulh$v8i16.v8i16.v8i16(<8 x i16>, <8 x i16>)

attributes #0 = { nounwind "target-features"="+fp-armv8,+fp64,+d32,+fp16,+fullfp16,+neon,+dotprod,-aes,+dsp,+hwdiv,+hwdiv-arm,+crc,+mp,+trustzone,+thumb-mode" }
