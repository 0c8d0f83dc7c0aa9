int full(void) { return 1; }

void drain(float *level) { *level = 0; }

int percent(int share) { return share * 100; }
