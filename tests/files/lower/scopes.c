// Every way out of a scope runs its cleanups and frees its variable-length arrays.
// execute: %soft-a32 %hard -O{0,2}
#include <string.h>

static char trail[32];
static void mark(char *letter) { strncat(trail, letter, 1), *letter = '?'; }
#define MARKED(name) __attribute__((cleanup(mark))) char name = #name[0]

static char leave(int how) {
    MARKED(a);
    for (int turn = 0; turn < 2; turn++) {
        MARKED(b);
        switch (how) {
        case 0: { MARKED(c); continue; }
        case 1: { MARKED(d); break; }
        case 2 ... 1000: { MARKED(e); goto out; }
        default: return b;
        }
        break;
    }
out:
    return a;
}

static int leaves(int how, char result, const char *expected) {
    trail[0] = 0;
    return leave(how) == result && !strcmp(trail, expected);
}

__attribute__((noinline)) static int reuses_the_stack(int size) {
    char *first = 0;
    int turn = 0;
again:;
    char array[size][size];
    array[size - 1][size - 1] = 1;
    if (!first) first = array[0];
    if (++turn < 100) goto again;
    return first == array[0] && sizeof array == 49;
}

static int interpret(const unsigned char *code) {
    static const void *const table[] = {&&add, &&twice, &&stop};
    int total = 0;
    goto *table[*code++];
add: total += 3; goto *table[*code++];
twice: total *= 2; if (total > 10) goto add; goto *table[*code++];
stop: return total;
}

int main(void) {
    if (!leaves(0, 'a', "cbcba") || !leaves(1, 'a', "dba") || !leaves(500, 'a', "eba") || !leaves(-1, 'b', "ba")) return 1;
    if (!reuses_the_stack(7)) return 2;
    return interpret((unsigned char[]){0, 1, 1, 2}) != 15;
}
