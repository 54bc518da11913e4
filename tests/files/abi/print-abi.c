#include <stddef.h>
struct sample { char tag; int low : 3, high : 12; double value; };
typedef struct { float x, y, z; } point;

float mix(float a, double b, _Float16 c, int n);
struct sample split(struct sample s, short last);
point spill(double a, point b, point c, point d, point e, point f, float g, long long h);
_Float16 format(float named, ...);

// run: --print-abi %hard
// expect:
// | float mix(float, double, _Float16, int)
// |   VFP variant
// |
// |           C type    IR               where  unspecified bits  rule           why
// |   a       float     float            s0     -                 C.1.vfp        takes the lowest free VFP register
// |   b       double    double           d1     -                 C.1.vfp        takes the lowest free VFP register
// |   c       _Float16  float half-slot  s1     16-31             C.1.vfp        back-fills the gap that b left
// |   n       int       i32              r0     -                 C.4            takes the next core register
// |   result  float     float            s0     -                 Result Return  comes back in VFP registers
// |
// |     r0    r1    r2    r3
// |   +-----+-----+-----+-----+
// |   | n   | .   | .   | .   |
// |   +-----+-----+-----+-----+
// |
// |     s0    s1    s2    s3
// |   +-----+-----+-----+-----+
// |   | a   | c   | b   | b   |
// |   +-----+-----+-----+-----+
// |
// | struct sample split(struct sample, short)
// |   VFP variant
// |
// |           C type         IR           where           unspecified bits  rule  why
// |   s       struct sample  [2 x i64]    r2-r3, sp+0..7  23-63             C.5   8-byte alignment skips r1 (C.3), and the rest goes to the stack
// |   last    short          i16 signext  sp+8..11        -                 C.8   no core register is left
// |   result  struct sample  ptr sret     [r0]            -                 A.4   is larger than 4 bytes, so the caller passes its address in r0
// |
// |     r0        r1    r2    r3
// |   +---------+-----+-----+-----+
// |   | &result | .   | s   | s   |
// |   +---------+-----+-----+-----+
// |
// |     sp+0   sp+8
// |   +------+------+
// |   | s    | last |
// |   +------+------+
// |
// | point spill(double, point, point, point, point, point, float, long long)
// |   VFP variant
// |
// |           C type     IR           where      unspecified bits  rule           why
// |   a       double     double       d0         -                 C.1.vfp        takes the lowest free VFP register
// |   b       point      [3 x float]  s2-s4      -                 C.1.vfp        takes the lowest free VFP registers; it is a homogeneous aggregate
// |   c       point      [3 x float]  s5-s7      -                 C.1.vfp        takes the lowest free VFP registers; it is a homogeneous aggregate
// |   d       point      [3 x float]  s8-s10     -                 C.1.vfp        takes the lowest free VFP registers; it is a homogeneous aggregate
// |   e       point      [3 x float]  s11-s13    -                 C.1.vfp        takes the lowest free VFP registers; it is a homogeneous aggregate
// |   f       point      [3 x float]  sp+0..11   -                 C.2.vfp        does not fit in the VFP registers that are left, and closes them; it is a homogeneous aggregate
// |   g       float      float        sp+12..15  -                 C.2.vfp        f went to the stack, which closed the VFP registers
// |   h       long long  i64          r0-r1      -                 C.4            takes the next core registers
// |   result  point      [3 x float]  s0-s2      -                 Result Return  comes back in VFP registers; it is a homogeneous aggregate
// |
// |     r0    r1    r2    r3
// |   +-----+-----+-----+-----+
// |   | h   | h   | .   | .   |
// |   +-----+-----+-----+-----+
// |
// |     s0    s1    s2    s3    s4    s5    s6    s7    s8    s9    s10   s11   s12   s13   s14   s15
// |   +-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+
// |   | a   | a   | b   | b   | b   | c   | c   | c   | d   | d   | d   | e   | e   | e   | .   | .   |
// |   +-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+-----+
// |
// |     sp+0   sp+12
// |   +------+-------+
// |   | f    | g     |
// |   +------+-------+
// |
// | _Float16 format(float, ...)
// |   base variant, as for every variadic function
// |
// |           C type    IR             where  unspecified bits  rule           why
// |   named   float     float          r0     -                 C.4            takes the next core register; the base variant uses no VFP registers
// |   result  _Float16  i32 half-slot  r0     16-31             Result Return  comes back in core registers; the base variant uses no VFP registers
// |   unnamed arguments start at r1
// |
// |     r0      r1    r2    r3
// |   +-------+-----+-----+-----+
// |   | named | .   | .   | .   |
// |   +-------+-----+-----+-----+
// |
// | struct sample
// |   size 16, alignment 8, as an argument 8
// |
// |   offset  size     member
// |   0       1 byte   char tag
// |   1.0     3 bits   int low : 3
// |   1.3     12 bits  int high : 12
// |   2.7     41 bits  (padding)
// |   8       8 bytes  double value
// |
// |     0     1.0   1.3    2.7   8
// |   +-----+-----+------+-----+-------+
// |   | tag | low | high | .   | value |
// |   +-----+-----+------+-----+-------+
// |
// | point
// |   size 12, alignment 4, as an argument 4
// |   homogeneous aggregate: 3 x float
// |
// |   offset  size     member
// |   0       4 bytes  float x
// |   4       4 bytes  float y
// |   8       4 bytes  float z
// |
// |     0     4     8
// |   +-----+-----+-----+
// |   | x   | y   | z   |
// |   +-----+-----+-----+
