// Sections, linkage, aliases, start-up lists, thread-local objects and awkward names all reach the linked program.
// execute: %hard %hard-a32 -O{0,2} {,-c} {-fno-pie,-fPIC}
// execute: %m4 -O2 {,-c} {,-fdata-sections}
#define CHECK(condition) \
    if (!(condition)) return __LINE__

int spaced __asm__("a name; with # marks @ and, commas") = 3;
int r0 = 4, sp = 5, été = 6, dollar$ = 7;
__attribute__((noinline)) int lr(void) { return r0 + sp; }
__attribute__((noinline)) int odd(void) __asm__("1st.function");
int odd(void) { return 8; }

int answer(void) { return 42; }
int also_answer(void) __attribute__((alias("answer")));
extern int also_r0 __attribute__((weak, alias("r0")));
extern int absent __attribute__((weak));
extern void missing(void) __attribute__((weak));
__attribute__((visibility("hidden"))) extern int never_used;
__attribute__((common)) long long shared;

_Thread_local int counter = 9;
static _Thread_local char zeros[5];

static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
__attribute__((constructor)) static void third(void) { order = order * 10 + 3; }

__attribute__((section(".text.special"), noinline)) int placed(void) { return 10; }
__attribute__((section(".data.special"))) int placed_zero;
_Alignas(256) char aligned[3] = "ab";
struct __attribute__((packed)) { char tag; const char *text; int (*call)(void); } const packed = {1, "\"\\\n\1" "1" + 1, answer};
short sparse[100] = {1, [70] = 2};

int jump(int which) {
    static void *const labels[] = {&&zero, &&one};
    goto *labels[which];
zero:
    return 11;
one:
    return 12;
}

int main(void) {
    CHECK(spaced == 3 && lr() == 9 && été == 6 && dollar$ == 7 && odd() == 8);
    CHECK(also_answer() == 42 && also_r0 == 4 && !&absent && !missing && shared == 0);
    CHECK(++counter == 10 && zeros[r0]++ == 0 && zeros[4] == 1);
    CHECK(order == 123 && placed() == 10 && placed_zero == 0);
    char *volatile address = aligned;
    CHECK((unsigned)address % 256 == 0 && address[1] == 'b');
    __typeof__(packed) *volatile record = &packed;
    CHECK(record->text[0] == '\\' && record->text[2] == 1 && record->text[3] == '1' && record->call() == 42);
    CHECK(sparse[0] == 1 && sparse[70] == 2 && sparse[99] == 0);
    CHECK(jump(r0 - 4) == 11 && jump(r0 - 3) == 12);
    return 0;
}
