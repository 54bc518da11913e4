typedef signed char s8;
typedef unsigned char u8;
typedef short s16;
typedef unsigned short u16;
typedef int s32;
typedef unsigned u32;
typedef long long s64;
typedef unsigned long long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define TYPES(X) X(s8) X(u8) X(s16) X(u16) X(s32) X(u32) X(s64) X(u64) X(f16) X(f32) X(f64)
#define VECTOR(T, N) typedef T T##x##N __attribute__((vector_size(N * sizeof(T))));
#define DECLARE(T) extern T in_##T[128]; VECTOR(T, 1) VECTOR(T, 2) VECTOR(T, 4) VECTOR(T, 8) VECTOR(T, 16) VECTOR(T, 32)
TYPES(DECLARE)

/* Each result has a row, which the harness compares. */
typedef unsigned char Row[256] __attribute__((aligned(16)));
void clear_nans_f16(void *, int), clear_nans_f32(void *, int), clear_nans_f64(void *, int);
