/* Prints a digest of what each of FUNCTIONS stores. */
#include <stdio.h>
#include <string.h>

#define F(name) void name(void *, const void *, int);
FUNCTIONS
#undef F
#define F(name) name,
static void (*const functions[])(void *, const void *, int) = {FUNCTIONS};

int main(void) {
    static _Alignas(8) unsigned char in[1200], out[1200];
    unsigned state = 1;
    for (unsigned i = 0; i < sizeof in; i++) {
        state = state * 1664525 + 1013904223;
        in[i] = state >> 30 ? state >> 16 : "\0\x7f\x80\xff"[state >> 16 & 3];
    }
    for (unsigned f = 0; f < sizeof functions / sizeof *functions; f++) {
        unsigned digest = 0;
        for (int n = 3; n < 40; n += 10) {
            memset(out, 0x5a, sizeof out);
            functions[f](out, in + 8 * (n / 10), n);
            for (unsigned i = 0; i < sizeof out; i++)
                digest = digest * 31 + out[i];
        }
        printf("%x\n", digest);
    }
    return 0;
}
