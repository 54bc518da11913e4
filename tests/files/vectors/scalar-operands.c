// MVE's instructions take a core register in place of a splat, if all the splat's users can.
// run: -S -O2 %mve %mve-int
typedef unsigned words __attribute__((vector_size(16)));
#define LOOP(name, expression)               \
    void name(words *p, unsigned x, int n) { \
        _Pragma("GCC unroll 1")              \
        for (int i = 0; i < n; i++) {        \
            words v = p[i];                  \
            p[i] = expression;               \
        }                                    \
    }

// One user takes the scalar.
LOOP(one_user, v * x)
// check: one_user:
// not: vdup
// check: vmul.i32 q..., q..., r
// not: vdup
// check: .size one_user

// So do several.
LOOP(several_users, ((v + x) ^ v) * x)
// check: several_users:
// not: vdup
// check: vadd.i32 q..., q..., r
// check: vmul.i32 q..., q..., r
// not: vdup
// check: .size several_users

// A product and a sum are one instruction.
LOOP(accumulate, (v >> 1) + v * x)
// check: accumulate:
// not: vdup
// check: vmla.s32 q..., q..., r
// not: vdup
// check: .size accumulate

// Subtraction takes it as its second operand.
LOOP(minus_scalar, v - x)
// check: minus_scalar:
// not: vdup
// check: vsub.i32 q..., q..., r
// not: vdup
// check: .size minus_scalar

// It cannot be the first, so one `vdup` stays before the loop and the product uses that too.
LOOP(scalar_minus, (x - v) * x)
// check: scalar_minus:
// check: vdup.32
// check: vldrw.u32
// next: vsub.i32 q..., q..., q
// next: vmul.i32 q..., q..., q
// not: vdup
// check: .size scalar_minus
