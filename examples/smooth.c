// Smooths a step with the filter in fir.c:  halfcc --run -O2 examples/smooth.c examples/fir.c
#include <stdio.h>

void fir(_Float16 *restrict out, const _Float16 *in, const _Float16 *taps, int tap_count, int n);

int main(void) {
    const _Float16 step[] = {0, 0, 0, 1, 1, 1, 1}, taps[] = {0.2f16, 0.6f16, 0.2f16};
    _Float16 out[5];
    fir(out, step, taps, 3, 5);
    for (int i = 0; i < 5; i++)
        printf("%g\n", (double)out[i]);
    return 0;
}
