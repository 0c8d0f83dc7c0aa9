/* Twelve instructions on x, to give each function of the chain the same size. */
#define ROUNDS \
  (x ^= x >> 7, x *= 31, x ^= x >> 9, x *= 37, \
   x ^= x >> 5, x *= 41, x ^= x >> 3, x * 43)
