// Searching for headers, reading each only when it must be read, and `#embed`.
// run: -E -P -std=c23 -Iinclude/first -Iinclude/second
#include "include/near.h"
#include "include/first/../once.h"
#define HEADER "include/guarded.h"
#include HEADER
#include HEADER
#undef GUARDED
#include HEADER
#define ANGLED <layer.h>
#include ANGLED
#embed "include/data.txt" limit(2) prefix(0,) suffix(,1)
#embed "include/data.txt" limit(0) if_empty(none)
// check: once 2
// next: near
// next: guarded
// next: guarded
// next: first
// next: second
// next: 0,72,105,1 none
// count: 1 once
