#define ROUND (x += x >> 3, x *= 41, x ^= x >> 11, x *= 43)
#define SIX_ROUNDS (ROUND, ROUND, ROUND, ROUND, ROUND, ROUND)

/* More instructions than the usual import limit of 100. */
unsigned digest(unsigned x) {
  SIX_ROUNDS;
  SIX_ROUNDS;
  SIX_ROUNDS;
  return x;
}
