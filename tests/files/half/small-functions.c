// The functions whose instruction counts are compared with GCC's and clang's, one to a line.
// run: -S -O2 %hard
typedef _Float16 half;
extern half other_function(half);
extern void other_sink(half);

half identity(half a) { return a; }
half second(half a, half b) { return b; }
half one(void) { return 1; }
half zero(void) { return 0; }
half load(const half *p) { return *p; }
void store(half *p, half a) { *p = a; }
void copy(half *to, const half *from) { *to = *from; }
void store_constant(half *p) { *p = 1.5f16; }
void swap(half *p, half *q) { half t = *p; *p = *q; *q = t; }
half add(half a, half b) { return a + b; }
half subtract(half a, half b) { return a - b; }
half multiply(half a, half b) { return a * b; }
half divide(half a, half b) { return a / b; }
half square(half a) { return a * a; }
half add_one(half a) { return a + 1; }
half scale(half a) { return a * 0.1f16; }
half product_sum(half a, half b, half c) { return a * b + c; }
half sum_of_three(half a, half b, half c) { return a + b + c; }
half negate(half a) { return -a; }
half absolute(half a) { return __builtin_fabsf16(a); }
half with_sign(half a, half b) { return __builtin_copysignf16(a, b); }
half root(half a) { return __builtin_sqrtf16(a); }
half fused(half a, half b, half c) { return __builtin_fmaf16(a, b, c); }
half least(half a, half b) { return __builtin_fminf16(a, b); }
half round_down(half a) { return __builtin_floorf16(a); }
half round_even(half a) { return __builtin_rintf16(a); }
void add_in_memory(half *out, const half *a, const half *b) { *out = *a + *b; }
void accumulate(half *sum, half a) { *sum += a; }
void multiply_storage(__fp16 *out, const __fp16 *a, const __fp16 *b) { *out = *a * *b; }
void negate_in_memory(half *p) { *p = -*p; }
int less(half a, half b) { return a < b; }
int equal(half a, half b) { return a == b; }
int is_zero(half a) { return a == 0; }
int is_positive(half a) { return a > 0; }
int is_nan(half a) { return a != a; }
half choose(int c, half a, half b) { return c ? a : b; }
half larger(half a, half b) { return a > b ? a : b; }
half rectify(half a) { return a > 0 ? a : 0; }
float to_float(half a) { return a; }
double to_double(half a) { return a; }
half from_float(float a) { return a; }
half from_double(double a) { return a; }
int to_int(half a) { return a; }
unsigned to_unsigned(half a) { return a; }
half from_int(int n) { return n; }
half from_unsigned(unsigned n) { return n; }
half from_short(short n) { return n; }
half from_long_long(long long n) { return n; }
float load_widened(const __fp16 *p) { return *p; }
void store_narrowed(__fp16 *p, float a) { *p = a; }
float widened_product(half a, half b) { return (float)a * (float)b; }
unsigned short to_bits(half a) { union { half h; unsigned short u; } pun = {a}; return pun.u; }
half from_bits(unsigned short u) { union { unsigned short u; half h; } pun = {u}; return pun.h; }
half forward(half a) { return other_function(a); }
void forward_loaded(const half *p) { other_sink(*p); }
half call_then_add(half a, half b) { return other_function(a) + b; }
half fifth(int a, int b, int c, int d, half e) { return e; }
half sum_of_stacked(int a, int b, int c, int d, half e, half f) { return e + f; }
half call_or_double(int c, half a) { return c ? other_function(a) : a + a; }
void update_by_call(half *p) { *p = other_function(*p); }
int storage_less(__fp16 a, __fp16 b) { return a < b; }
__fp16 storage_double(__fp16 a) { return a * 2.0; }
half from_byte(const unsigned char *p) { return *p; }
half sum_of_elements(const half *p, int i) { return p[i] + p[i + 1]; }
