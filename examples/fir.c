// A half-precision FIR filter in plain C. Each output keeps its order of additions, so every core gives the same bits.
void fir(_Float16 *restrict out, const _Float16 *in, const _Float16 *taps, int tap_count, int n) {
    for (int i = 0; i < n; i++) {
        _Float16 sum = 0;
        for (int k = 0; k < tap_count; k++)
            sum += in[i + k] * taps[k];
        out[i] = sum;
    }
}
