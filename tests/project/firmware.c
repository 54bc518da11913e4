// A Cortex-M4 image with its own vector table and start-up code. It prints through semihosting.
#include <string.h>

#include "gain.h"

extern char stack_top[], data_start[], data_end[], data_image[];
static char digits[] = "00\n";

static void host(int operation, const void *argument) {
    register int r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

__attribute__((noinline)) static void work(void) {
    int result = twice((int)amplify(7));
    digits[0] += result / 10;
    digits[1] += result % 10;
    host(0x04, digits);
    host(0x18, (void *)0x20026);
}

void reset(void) {
    *(volatile unsigned *)0xe000ed88 = 0xf << 20; // turn the FPU on
    __asm__ volatile("dsb\n\tisb" ::: "memory");
    memcpy(data_start, data_image, data_end - data_start);
    work();
}

__attribute__((section(".vectors"), used)) static void *const vectors[] = {stack_top, reset};
