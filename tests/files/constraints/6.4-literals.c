// Constants and string literals.
// run: -fsyntax-only -ferror-limit=0
int a = 09;                        // error: invalid digit '9' in octal constant
int b = 0b12;                      // error: invalid digit '2' in binary constant
int c = 0x;                        // error: has no digits
int d = 1uu;                       // error: invalid suffix 'uu'
int e = 1lL;                       // error: invalid suffix 'lL'
int f = 99999999999999999999999;   // error: too large for any integer type
double g = 1e;                     // error: exponent has no digits
double h = 0x1.8;                  // error: needs an exponent
double i = 1.0ff;                  // error: invalid suffix 'ff'
double j = 1.2.3;                  // error: invalid suffix '.3'
char *k = "\u0041";                // error: universal character name
char *l = "\ud800";                // error: universal character name
char *m = "\xz";                   // error: not followed by a hexadecimal digit
void *n = L"a" u"b";               // error: different prefixes
