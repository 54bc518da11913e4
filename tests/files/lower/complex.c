// Complex products and quotients, with the infinities that Annex G asks for.
// execute: %soft %hard %m4 -O{0,2}
#define CHECK(name, type) \
    __attribute__((noinline)) _Complex type name##_product(_Complex type a, _Complex type b) { return a * b; } \
    __attribute__((noinline)) _Complex type name##_quotient(_Complex type a, _Complex type b) { return a / b; } \
    static int name(void) { \
        _Complex type a = __builtin_complex((type)3, (type)4), b = __builtin_complex((type)1, (type)-2); \
        _Complex type product = name##_product(a, b); \
        _Complex type infinite = name##_product(__builtin_complex((type)__builtin_inff(), (type)__builtin_nanf("")), b); \
        a *= 100; \
        return __real__ product != 11 || __imag__ product != -2 || name##_quotient(product, b) * 100 != a || \
               name##_quotient(a, a) != 1 || !__builtin_isinf(__real__ infinite); \
    }
CHECK(halves, _Float16)
CHECK(floats, float)
CHECK(doubles, double)

int main(void) { return halves() | floats() << 1 | doubles() << 2; }
