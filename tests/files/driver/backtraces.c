// run: -fsyntax-only
#include "include/broken.h"
#define INNER(x) (x + undeclared_in_macro)
#define OUTER(x) INNER(x)
int f(int a) { return OUTER(a); }
// status: 1
// check: include/broken.h:1:19: error: ...undeclared_in_header
// check: 1 │ int from_header = undeclared_in_header;
// check: backtraces.c:2:10: note: included from here
// check: backtraces.c:5:23: error: ...undeclared_in_macro
// check: 5 │ int f(int a) { return OUTER(a); }
// check: backtraces.c:4:18: note: in the expansion of macro 'OUTER'
// check: backtraces.c:3:23: note: in the expansion of macro 'INNER'

// run: -fsyntax-only -fmax-errors=1
// status: 1
// count: 1 error:
// check: there are more errors
