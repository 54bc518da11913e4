first
#include_next <layer.h>
