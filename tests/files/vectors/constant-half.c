// A shuffle takes one D register from a constant, which MVE has no immediate for.
// execute: %simd -O2 {,-c}
typedef long long pair __attribute__((vector_size(16)));

__attribute__((weak)) pair low_and_one(pair a) { return __builtin_shufflevector(a, (pair){0, -1}, 0, 3); }

int main(void) {
    pair result = low_and_one((pair){5, 6});
    return !(result[0] == 5 && result[1] == -1);
}
