// Switches, tail calls and the stack protector.
// run: -S -O2 %hard %m4
int work(int);
void fill(char *);

int dense(int x) {
    switch (x) {
    case 0: return work(3);
    case 1: return work(5) + 1;
    case 2: return work(7) * 3;
    case 4: return -work(9);
    case 5: return ~work(1);
    }
    return 0;
}
// check: dense:
// check: tbb

int forward(int x) { return x > 3 ? work(x) : x; }
// check: forward:
// not: push
// check: b.w work

// The callee may read the buffer, so the frame must outlive the call.
void lend(void) { char buffer[16]; fill(buffer); }
// check: lend:
// check: bl fill

// run: -S -O2 %hard -fno-optimize-sibling-calls
// check: forward:
// check: bl work

// run: -S -O2 %hard %m4 -fstack-protector
// check: lend:
// check: __stack_chk_fail

// run: -S -O2 %hard-a32
// check: forward:
// next: cmp r0, #3
// next: bxle lr
// next: b work
