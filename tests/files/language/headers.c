// The C library's inline wrappers and its own <tgmath.h>, and idioms of start-up code.
// execute: -O2 -D_FORTIFY_SOURCE=2 -isystem /usr/arm-linux-gnueabihf/include
#include <error.h>
#include <fcntl.h>
#include <tgmath.h>

#include "include/check.h"

register char *stack asm("sp");
static const unsigned counts[] = {sizeof((int[]){1, 2, 3}) / sizeof(int), 1};

int main(void) {
    char text[8];
    volatile float four = 4;
    HAS_TYPE(sqrt(four), float);
    HAS_TYPE(pow(four, 2), double);
    HAS_TYPE(fabs(four * I), float);
    snprintf(text, sizeof text, "%g", sqrt(four));
    strcat(text, "!");
    CHECK(!strcmp(text, "2!") && open("", O_RDONLY) == -1 && counts[0] == 3);
    CHECK(stack <= text && text < stack + 256);
}
