// run: -S %hard
typedef int four __attribute__((vector_size(16)));
void twice(four *v) {
    __asm__("vadd.i32 %q0, %q0, %q0" : "+w"(*v)); // error: no register for a vector operand
}
