/* NEON types and intrinsics. The compiler knows the intrinsics by name, so none is declared. */
#ifndef __HALFCC_ARM_NEON_H
#define __HALFCC_ARM_NEON_H

#include <arm_bf16.h>
#include <arm_fp16.h>

typedef float float32_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;

#define __ARM_VECTOR(lane, name, shape) \
    typedef __attribute__((shape)) lane name##_t; \
    typedef struct name##x2_t { name##_t val[2]; } name##x2_t; \
    typedef struct name##x3_t { name##_t val[3]; } name##x3_t; \
    typedef struct name##x4_t { name##_t val[4]; } name##x4_t;
__ARM_VECTOR(int8_t, int8x8, neon_vector_type(8))
__ARM_VECTOR(int8_t, int8x16, neon_vector_type(16))
__ARM_VECTOR(int16_t, int16x4, neon_vector_type(4))
__ARM_VECTOR(int16_t, int16x8, neon_vector_type(8))
__ARM_VECTOR(int32_t, int32x2, neon_vector_type(2))
__ARM_VECTOR(int32_t, int32x4, neon_vector_type(4))
__ARM_VECTOR(int64_t, int64x1, neon_vector_type(1))
__ARM_VECTOR(int64_t, int64x2, neon_vector_type(2))
__ARM_VECTOR(uint8_t, uint8x8, neon_vector_type(8))
__ARM_VECTOR(uint8_t, uint8x16, neon_vector_type(16))
__ARM_VECTOR(uint16_t, uint16x4, neon_vector_type(4))
__ARM_VECTOR(uint16_t, uint16x8, neon_vector_type(8))
__ARM_VECTOR(uint32_t, uint32x2, neon_vector_type(2))
__ARM_VECTOR(uint32_t, uint32x4, neon_vector_type(4))
__ARM_VECTOR(uint64_t, uint64x1, neon_vector_type(1))
__ARM_VECTOR(uint64_t, uint64x2, neon_vector_type(2))
__ARM_VECTOR(float16_t, float16x4, neon_vector_type(4))
__ARM_VECTOR(float16_t, float16x8, neon_vector_type(8))
__ARM_VECTOR(float32_t, float32x2, neon_vector_type(2))
__ARM_VECTOR(float32_t, float32x4, neon_vector_type(4))
__ARM_VECTOR(bfloat16_t, bfloat16x4, neon_vector_type(4))
__ARM_VECTOR(bfloat16_t, bfloat16x8, neon_vector_type(8))
__ARM_VECTOR(poly8_t, poly8x8, neon_polyvector_type(8))
__ARM_VECTOR(poly8_t, poly8x16, neon_polyvector_type(16))
__ARM_VECTOR(poly16_t, poly16x4, neon_polyvector_type(4))
__ARM_VECTOR(poly16_t, poly16x8, neon_polyvector_type(8))
__ARM_VECTOR(poly64_t, poly64x1, neon_polyvector_type(1))
__ARM_VECTOR(poly64_t, poly64x2, neon_polyvector_type(2))
#undef __ARM_VECTOR

#pragma halfcc intrinsics neon

#endif
