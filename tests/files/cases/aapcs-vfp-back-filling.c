/* Under the VFP variant a float back-fills the gap a double leaves, until one VFP argument goes to the
   stack; after that nothing back-fills and no struct is split. (float, double, float) is s0, d1, s1. */
#include <stdint.h>

#define NOINLINE __attribute__((noinline))

/* Registers and stack words are observed by calling through a volatile pointer of a word-level
   type. ISO C leaves such a call undefined; AAPCS32 (little-endian) fixes what it does. */
typedef uint32_t W;
typedef void (*any_fn)(void);
#define R(n) (n)        /* core register */
#define S(n) (4 + (n))  /* single-precision register */
#define K(n) (20 + (n)) /* stack word */
static W loc[K(20)];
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
        W k0, W k1, W k2, W k3, W k4, W k5, W k6, W k7, W k8, W k9,
        W k10, W k11, W k12, W k13, W k14, W k15, W k16, W k17, W k18, W k19) {
    W k[] = {k0, k1, k2, k3, k4, k5, k6, k7, k8, k9,
             k10, k11, k12, k13, k14, k15, k16, k17, k18, k19};
    loc[R(0)] = r0, loc[R(1)] = r1, loc[R(2)] = r2, loc[R(3)] = r3;
    EACH_S(S_SAVE)
    for (int i = 0; i < 20; i++) loc[K(i)] = k[i];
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
        loc[K(0)], loc[K(1)], loc[K(2)], loc[K(3)], loc[K(4)], loc[K(5)],
        loc[K(6)], loc[K(7)], loc[K(8)], loc[K(9)], loc[K(10)], loc[K(11)],
        loc[K(12)], loc[K(13)], loc[K(14)], loc[K(15)], loc[K(16)], loc[K(17)],
        loc[K(18)], loc[K(19)]);
    target = (any_fn)spy;
    return received;
}

struct three_floats { float x, y, z; };
struct four_ints { int v[4]; };

static const struct place gap_at[] = {
    {AT(S(0), R(0)), 0x3f800000, ~0u}, {AT(S(2), R(2)), 0xcccccccd, ~0u},
    {AT(S(3), R(3)), 0x4000cccc, ~0u}, {AT(S(1), K(0)), 0x40400000, ~0u},
};
static NOINLINE void gap(float a, double b, float c) { received = a == 1 && b == 2.1 && c == 3; }

static const struct place closed_at[] = {
    {AT(S(0), R(0)), 0x3f800000, ~0u}, {AT(S(2), R(2)), 0, ~0u},
    {AT(S(3), R(3)), 0x40000000, ~0u}, {AT(S(4), K(0)), 0, ~0u},
    {AT(S(5), K(1)), 0x40080000, ~0u}, {AT(S(6), K(2)), 0, ~0u},
    {AT(S(7), K(3)), 0x40100000, ~0u}, {AT(S(8), K(4)), 0, ~0u},
    {AT(S(9), K(5)), 0x40140000, ~0u}, {AT(S(10), K(6)), 0, ~0u},
    {AT(S(11), K(7)), 0x40180000, ~0u}, {AT(S(12), K(8)), 0, ~0u},
    {AT(S(13), K(9)), 0x401c0000, ~0u}, {AT(S(14), K(10)), 0x33333333, ~0u},
    {AT(S(15), K(11)), 0x40203333, ~0u}, {AT(K(0), K(12)), 0x33333333, ~0u},
    {AT(K(1), K(13)), 0x40223333, ~0u}, {AT(K(2), K(14)), 0x41200000, ~0u},
};
static NOINLINE void closed(float a, double b, double c, double d, double e, double f, double g, double h,
                            double i, float j) {
    received = a == 1 && b + c + d + e + f + g == 27 && h == 8.1 && i == 9.1 && j == 10;
}

static const struct place unsplit_at[] = {
    {AT(S(0), R(0)), 0, ~0u}, {AT(S(1), R(1)), 0x3ff00000, ~0u},
    {AT(S(2), R(2)), 0, ~0u}, {AT(S(3), R(3)), 0x40000000, ~0u},
    {AT(S(4), K(0)), 0, ~0u}, {AT(S(5), K(1)), 0x40080000, ~0u},
    {AT(S(6), K(2)), 0, ~0u}, {AT(S(7), K(3)), 0x40100000, ~0u},
    {AT(S(8), K(4)), 0, ~0u}, {AT(S(9), K(5)), 0x40140000, ~0u},
    {AT(S(10), K(6)), 0, ~0u}, {AT(S(11), K(7)), 0x40180000, ~0u},
    {AT(S(12), K(8)), 0, ~0u}, {AT(S(13), K(9)), 0x401c0000, ~0u},
    {AT(K(0), K(10)), 0x41000000, ~0u}, {AT(K(1), K(11)), 0x41100000, ~0u},
    {AT(K(2), K(12)), 0x41200000, ~0u}, {AT(R(0), K(13)), 11, ~0u},
    {AT(K(3), K(14)), 12, ~0u}, {AT(K(4), K(15)), 13, ~0u},
    {AT(K(5), K(16)), 14, ~0u}, {AT(K(6), K(17)), 15, ~0u},
    {AT(K(7), K(18)), 16, ~0u},
};
static NOINLINE void unsplit(double a, double b, double c, double d, double e, double f, double g,
                             struct three_floats t, int i, struct four_ints q, int j) {
    received = a + b + c + d + e + f + g == 28 && t.x == 8 && t.z == 10 && i == 11 && q.v[0] == 12 &&
               q.v[3] == 15 && j == 16;
}

int main(void) {
    /* spy reads 20 stacked words whatever it was passed, and on bare metal RAM ends just above this frame. */
    volatile W headroom[20];
    headroom[0] = 0;
    target = (any_fn)spy;
    ((__typeof__(&gap))target)(1, 2.1, 3);
    if (!placed(gap_at, COUNT(gap_at))) return 1;
    if (!accepts((any_fn)gap, gap_at, COUNT(gap_at))) return 2;

    ((__typeof__(&closed))target)(1, 2, 3, 4, 5, 6, 7, 8.1, 9.1, 10);
    if (!placed(closed_at, COUNT(closed_at))) return 3;
    if (!accepts((any_fn)closed, closed_at, COUNT(closed_at))) return 4;

    struct three_floats t = {8, 9, 10};
    struct four_ints q = {{12, 13, 14, 15}};
    ((__typeof__(&unsplit))target)(1, 2, 3, 4, 5, 6, 7, t, 11, q, 16);
    if (!placed(unsplit_at, COUNT(unsplit_at))) return 5;
    if (!accepts((any_fn)unsplit, unsplit_at, COUNT(unsplit_at))) return 6;
    return 0;
}

// execute: %cases -O{0,2}
