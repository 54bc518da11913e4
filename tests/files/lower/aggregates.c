// A result is built in place only where the callee cannot see the difference.
// execute: %soft-a32 %hard -O{0,2}
#include <stdarg.h>
#define NOINLINE __attribute__((noinline))

struct triple { int a, b, c; };
struct odd { char bytes[7]; };
struct large { char bytes[67]; };
typedef union __attribute__((transparent_union)) { const int *number; const char *text; } either;

static struct triple shared = {1, 2, 3};
NOINLINE static struct triple rotate(const struct triple *p) { struct triple r; r.a = p->b; r.b = p->c; r.c = p->a; return r; }
NOINLINE static struct triple rotate_shared(void) { return rotate(&shared); }
NOINLINE static struct triple rotate_value(struct triple p) { return rotate(&p); }
NOINLINE static int spoil(struct large l) { return l.bytes[66]++; }
NOINLINE static struct odd reverse(struct odd o) { return (struct odd){{o.bytes[6], [6] = o.bytes[0]}}; }
NOINLINE static int first(either e) { return *e.number; }

NOINLINE static double total(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = va_arg(list, struct odd).bytes[6];
    sum += va_arg(list, long long);
    sum += va_arg(list, _Float16);
    sum += va_arg(list, struct large).bytes[66];
    sum += __imag__ va_arg(list, _Complex double);
    va_end(list);
    return sum;
}

int main(void) {
    shared = rotate_shared();
    struct triple local = shared;
    local = rotate(&local);
    struct triple private = local;
    private = rotate_value(private);
    if (shared.c != 1 || local.c != 2 || private.c != 3 || (private.a ? local : shared).a != 3) return 1;
    struct __attribute__((packed)) { char pad; struct large large; } holder = {.large.bytes[66] = 9};
    if (spoil(holder.large) != 9 || holder.large.bytes[66] != 9) return 2;
    struct odd odd = reverse((struct odd){"abcdefg"});
    if (odd.bytes[0] != 'g' || odd.bytes[6] != 'a' || first(&shared.a) != 2) return 3;
    return total(0, odd, 1000ll, 0.5f16, holder.large, __builtin_complex(1.0, 20000.0)) != 21106.5;
}
