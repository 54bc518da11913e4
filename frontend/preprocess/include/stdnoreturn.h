/* _Noreturn (C17 7.23). */
#ifndef __HALFCC_STDNORETURN_H
#define __HALFCC_STDNORETURN_H

#define noreturn _Noreturn

#endif
