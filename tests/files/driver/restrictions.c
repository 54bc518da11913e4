static int small(int x) { return x + 1; }
int other(int);
int caller(int x) { return other(small(x)); }

// run: -S -O2
// not: bl

// run: -S -O2 -fno-inline
// check: bl small

// run: -S -O2 -fno-optimize-sibling-calls
// check: bl other

// run: --emit-ir -Os
// check: optsize
