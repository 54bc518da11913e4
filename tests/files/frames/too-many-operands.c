// run: -S -O{0,2} %hard
void f(int *p) {
    __asm__("" ::"l"(p[0]), "l"(p[1]), "l"(p[2]) : "r0", "r1", "r2", "r3", "r4", "r5"); // error: more registers than are free
}
