#define ROUND(x) (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37)
#define FOUR_ROUNDS(x) (ROUND(x), ROUND(x), ROUND(x), ROUND(x))

unsigned scramble(unsigned x, int thorough) {
  if (thorough) {
    FOUR_ROUNDS(x);
    FOUR_ROUNDS(x);
    FOUR_ROUNDS(x);
    ROUND(x);
    ROUND(x);
  }
  return x;
}
