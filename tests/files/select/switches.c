// Every way to lower a switch picks the target that a chain of comparisons picks.
// execute: %hard %soft-a32 %m4 -w -O{0,2,s}
#define CASES(X) X(-2147483647 - 1, 1) X(-70, 2) X(-3, 3) X(-1, 4) X(2, 5) X(3, 6) X(4, 7) X(5, 8) X(7, 9) X(8, 5) X(9, 1) \
    X(100, 2) X(102, 2) X(104, 2) X(107, 3) X(110, 2) X(119, 3) X(125, 2) X(1000, 4) X(1001, 4) X(1002, 4) X(2147483647, 6)
#define LABEL(key, result) case key: return seen += result;
#define TEST(key, result) x == (key) ? result :

static volatile int seen;

#define CHECK(T, name) \
    __attribute__((noinline)) int name(T x) { switch (x) { CASES(LABEL) } return seen; } \
    static int name##_agrees(T x) { seen = 0; return name(x) == (CASES(TEST) 0); }
CHECK(signed char, of_byte)
CHECK(int, of_int)
CHECK(unsigned, of_unsigned)
CHECK(long long, of_long_long)

int main(void) {
    static const long long starts[] = {-100, 900, 2147483547, -2147483700, 4294967196, 0x7fffffffffffff00};
    for (int start = 0; start < 6; start++)
        for (long long x = starts[start]; x < starts[start] + 250; x++)
            if (!(of_byte_agrees(x) && of_int_agrees(x) && of_unsigned_agrees(x) && of_long_long_agrees(x)))
                return 1;
    return 0;
}
