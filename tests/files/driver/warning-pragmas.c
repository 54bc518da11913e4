// run: -fsyntax-only
int before(void) { return 1 / 0; } // warning: [-Wdiv-by-zero]
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
int ignored(void) { return 1 / 0; }
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wdiv-by-zero"
int raised(void) { return 1 / 0; } // error: [-Werror=div-by-zero]
#pragma GCC diagnostic pop
int ignored_again(void) { return 1 / 0; }
#pragma GCC diagnostic pop
int after(void) { return 1 / 0; } // warning: [-Wdiv-by-zero]
#pragma GCC diagnostic warning "-Wunused-variable"
void optional(void) { int idle; } // warning: [-Wunused-variable]
