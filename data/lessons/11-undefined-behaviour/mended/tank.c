int full(void) { return 1; }

void drain(float *level) { __builtin_memset(level, 0, sizeof *level); }

int percent(int share) { return share * 100; }
