// The pcs attribute picks the variant of one function, whatever the float ABI.
// execute: %softfp %hard -O{0,2}
// with: gcc -DPEER -O1
typedef struct { float x, y; } point;
__attribute__((pcs("aapcs"))) point base(float a, _Float16 b, double c);
__attribute__((pcs("aapcs-vfp"))) point vfp(float a, _Float16 b, double c);

#ifdef PEER
__attribute__((pcs("aapcs"))) point base(float a, _Float16 b, double c) { return (point){a - b, c}; }
#else
__attribute__((pcs("aapcs-vfp"), noinline)) point vfp(float a, _Float16 b, double c) { return base(b, a, c); }
int main(void) {
    __typeof__(vfp) *volatile pointer = vfp;
    point p = pointer(1, 8, 3);
    return p.x != 7 || p.y != 3;
}
#endif
