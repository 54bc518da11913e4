#define GAIN 3

_Float16 amplify(_Float16 sample);
int twice(int value);
