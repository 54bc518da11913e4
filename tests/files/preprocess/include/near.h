#include "once.h"
near
