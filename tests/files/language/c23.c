// execute: -O{0,2} -std=c23
#include <stdarg.h>
#include <stddef.h>

#include "include/check.h"

enum small : unsigned char { last = 255 };
constexpr int count = 1'000 / 250;
constexpr struct { int width; } settings = {0b101};
int table[count + settings.width];
static_assert(sizeof table == 36 && sizeof(enum small) == 1 && sizeof last == 1);
HAS_TYPE(true, bool);
HAS_TYPE(nullptr, nullptr_t);
HAS_TYPE(u8'a', unsigned char);
HAS_TYPE((typeof_unqual(count) *)0, int *);

[[nodiscard]] static int first(...) {
    va_list list;
    va_start(list);
    auto value = va_arg(list, int);
    va_end(list);
    return value;
}

static int second(int, [[maybe_unused]] int used) { return used; }

int main() {
    constexpr auto local = count * 2;
    int fixed[local] = {}, variable[first(3)] = {}, *pointer = nullptr;
    switch (first(8)) {
    case local: [[fallthrough]];
    default: int late = second(1, 2); fixed[0] = late;
    }
    CHECK(fixed[0] == 2 && !fixed[7] && !variable[2] && pointer == nullptr && !nullptr);
}
