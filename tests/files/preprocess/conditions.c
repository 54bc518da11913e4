// The arithmetic of `#if`, and what skipped groups may hold (C17 6.10.1).
// run: -E -P -DGIVEN -DVALUE=3 -DGONE -UGONE
#if -1 < 0 && -1 > 0u && 0x7fffffffffffffff + 0 > 0 && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0
widths
#endif
#if (0 && 1 / 0 || 1 || 1 % 0) && (1 ? 2 : 1 / 0) == 2 && -7 / 2 == -3 && -8 >> 1 == -4 && 1 << 40 > 1 << 39
operators
#endif
#if 'a' == 97 && '\377' == 255 && L'\u20ac' == 0x20ac && 010 == 8 && 0b11 == 3 && 1LLu && unknown == 0
operands
#endif
#define HAS defined(GIVEN)
#if HAS && defined VALUE && !defined GONE && GIVEN + VALUE == 4
definitions
#endif
#if __has_include(<stddef.h>) && !__has_include("absent.h") && __has_builtin(__builtin_clz) && !__has_attribute(ifunc)
queries
#endif
#if 0
it's "unbalanced /* and
#nonsense
#if 1
#else
#endif
/*
#endif
*/
#elifdef GONE
wrong
#elif 1
chosen
#elif 1 / 0
#else
wrong
#endif
// expect:
// | widths
// | operators
// | operands
// | definitions
// | queries
// | chosen
