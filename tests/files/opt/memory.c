// What alias analysis may and may not conclude.
// run: --emit-ir=opt -O2
void unknown(void *);
int by_type(int *a, float *b) { *a = 1; *b = 2; return *a; }
// check: @by_type(
// check: ret i32 1
int by_restrict(int *restrict a, int *b) { *a = 2; *b = 5; return *a; }
// check: @by_restrict(
// check: ret i32 2
static int counter;
int by_name(char *p) { counter = 3; *p = 0; return counter; }
// check: @by_name(
// check: ret i32 3
int next(void) { return counter++; }
int through_char(int *a, char *b) { *a = 4; *b = 0; return *a; }
// check: @through_char(
// check: load i32
int escaped(int **p) { int x; unknown(&x); x = 5; **p = 6; return x; }
// check: @escaped(
// check: store i32 6
// next: load i32
void overwritten(int *p) { p[0] = 1; p[1] = 7; p[0] = 2; }
// check: @overwritten(
// not: store i32 1,
// check: store i32 2,
struct point { float x, y; int tag[2]; };
float in_pieces(struct point *p) { struct point a = *p, b; a.x += 1; b = a; return b.x + b.y; }
// check: @in_pieces(
// not: alloca
// check: ret float
static short weights[] = {3, 1, 4};
int never_written(void) { return weights[2]; }
// check: @never_written(
// check: ret i32 4
int twice(volatile int *p) { return *p + *p; }
// check: @twice(
// check: load volatile
// next: load volatile
