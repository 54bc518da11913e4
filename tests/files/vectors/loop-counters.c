// Only one value can be in lr: two hardware loops behind one branch, and counters that outlive their loops.
// execute: %mve %m55-nomve -O2
#define KEEP __attribute__((weak))
KEEP int twice(int x) { return 2 * x; }

KEEP int either(const volatile int *p, unsigned count, int which) {
    int sum = 0;
    if (count == 0)
        return 0;
    if (which)
        do sum += *p++; while (--count);
    else
        do sum ^= *p++; while (--count);
    return sum;
}

KEEP int left_over(const volatile int *p, unsigned count, unsigned again) {
    for (; count != 0; count--)
        if (*p++ == 4)
            break;
    int sum = twice(count);
    for (; again != 0; again--)
        sum += *p++;
    return sum + count;
}

int main(void) {
    static const int numbers[] = {1, 2, 4, 8, 16, 32, 3};
    return !(either(numbers, 7, 1) == 66 && either(numbers, 7, 0) == 60 && left_over(numbers, 7, 2) == 39);
}
