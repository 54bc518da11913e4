/* The bfloat16 storage type of the ACLE. */
#ifndef __HALFCC_ARM_BF16_H
#define __HALFCC_ARM_BF16_H

typedef __bf16 bfloat16_t;

#endif
