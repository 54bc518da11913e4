/* A variadic function uses no VFP registers, even for named arguments and its result; 8-byte values
   take an even register pair or an 8-aligned slot; a _Float16 is not promoted (C23) and takes one word. */
#include <stdarg.h>
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

/* Registers and stack words are observed by calling through a volatile pointer of a word-level
   type. ISO C leaves such a call undefined; AAPCS32 (little-endian) fixes what it does. */
typedef uint32_t W;
typedef void (*any_fn)(void);
#define R(n) (n)        /* core register */
#define S(n) (4 + (n))  /* single-precision register */
#define K(n) (20 + (n)) /* stack word */
static W loc[K(6)];
static any_fn volatile target;

#ifdef __ARM_PCS_VFP
#define AT(vfp, base) (vfp)
static uint32_t fbits(float f) { uint32_t u; __builtin_memcpy(&u, &f, 4); return u; }
static float flt(uint32_t u) { float f; __builtin_memcpy(&f, &u, 4); return f; }
#define S_PARAMS(i, a, b, c, d) float a, float b, float c, float d,
#define S_SAVE(i, a, b, c, d) \
    loc[S(i)] = fbits(a), loc[S(i + 1)] = fbits(b), loc[S(i + 2)] = fbits(c), loc[S(i + 3)] = fbits(d);
#define S_ARGS(i, a, b, c, d) flt(loc[S(i)]), flt(loc[S(i + 1)]), flt(loc[S(i + 2)]), flt(loc[S(i + 3)]),
#define EACH_S(M) M(0, s0, s1, s2, s3) M(4, s4, s5, s6, s7) M(8, s8, s9, s10, s11) M(12, s12, s13, s14, s15)
#else
#define AT(vfp, base) (base)
#define EACH_S(M)
#endif

static NOINLINE void spy(W r0, W r1, W r2, W r3, EACH_S(S_PARAMS)
        W k0, W k1, W k2, W k3, W k4, W k5) {
    W k[] = {k0, k1, k2, k3, k4, k5};
    loc[R(0)] = r0, loc[R(1)] = r1, loc[R(2)] = r2, loc[R(3)] = r3;
    EACH_S(S_SAVE)
    for (int i = 0; i < 6; i++) loc[K(i)] = k[i];
}

struct place { int at; W value, mask; };
#define COUNT(a) ((int)(sizeof a / sizeof a[0]))

/* Caller side: did the last call to spy put each value in its place? */
static int placed(const struct place *p, int n) {
    for (int i = 0; i < n; i++)
        if ((loc[p[i].at] ^ p[i].value) & p[i].mask) return 0;
    return 1;
}

/* Callee side: call f with each value in its place and junk in every other bit. */
static volatile int received;
static int accepts(any_fn f, const struct place *p, int n) {
    for (int i = 0; i < COUNT(loc); i++) loc[i] = 0x5a5a5a00u + i;
    for (int i = 0; i < n; i++) loc[p[i].at] = (loc[p[i].at] & ~p[i].mask) | p[i].value;
    received = 0;
    target = f;
    ((__typeof__(&spy))target)(loc[0], loc[1], loc[2], loc[3], EACH_S(S_ARGS)
        loc[K(0)], loc[K(1)], loc[K(2)], loc[K(3)], loc[K(4)], loc[K(5)]);
    target = (any_fn)spy;
    return received;
}

static uint64_t dbits(double d) { uint64_t u; __builtin_memcpy(&u, &d, 8); return u; }

struct two_floats { float x, y; };

static const struct place mixed_at[] = {
    {R(0), 0x3f800000, ~0u}, {R(1), 9, ~0u},
    {R(2), 0, ~0u}, {R(3), 0x40040000, ~0u},
    {K(0), 3, ~0u}, {K(2), 4, ~0u},
    {K(3), 5, ~0u}, {K(4), 0x40c00000, ~0u},
    {K(5), 0x40e00000, ~0u},
};
static NOINLINE void mixed(float named, int n, ...) {
    va_list ap;
    va_start(ap, n);
    double d = va_arg(ap, double);
    int i = va_arg(ap, int);
    long long q = va_arg(ap, long long);
    struct two_floats t = va_arg(ap, struct two_floats);
    va_end(ap);
    received = named == 1 && n == 9 && d == 2.5 && i == 3 && q == 0x500000004 && t.x == 6 && t.y == 7;
}

static const struct place halves_at[] = {
    {R(0), 5, ~0u}, {R(1), 0x3c00, 0xffff},
    {R(2), 0x4000, 0xffff}, {R(3), 0x4200, 0xffff},
    {K(0), 0x4400, 0xffff}, {K(1), 0x4500, 0xffff},
};
static NOINLINE void halves(int n, ...) {
    va_list ap;
    int ok = n == 5;
    va_start(ap, n);
    for (int i = 1; i <= 5; i++) ok &= va_arg(ap, _Float16) == i;
    va_end(ap);
    received = ok;
}

static NOINLINE double result(int n, ...) {
    va_list ap;
    va_start(ap, n);
    double d = va_arg(ap, double);
    va_end(ap);
    return d;
}

int main(void) {
    struct two_floats t = {6, 7};
    target = (any_fn)spy;
    ((void (*)(float, int, ...))target)(1, 9, 2.5f, (char)3, 0x500000004LL, t);
    if (!placed(mixed_at, COUNT(mixed_at))) return 1;
    if (!accepts((any_fn)mixed, mixed_at, COUNT(mixed_at))) return 2;

    ((void (*)(int, ...))target)(5, 1.0f16, 2.0f16, 3.0f16, 4.0f16, 5.0f16);
    if (!placed(halves_at, COUNT(halves_at))) return 3;
    if (!accepts((any_fn)halves, halves_at, COUNT(halves_at))) return 4;

    target = (any_fn)result;
    /* 0.1 goes in through r2 and r3, skipping r1, and comes back in r0 and r1 */
    if (((uint64_t (*)(W, W, W, W))target)(1, 0x5a5a5a5au, 0x9999999au, 0x3fb99999u) != 0x3fb999999999999au) return 5;
    if (dbits(((double (*)(int, ...))target)(1, 0.1)) != 0x3fb999999999999au) return 6;
    return 0;
}

// execute: %cases -O{0,2}
