#define ROUND (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37)
#define FIVE_ROUNDS (ROUND, ROUND, ROUND, ROUND, ROUND)

unsigned digits(unsigned x, unsigned base, int salted) {
  if (salted) {
    FIVE_ROUNDS;
    FIVE_ROUNDS;
    FIVE_ROUNDS;
    FIVE_ROUNDS;
  }
  unsigned sum = 0;
  for (int i = 0; i < 8; i++, x /= base)
    sum += x % base;
  return sum;
}
