// Warnings that need no flag.
#include <stdarg.h>
__attribute__((deprecated("use new"))) void old(void);
__attribute__((warn_unused_result)) int important(void);
__attribute__((shiny)) int a;               // warning: unknown attribute 'shiny' ignored
_Float16 large = 65520.0f16;                // warning: overflows '_Float16' and becomes infinity
_Float16 largest = 65519.0f16;
_Float16 tiny = 1e-8;                       // warning: too small for '_Float16' and becomes zero
__fp16 integer = 100000;                    // warning: overflows '__fp16'
char narrow = 300;                          // warning: changes 300 to 44
signed char pattern = 0xff;
int sum = 0x7fffffff + 1;                   // warning: overflows 'int'
int skipped = 1 ? 0 : 1 << 40;
int two[2] = {1, 2, 3};                     // warning: excess element
char text[2] = "abc";                       // warning: too long
char exact[3] = "abc";
void half(h) __fp16 h; {}                   // warning: passes 'double' for this '__fp16' parameter

int *body(const int *constant, float *real, int array[4], ...) {
    int *p = constant;                      // warning: discards qualifiers
    p = real;                               // warning: incompatible pointer types in assigning 'float *' to 'int *'
    p = 1;                                  // warning: needs a cast
    a = p == real;                          // warning: distinct pointer types
    a = a << 32;                            // warning: by 32 bits is undefined
    a = a / 0;                              // warning: division by zero
    a = two[3];                             // warning: is outside 'int [2]'
    a = sizeof array;                       // warning: size of a pointer
    old();                                  // warning: 'old' is deprecated: use new
    important();                            // warning: should be used
    importan();                             // warning: implicit declaration of function 'importan'; did you mean 'important'?
    __builtin_va_list list;
    __builtin_va_start(list, array);
    va_arg(list, __fp16);                   // warning: is promoted to 'double'
    int local;
    return &local;                          // warning: address of a local variable
}
