// What every generated program starts with. A NaN's sign and payload may vary, so all NaNs are hashed alike.
int printf(const char *, ...);
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef _Float16 f16;
typedef __fp16 s16;
typedef float f32;
typedef double f64;

static u32 hash, state;

// GCC 12 folds `0 - (float)i` to a negation, which gives -0 for 0.
#ifdef __halfcc__
enum { zero };
#else
static int zero;
#endif

static inline u16 bits16(f16 x) { return x != x ? 0x7e00 : (union { f16 number; u16 bits; }){x}.bits; }
static inline u32 bits32(f32 x) { return x != x ? 0x7fc00000 : (union { f32 number; u32 bits; }){x}.bits; }
static inline f16 half_from_bits(u16 bits) {
    f16 number;
    __builtin_memcpy(&number, &bits, 2);
    return number;
}
static inline u32 little32(const u8 *p) { return p[0] | p[1] << 8 | p[2] << 16 | (u32)p[3] << 24; }
static inline u32 big32(const u8 *p) { return ((u32)p[0] << 24) + (p[1] << 16) + (p[2] << 8) + p[3]; }
static inline u32 big16(const u8 *p) { return p[0] << 8 | p[1]; }

__attribute__((noinline)) static void mix_integer(u64 x) { hash = (hash ^ hash >> 15 ^ (u32)x) * 0x01000193 + (u32)(x >> 32); }
__attribute__((noinline)) static void mix_float(f64 x) { mix_integer(x != x ? 1 : (union { f64 number; u64 bits; }){x}.bits); }

// Numbers of every size and either sign.
__attribute__((noinline)) static i64 next_integer(void) {
    state = state * 1664525 + 1013904223;
    return (i64)(state * 0x9e3779b97f4a7c15) >> (state >> 31 ? state >> 20 & 63 : 60);
}
__attribute__((noinline)) static f64 next_float(void) {
    next_integer();
    u16 bits = state >> 12;
    return state >> 29 ? (i16)bits / 3001.0 : half_from_bits(bits);
}

#define IS_FLOAT(x) (__builtin_classify_type((x) + 0) == 8)
#define MIX(x) (IS_FLOAT(x) ? mix_float(x) : mix_integer(x))
#define FILL(x) (IS_FLOAT(x) ? (void)((x) = next_float()) : (void)((x) = next_integer()))
#define EACH(array, DO) for (unsigned i = 0; i < sizeof array / sizeof *array; i++) DO(array[i])

static void start(int program) { hash = 0, state = program; }
static void finish(int program) { printf("program %d: %08x\n", program, hash); }
