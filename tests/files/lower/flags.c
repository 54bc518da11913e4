// What the flags let the IR assume.
int sum(int *restrict a, const short *b) { return *a + *b; }
float same_expression(float a, float b, float c) { return a * b + c; }
float two_statements(float a, float b, float c) { float p = a * b; return p - c; }

// run: --emit-ir -O2
// check: @sum(ptr noalias
// check: load i32...!class
// check: add nsw i32
// count: 0 contract

// run: --emit-ir -O2 -fwrapv -fno-strict-aliasing
// count: 0 nsw
// count: 0 !class

// run: --emit-ir -ffp-contract=on
// check: fmul contract
// next: fadd contract
// check: fmul float
// next: fsub float

// run: --emit-ir -ffp-contract=fast
// count: 4 contract
