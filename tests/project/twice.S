#define SHIFT 1
    .syntax unified
    .thumb
    .text
    .global twice
    .type twice, %function
twice:
    lsls r0, r0, #SHIFT
    bx lr
#ifdef __linux__
    .section .note.GNU-stack, "", %progbits
#endif
