/* A half travels in the low 16 bits of its own register or stack word; the other bits may be junk.
   AAPCS32 lists only float, double and vector aggregates as VFP candidates, so a struct of halves
   goes in core registers even under the VFP variant: {1, 2} is 0x40003c00 in r0. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

/* Registers and stack words are observed by calling through a volatile pointer of a word-level
   type. ISO C leaves such a call undefined; AAPCS32 (little-endian) fixes what it does. */
typedef uint32_t W;
typedef void (*any_fn)(void);
#define R(n) (n)        /* core register */
#define S(n) (4 + (n))  /* single-precision register */
#define K(n) (20 + (n)) /* stack word */
static W loc[K(2)];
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
        W k0, W k1) {
    W k[] = {k0, k1};
    loc[R(0)] = r0, loc[R(1)] = r1, loc[R(2)] = r2, loc[R(3)] = r3;
    EACH_S(S_SAVE)
    for (int i = 0; i < 2; i++) loc[K(i)] = k[i];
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
        loc[K(0)], loc[K(1)]);
    target = (any_fn)spy;
    return received;
}

static uint16_t bits(_Float16 h) { uint16_t u; __builtin_memcpy(&u, &h, 2); return u; }

struct two_halves { _Float16 a, b; };
struct three_halves { _Float16 a, b, c; };

static const struct place scalars_at[] = {
    {AT(S(0), R(0)), 0x3c00, 0xffff}, {AT(S(2), R(2)), 0, ~0u},
    {AT(S(3), R(3)), 0x40000000, ~0u}, {AT(S(1), K(0)), 0x4200, 0xffff},
    {AT(S(4), K(1)), 0x4400, 0xffff},
};
static NOINLINE void scalars(_Float16 a, double b, _Float16 c, _Float16 d) {
    received = a == 1 && b == 2 && c + d == 7 && bits(c) == 0x4200;
}

static const struct place aggregate_at[] = {
    {R(0), 0x40003c00, ~0u}, {R(1), 0x4200, 0xffff},
    {AT(S(0), R(2)), 0x4400, 0xffff}, {AT(R(2), R(3)), 5, ~0u},
};
static NOINLINE void aggregate(struct three_halves s, _Float16 d, int e) {
    received = s.a == 1 && s.b == 2 && s.c == 3 && d == 4 && e == 5;
}

static struct two_halves pair = {1, 2};
static NOINLINE struct two_halves load_pair(const struct two_halves *p) { return *p; }
static struct two_halves (*volatile load_pair_fn)(const struct two_halves *) = load_pair;

int main(void) {
    target = (any_fn)spy;
    ((__typeof__(&scalars))target)(1, 2, 3, 4);
    if (!placed(scalars_at, COUNT(scalars_at))) return 1;
    if (!accepts((any_fn)scalars, scalars_at, COUNT(scalars_at))) return 2;

    /* an ordinary call: right under any convention that caller and callee share */
    struct two_halves got = load_pair_fn(&pair);
    if (bits(got.a) != 0x3c00 || bits(got.b) != 0x4000) return 3;

    struct three_halves s = {1, 2, 3};
    ((__typeof__(&aggregate))target)(s, 4, 5);
    if (!placed(aggregate_at, COUNT(aggregate_at))) return 4;
    if (!accepts((any_fn)aggregate, aggregate_at, COUNT(aggregate_at))) return 5;

    target = (any_fn)load_pair;
    if (((W (*)(const struct two_halves *))target)(&pair) != 0x40003c00u) return 6;
    return 0;
}

// execute: %cases -O{0,2}
