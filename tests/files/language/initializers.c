// Each initialiser gives the same object with static and with automatic storage.
// execute: -O{0,2} -w
#include "include/check.h"

struct point { short x, y; };
struct shape { char name[4]; struct point corner[2]; int : 4; unsigned low : 3, high : 11; long long wide : 40; };
union either { int whole; unsigned char byte[4]; struct { short first, second; }; };
typedef short lanes __attribute__((vector_size(8)));
int numbers[4];

#define BOTH(declaration, ...) { static declaration; CHECK(__VA_ARGS__); } { declaration; CHECK(__VA_ARGS__); }
#define WITH(...) __VA_ARGS__

struct tail { int count; short items[]; } tail = {3, {1, 2, 3}};
const struct point origin = {5, 6};
struct point copy = origin, *literal = &(struct point){7, 8};
int derived = origin.y * 2 + "abc"[1];
char *inside = (char *)&numbers[3] - 2;
unsigned address = (unsigned)numbers + 4;
int distance = &numbers[3] - &numbers[1];
_Complex float product = (1 + 2.0fi) * (3 + 4.0fi);
char big[1 << 20] = {[1 << 19] = 9};

int main(void) {
    BOTH(WITH(struct shape s = {"abcd", 1, 2, 3, 4, 9, 1000, -5}),
         s.name[3] == 'd' && s.corner[1].x == 3 && s.low == 1 && s.high == 1000 && s.wide == -5);
    BOTH(WITH(struct shape s = {.corner[0].y = 1, 2, .name[1] = 'b', 'c'}),
         s.corner[0].y == 1 && s.corner[1].x == 2 && s.name[2] == 'c' && !s.name[0] && !s.high);
    BOTH(WITH(struct shape s = {.corner[0].y = 1, .corner[0] = {2}, .name = "abc", .name = "x"}),
         s.corner[0].x == 2 && s.corner[0].y == 0 && s.name[2] == 0);
    BOTH(WITH(struct shape s = {.corner = {origin, origin}, .corner[1].x = 1}), s.corner[0].y == 6 && s.corner[1].x == 1);
    BOTH(WITH(union either u = {.whole = -1, .byte[1] = 2}), u.whole == 0x200);
    BOTH(WITH(union either u = {.second = 2, .first = 1}), u.whole == 0x20001);
    BOTH(WITH(int a[] = {[5] = 1, [2] = 2, 3}), sizeof a == 24 && a[3] == 3 && a[4] == 0);
    BOTH(WITH(int a[][2] = {1, 2, 3}), sizeof a == 16 && a[1][0] == 3 && a[1][1] == 0);
    BOTH(WITH(struct point a[3] = {[0 ... 2].y = 4, [1 ... 2].x = 5}), !a[0].x && a[0].y == 4 && a[2].x == 5 && a[2].y == 4);
    BOTH(WITH(char a[][3] = {"ab", {"c"}, 'd'}), sizeof a == 9 && a[1][0] == 'c' && a[2][0] == 'd');
    BOTH(WITH(char *a[] = {"ab", [1 ... 2] = "cd", [1] = 0}), a[0][1] == 'b' && !a[1] && a[2][1] == 'd');
    BOTH(WITH(short a[40] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18}), a[17] == 18 && !a[39]);
    BOTH(WITH(unsigned short a[] = u"\u20ac"), sizeof a == 4 && a[0] == 0x20ac);
    BOTH(WITH(lanes v = {1, 2}), v[1] == 2 && v[3] == 0);
    BOTH(WITH(lanes v[] = {{1}, (lanes){1, 2, 3, 4} + 1}), v[1][3] == 5);
    BOTH(WITH(double d = {{2}}), d == 2);

    int calls = 0, repeated[3] = {[0 ... 2] = ++calls};
    CHECK(calls == 1 && repeated[0] == 1 && repeated[2] == 1);
    for (int i = 0; i < 2; i++) {
        int *fresh = (int[2]){i};
        CHECK(fresh[0] == i && fresh[1]++ == 0);
    }
    CHECK(tail.items[2] == 3 && copy.y == 6 && literal->x == 7 && derived == 110 && distance == 2);
    CHECK(inside == (char *)numbers + 10 && address == (unsigned)&numbers[1] && big[1 << 19] == 9);
    CHECK(__real__ product == -5 && __imag__ product == 10);
}
