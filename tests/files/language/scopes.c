// Variable-length arrays, cleanups, jumps, old-style definitions and GNU expressions.
// execute: -O{0,2} -w
#include "include/check.h"

static char trace[16];
static void note(char *letter) { strncat(trace, letter, 1); }
#define GUARD(letter) __attribute__((cleanup(note))) char guard_##letter = #letter[0]

static int leave(int how) {
    GUARD(a);
    for (GUARD(b);;) {
        GUARD(c);
        if (how == 0) return strlen(trace);
        if (how == 1) goto out;
        break;
    }
    note("-");
out:
    return ({ GUARD(d); strlen(trace); });
}

static int corner(int rows, int columns, int matrix[rows][columns]) {
    return matrix[rows - 1][columns - 1] + sizeof *matrix;
}

static int interpret(const char *code) {
    static void *const table[] = {&&stop, &&increment, &&twice};
    int value = 0;
    goto *table[*code++];
increment: value++; goto *table[*code++];
twice: value *= 2; goto *table[*code++];
stop: return value;
}

static double old(c, f, n) char c; float f; { return c + f + n; }

typedef union { int *number; char *text; } __attribute__((transparent_union)) any;
static int first(any pointer) { return *pointer.text; }
struct pair { int a[2]; };
static struct pair pair(int n) { return (struct pair){{n, n + 1}}; }
int target(void) { return 7; }
int other_name(void) __attribute__((alias("target")));
extern int absent(void) __attribute__((weak));

int main(void) {
    CHECK(leave(0) == 0 && !strcmp(trace, "cba"));
    *trace = 0;
    CHECK(leave(1) == 2 && !strcmp(trace, "cbda"));
    *trace = 0;
    CHECK(leave(2) == 3 && !strcmp(trace, "cb-da"));

    int n = 3;
    typedef int row[n++];
    row matrix[n];
    n = 100;
    CHECK(sizeof(row) == 12 && sizeof matrix == 48 && &matrix[3] - &matrix[1] == 2);
    matrix[3][2] = 5;
    row *last = matrix;
    last += 2, last++;
    CHECK(corner(4, 3, matrix) == 17 && (*last)[2] == 5 && ((int (*)[n / 50])matrix)[5][1] == 5);
    CHECK(sizeof *last++ == 12 && last == matrix + 4 && sizeof(char[n++]) == 100 && n == 101);
    for (int i = 0; i < 10000; i++) {
        volatile char large[n * 100];
        large[0] = 1;
    }

    CHECK(interpret("\1\2\1\2") == 6 && old(257, 1.5, 2) == 4.5 && first("a") == 'a');
    CHECK(pair(4).a[1] == 5 && (n-- ?: 0) == 101 && other_name() == 7 && !absent);
    CHECK(({ __label__ done; goto done; n = 0; done: n; }) + ({ __label__ done; done: 1; }) == 101);
    switch (n) {
    case 90 ... 110: break;
    default: CHECK(0);
    }
    struct { unsigned small : 2; int tiny : 3; _Bool flag; } bits = {3, 3, 1};
    CHECK(bits.small++ == 3 && !bits.small && ++bits.tiny == -4 && (bits.small = 6) == 2 && bits.small - 3 < 0);
    CHECK((bits.small /= -1) == 2 && ++bits.flag == 1 && bits.flag-- && !bits.flag);
}
