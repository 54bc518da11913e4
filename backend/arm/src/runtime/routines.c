// IEEE 754 binary16 arithmetic on bits, rounding to nearest with ties to even, for cores that lack it; and the sum of doubles.
//
// A half arrives in the low 16 bits of a word whose top may hold anything, and leaves the same way.
// `routines.ll` is this file as `halfcc --emit-ir` prints it. After a change, raise `VERSION` in `mod.rs` and run
// `HALFCC_BLESS=1 cargo test -p halfcc-tests --test suite -- held_ir`.

typedef unsigned int u32;
typedef unsigned long long u64;

#define HELPER static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)

enum { SIGN = 0x8000, INFINITE = 0x7c00, QUIET = 0x200, DEFAULT_NAN = 0x7e00, ONE = 0x3c00, ONE_HALF = 0x3800 };
enum { HIDDEN = 0x400, MAX_EXPONENT = 31 };

HELPER u32 magnitude(u32 h) { return h & 0x7fff; }
HELPER u32 exponent(u32 h) { return h >> 10 & 31; }
HELPER u32 fraction(u32 h) { return h & 0x3ff; }
HELPER int is_nan(u32 h) { return magnitude(h) > INFINITE; }
HELPER int is_normal(u32 h) { return ((h + HIDDEN) & 0x7800) != 0; }

// A finite half is significand(h) * 2^(scale(h) - 25).
HELPER u32 scale(u32 h) { return exponent(h) ? exponent(h) : 1; }
HELPER u32 significand(u32 h) { return exponent(h) ? fraction(h) | HIDDEN : fraction(h); }

// Rounds bits * 2^(e - 25), which is not zero. The lowest of the bits may stand for any remainder below it, provided
// that it ends up at least two places below the result's last one.
HELPER u32 round_to_half(u32 sign, int e, u32 bits) {
    int zeros = __builtin_clz(bits);
    bits <<= zeros;
    // One less than the exponent field, since adding the leading bit makes up the difference.
    e += 20 - zeros;
    if (RARELY((u32)e >= MAX_EXPONENT - 1)) {
        if (e > 0) return sign | INFINITE;
        if (e < -11) return sign;
        bits = bits >> -e | (bits << (32 + e) != 0);
        e = 0;
    }
    // A carry out of the fraction raises the exponent, at last to infinity.
    u32 result = sign + (e << 10) + (bits >> 21);
    return result + ((bits << 11 | (result & 1)) > 0x80000000);
}

u32 half_add(u32 a, u32 b) {
    if (a << 17 < b << 17) {
        u32 larger = b;
        b = a;
        a = larger;
    }
    u32 ea = exponent(a), eb = exponent(b), ma = fraction(a) | HIDDEN, mb = fraction(b) | HIDDEN;
    if (RARELY(ea == MAX_EXPONENT)) return is_nan(a) || ((a ^ b) & 0xffff) == SIGN ? a | QUIET : a;
    if (RARELY(eb == 0)) {
        if (fraction(b) == 0) return magnitude(a) ? a : a & b;
        ma = significand(a), mb = fraction(b);
        ea = scale(a), eb = 1;
    }
    // Beyond this b is less than a quarter of a's last place; within it, the sum is exact in 32 bits.
    if (RARELY(ea - eb > 12)) return a;
    ma <<= ea - eb;
    u32 sum = (a ^ b) & SIGN ? ma - mb : ma + mb;
    if (RARELY(sum == 0)) return 0;
    return round_to_half(a & SIGN, eb, sum);
}

// A product with an infinite or NaN factor.
HELPER u32 special_product(u32 a, u32 b) {
    if (is_nan(a)) return a | QUIET;
    if (is_nan(b)) return b | QUIET;
    return magnitude(a) && magnitude(b) ? ((a ^ b) & SIGN) | INFINITE : DEFAULT_NAN;
}

u32 half_multiply(u32 a, u32 b) {
    u32 sign = (a ^ b) & SIGN, e = exponent(a) + exponent(b), product = (fraction(a) | HIDDEN) * (fraction(b) | HIDDEN);
    if (RARELY(!is_normal(a) || !is_normal(b))) {
        if (exponent(a) == MAX_EXPONENT || exponent(b) == MAX_EXPONENT) return special_product(a, b);
        e = scale(a) + scale(b), product = significand(a) * significand(b);
        if (product == 0) return sign;
    }
    return round_to_half(sign, e - 25, product);
}

