/* Scalar half-precision intrinsics. The compiler knows them by name, so none is declared. */
#ifndef __HALFCC_ARM_FP16_H
#define __HALFCC_ARM_FP16_H

#include <stdint.h>

typedef __fp16 float16_t;

#pragma halfcc intrinsics fp16

#endif
