// More values than registers: across calls, across setjmp, and around a statement that clobbers most of them.
// execute: %quick %hard-a32 -O{0,2}
#include <setjmp.h>
#define KEEP __attribute__((weak))
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17)
#define DEFINE(n) int i##n = same(n); double d##n = same(n);
#define STEP(n) i##n += same(round), d##n += i##n;
#define SUM(n) +i##n + (int)d##n

static jmp_buf back;
KEEP int same(int x) { return x; }
KEEP void jump(int x) { longjmp(back, x); }

KEEP int across_calls(int rounds) {
    EACH(DEFINE)
    for (int round = 0; round < rounds; round++) {
        EACH(STEP)
        __asm__ volatile("mov r4, #0; mov r5, #0; mov r8, #0; mov lr, #0" ::: "r4", "r5", "r8", "lr");
    }
    return EACH(SUM);
}

// The first values are dead once setjmp has returned zero, but their slots must not be reused.
KEEP int across_setjmp(void) {
    EACH(DEFINE)
    if (setjmp(back))
        return EACH(SUM);
    {
        int round = 5;
        EACH(DEFINE)
        EACH(STEP)
        jump(EACH(SUM));
    }
    return -1;
}

int main(void) { return across_calls(3) != 5 * 153 + 18 * 7 ? 1 : across_setjmp() != 2 * 153 ? 2 : 0; }
