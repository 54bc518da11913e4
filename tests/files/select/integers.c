// Operations that fold into one instruction.
// run: -S -O2 %hard %hard-a32 %m4
typedef long long s64;
typedef unsigned long long u64;

int shifted(int a, int b) { return a - (b >> 3); }
// check: shifted:
// next: sub r0, r0, r1, asr #3
int accumulate(int a, int b, int c) { return a - b * c; }
// check: accumulate:
// next: mls r0, r1, r2, r0
int field(unsigned a) { return a >> 5 & 0x7ff; }
// check: field:
// next: ubfx r0, r0, #5, #11
unsigned insert(unsigned a, unsigned b) { return (a & ~0xff0) | (b << 4 & 0xff0); }
// check: insert:
// next: bfi r0, r1, #4, #8
int add_byte(int a, unsigned b) { return a + (b >> 8 & 0xff); }
// check: add_byte:
// next: uxtab r0, r0, r1, ror #8
int to_pixel(int a) { return a >> 4 < 0 ? 0 : a >> 4 > 255 ? 255 : a >> 4; }
// check: to_pixel:
// next: usat r0, #8, r0, asr #4
int halves(int a, int b) { return (a >> 16) * (short)b; }
// check: halves:
// next: smul
// not: sxth
s64 long_accumulate(s64 total, int a, int b) { return total + (s64)a * b; }
// check: long_accumulate:
// next: smlal r0, r1, r2, r3
int q31_product(int a, int b) { return ((s64)a * b + 0x80000000) >> 32; }
// check: q31_product:
// next: smmulr r0, r0, r1
int q15_product(short a, short b) { int r = a * b >> 15; return r > 32767 ? 32767 : r < -32768 ? -32768 : r; }
// check: q15_product:
// check: ssat r0, #16, r0, asr #15
u64 halve(u64 a) { return a >> 1; }
// check: halve:
// next: lsrs r1, r1, #1
// next: rrx r0, r0
unsigned tenth(unsigned a) { return a / 10; }
// check: tenth:
// not: div
// check: umull
int checked_sum(int a, int b) { int sum; return __builtin_add_overflow(a, b, &sum) ? 0 : sum; }
// check: checked_sum:
// not: eor
// check: movvs

// Without a divide instruction, one call serves for the quotient and the remainder.
// run: -S -O2 %hard
// count: 1 __aeabi_idiv
int both(int a, int b) { return a / b * 3 + a % b; }
