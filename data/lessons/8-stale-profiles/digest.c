#define ROUND (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37)
#define FIVE_ROUNDS (ROUND, ROUND, ROUND, ROUND, ROUND)

/* More instructions than the usual import limit of 100. */
unsigned digest(unsigned x) {
  FIVE_ROUNDS;
  FIVE_ROUNDS;
  FIVE_ROUNDS;
  FIVE_ROUNDS;
  return x;
}
