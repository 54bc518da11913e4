static inline int noisy(void) { int unused_here; return 0; }
