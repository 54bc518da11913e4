// The report covers what this file declares, also again or through a macro, and nothing of its headers.
// run: --print-abi %soft
// count: 3 base variant
// count: 0 div_t
#include <stdlib.h>
#define DECLARE(name) int name(long long);

int abs(int);
// check: int abs(int)
DECLARE(from_macro)
// check: int from_macro(long long)
int old();
// check: no prototype
struct incomplete by_value(void);
// check: cannot be called
