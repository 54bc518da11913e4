#include <stdio.h>

#include "gain.h"

int main(void) {
    printf("%d\n", twice((int)amplify(7)));
    return 0;
}
