const char *name = __FILE__;
int f(void) { return 0; }

// run: -S -g -ffile-prefix-map=prefix-=moved/
// check: moved/maps.c
// count: 0 prefix-maps.c

// run: -S -g -fdebug-prefix-map=prefix-=moved/
// count: 1 prefix-maps.c
