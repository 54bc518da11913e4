#include "gain.h"

_Float16 amplify(_Float16 sample) { return sample * GAIN; }
