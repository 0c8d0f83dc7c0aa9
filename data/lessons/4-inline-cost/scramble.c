#define ROUND (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37)
#define FOUR_ROUNDS (ROUND, ROUND, ROUND, ROUND)

unsigned scramble(unsigned x, int thorough) {
  if (thorough) {
    FOUR_ROUNDS;
    FOUR_ROUNDS;
    FOUR_ROUNDS;
    ROUND;
    ROUND;
  }
  return x;
}
