// Float lanes keep subnormals, unless the flags allow flushing.
// execute: %simd %hard -O{0,2}
typedef float f32x4 __attribute__((vector_size(16)));

__attribute__((weak)) f32x4 add(f32x4 a, f32x4 b) { return a + b; }

int main(void) {
    f32x4 tiny = {0x1p-140f, 0x1p-149f, -0x1p-130f, 1};
    f32x4 sum = add(tiny, tiny);
    return !(sum[0] == 0x1p-139f && sum[1] == 0x1p-148f && sum[2] == -0x1p-129f && sum[3] == 2);
}

// run: -S -O2 -ffast-math %neon %mve
// check: add:
// check: vadd.f32 q0, q0, q1
