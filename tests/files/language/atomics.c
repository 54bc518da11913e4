// Atomic operators and builtins give the values of their plain counterparts.
// execute: -O{0,2}
#include <stdatomic.h>

#include "include/check.h"

struct pair { short a, b; };
_Atomic signed char small = 127;
_Atomic long long wide;
_Atomic _Float16 half = 2048;
_Atomic double real;
_Atomic _Bool truth;
_Atomic struct pair pair;
int numbers[4];
int *_Atomic pointer = numbers;
atomic_flag flag = ATOMIC_FLAG_INIT;

int main(void) {
    CHECK(small++ == 127 && small == -128 && (small /= -4) == 32 && (small += 0.5) == 32 && (small |= 1) == 33);
    CHECK((wide = 1ll << 40) == 1ll << 40 && --wide == 0xffffffffff && (wide >>= 36) == 15);
    CHECK((half += 1) == 2048 && half-- == 2048 && half == 2047 && (real -= 1.5) == -1.5 && (truth += 2) == 1);
    CHECK(pointer++ == numbers && (pointer += 2) == numbers + 3 && atomic_fetch_sub(&pointer, 2) == numbers + 3);
    CHECK(pointer == numbers + 1);

    pair = (struct pair){1, 2};
    struct pair expected = {1, 3}, next = {5, 6};
    CHECK(!atomic_compare_exchange_strong(&pair, &expected, next) && expected.b == 2);
    CHECK(atomic_compare_exchange_strong(&pair, &expected, next) && atomic_load(&pair).a == 5);
    CHECK(atomic_exchange_explicit(&real, 2, memory_order_acq_rel) == -1.5 && atomic_is_lock_free(&real));
    CHECK(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    atomic_thread_fence(memory_order_seq_cst);
    CHECK(!atomic_flag_test_and_set(&flag));

    int plain = 6, out, *bytes = numbers;
    CHECK(__atomic_nand_fetch(&plain, 3, __ATOMIC_RELAXED) == ~2 && __sync_fetch_and_add(&plain, 4) == -3);
    CHECK(__sync_val_compare_and_swap(&plain, 0, 9) == 1 && __sync_bool_compare_and_swap(&plain, 1, 9));
    __atomic_load(&plain, &out, __ATOMIC_ACQUIRE);
    __sync_lock_release(&plain);
    CHECK(out == 9 && plain == 0 && __atomic_add_fetch(&bytes, 4, __ATOMIC_SEQ_CST) == numbers + 1);
}
