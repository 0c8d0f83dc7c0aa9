#define ROUND(x) (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37)
#define FIVE_ROUNDS(x) (ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x))

/* More instructions than the usual import limit of 100. */
unsigned digest(unsigned x) {
  FIVE_ROUNDS(x);
  FIVE_ROUNDS(x);
  FIVE_ROUNDS(x);
  FIVE_ROUNDS(x);
  return x;
}
