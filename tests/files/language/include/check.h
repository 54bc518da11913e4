// A failed check prints its line and ends the program.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : (printf("line %d: %s\n", __LINE__, #__VA_ARGS__), exit(1)))
#define HAS_TYPE(expression, ...) _Static_assert(_Generic((expression), __VA_ARGS__: 1, default: 0), #expression)