u32 half_divide(u32 a, u32 b) {
    u32 sign = (a ^ b) & SIGN, ma = fraction(a) | HIDDEN, mb = fraction(b) | HIDDEN;
    int e = exponent(a) - exponent(b);
    if (RARELY(!is_normal(a) || !is_normal(b))) {
        if (is_nan(a)) return a | QUIET;
        if (is_nan(b)) return b | QUIET;
        int overflows = magnitude(a) == INFINITE || magnitude(b) == 0;
        int vanishes = magnitude(b) == INFINITE || magnitude(a) == 0;
        if (overflows) return vanishes ? DEFAULT_NAN : sign | INFINITE;
        if (vanishes) return sign;
        int shift = __builtin_clz(significand(a)) - 21;
        ma = significand(a) << shift, mb = significand(b);
        e = scale(a) - shift - scale(b);
    }
    u32 quotient = (ma << 13) / mb;
    return round_to_half(sign, e + 12, quotient | (quotient * mb != ma << 13));
}

// a * b + c, rounded once. The terms are added in units of 2^-27, an eighth of the least half.
u32 half_multiply_add(u32 a, u32 b, u32 c) {
    if (RARELY(exponent(a) == MAX_EXPONENT || exponent(b) == MAX_EXPONENT)) {
        u32 product = special_product(a, b);
        return is_nan(c) ? c | QUIET : ((product ^ c) & 0xffff) == SIGN ? product | QUIET : product;
    }
    if (RARELY(exponent(c) == MAX_EXPONENT)) return is_nan(c) ? c | QUIET : c;
    u32 sign = (a ^ b) & SIGN, factors = significand(a) * significand(b);
    int shift = scale(a) + scale(b) - 23;
    u64 sum = shift >= 0 ? (u64)factors << shift : factors >> -shift | (factors << (32 + shift) != 0);
    u64 addend = (u64)significand(c) << (scale(c) + 2);
    if (sign == (c & SIGN)) {
        sum += addend;
    } else if (sum > addend) {
        sum -= addend;
    } else {
        sign = sum == addend ? 0 : c & SIGN;
        sum = addend - sum;
    }
    if (sum >> 43) return sign | INFINITE;
    if (sum == 0) return sign;
    int is_long = sum >> 32 != 0;
    return round_to_half(sign, is_long ? 9 : -2, is_long ? (u32)(sum >> 11) | ((u32)sum << 21 != 0) : (u32)sum);
}

u32 half_square_root(u32 h) {
    if (magnitude(h) == 0 || (h & 0xffff) == INFINITE) return h;
    if (is_nan(h)) return h | QUIET;
    if (h & SIGN) return DEFAULT_NAN;
    // Scale to 25 or 26 bits times an even power of two, then find the root's 13 bits one by one.
    int shift = __builtin_clz(significand(h)) - 7;
    shift += (scale(h) + 1 + shift) & 1;
    u32 rest = significand(h) << shift, root = 0;
    for (u32 bit = 1 << 24; bit; bit >>= 2) {
        u32 trial = root + bit;
        root >>= 1;
        if (rest >= trial) rest -= trial, root += bit;
    }
    return round_to_half(0, (scale(h) + 25 - shift) / 2, root | (rest != 0));
}

// A number that orders halves as their values do, with the two zeros equal.
HELPER int rank(u32 h) { return h & SIGN ? -(int)magnitude(h) : (int)magnitude(h); }

// 1 for equal, 2 for greater, 4 for less and 8 for unordered, as in the IR's predicates.
u32 half_compare(u32 a, u32 b) {
    if (RARELY(is_nan(a) || is_nan(b))) return 8;
    return rank(a) < rank(b) ? 4 : rank(a) > rank(b) ? 2 : 1;
}

// As `vminnm` and `vmaxnm` do it: a quiet NaN loses to a number, and -0 is less than +0.
HELPER u32 choose(u32 a, u32 b, int wants_larger) {
    if (RARELY(is_nan(a) || is_nan(b))) {
        if (is_nan(a) && !(a & QUIET)) return a | QUIET;
        if (is_nan(b) && !(b & QUIET)) return b | QUIET;
        return is_nan(b) ? a : b;
    }
    int a_is_larger = (a & b & SIGN ? (short)a < (short)b : (short)a > (short)b);
    return a_is_larger == wants_larger ? a : b;
}

u32 half_minimum(u32 a, u32 b) { return choose(a, b, 0); }
u32 half_maximum(u32 a, u32 b) { return choose(a, b, 1); }

// The bits of a half that lie below its units, if it is at least 1 and has any.
HELPER u32 below_units(u32 h) { return 0x3ff >> (exponent(h) - 15 & 31); }

// Rounds to an integer: a magnitude below 1 becomes 1 if `reaches_one`, and a larger one is cut after `bias` is added.
HELPER u32 to_integral(u32 h, int reaches_one, u32 bias) {
    if (exponent(h) < 15) return (h & SIGN) | (reaches_one ? ONE : 0);
    if (exponent(h) >= 25) return is_nan(h) ? h | QUIET : h;
    return (h + bias) & ~below_units(h);
}

HELPER u32 directed(u32 h, int is_away) { return to_integral(h, is_away && magnitude(h), is_away ? below_units(h) : 0); }

u32 half_round_down(u32 h) { return directed(h, h & SIGN); }
u32 half_round_up(u32 h) { return directed(h, ~h & SIGN); }
u32 half_round_to_zero(u32 h) { return directed(h, 0); }
u32 half_round_ties_away(u32 h) { return to_integral(h, magnitude(h) >= ONE_HALF, (below_units(h) + 1) >> 1); }

u32 half_round_ties_even(u32 h) {
    int is_odd = ((h | HIDDEN) & (below_units(h) + 1)) != 0;
    return to_integral(h, magnitude(h) > ONE_HALF, (below_units(h) >> 1) + is_odd);
}

u32 half_to_float(u32 h) {
    // The sign in its place, and the other 15 bits where a float has the low end of its exponent.
    u32 bits = (int)(h << 16) >> 3 & 0x8fffffff;
    if (RARELY(!is_normal(h))) {
        if (exponent(h)) return bits | (fraction(h) ? 0x7fc00000 : 0x7f800000);
        if (fraction(h) == 0) return bits;
        int shift = __builtin_clz(bits << 1) - 7;
        bits = (bits & 0x80000000) + (bits << shift) - (shift << 23);
    }
    return bits + (112 << 23);
}

u32 half_from_float(u32 f) {
    u32 sign = f >> 16 & SIGN, e = f >> 23 & 255;
    if (RARELY(e - 113 >= MAX_EXPONENT - 1)) {
        if (f << 1 > 0xff000000) return sign | DEFAULT_NAN | fraction(f >> 13);
        return round_to_half(sign, e - 125, (f & 0x7fffff) | 0x800000);
    }
    // The sign is shifted out of the half's 16 bits.
    return ((f - (112 << 23) + 0xfff + (f >> 13 & 1)) >> 13) | sign;
}

u32 half_from_double(u64 d) {
    u32 low = d, high = d >> 32;
    u32 sign = high >> 16 & SIGN, e = high >> 20 & 2047, top = (high & 0xfffff) | (low != 0);
    if (RARELY(e == 2047 && top)) return sign | DEFAULT_NAN | top >> 10;
    return round_to_half(sign, e - 1018, top | 0x100000);
}

// Towards zero. Infinities and NaNs have no integer value.
int half_to_integer(u32 h) {
    int whole = ((fraction(h) | HIDDEN) << 6) >> (31 - exponent(h));
    return h & SIGN ? -whole : whole;
}

u32 half_from_signed(int n) { return n ? round_to_half(n >> 16 & SIGN, 25, n < 0 ? -(u32)n : (u32)n) : 0; }
u32 half_from_unsigned(u32 n) { return n ? round_to_half(0, 25, n) : 0; }

typedef union { u64 bits; double number; } wide;

// libgcc's `__aeabi_dadd` misrounds a difference that falls below a power of two when the exponents are 33 apart.
// This does that one case itself.
u64 double_add(u64 a, u64 b) {
    const u64 hidden = 1ull << 52;
    u32 distance = (u32)(a >> 32) - (u32)(b >> 32);
    if (RARELY((distance + (32 << 20)) & 0x7c000000)) {
        u64 large = a << 1 < b << 1 ? b : a, small = a ^ b ^ large;
        u32 high = large >> 52 & 0x7ff, low = small >> 52 & 0x7ff;
        if ((a ^ b) >> 63 && high - (low ? low : 1) == 33 && high != 0x7ff && large % hidden < 1 << 20) {
            // How far the result lies below the power of two, where doubles are 2^32 of these units apart.
            long long below = (small % hidden | (low ? hidden : 0)) - (large << 44 >> 11);
            if (below > 0) return large - large % hidden - ((below + 0x7fffffff + (below >> 32 & 1)) >> 32);
        }
    }
    return (wide){.number = (wide){a}.number + (wide){b}.number}.bits;
}
