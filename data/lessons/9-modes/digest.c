#define ROUND(x) (x += x >> 3, x *= 41, x ^= x >> 11, x *= 43)
#define SIX_ROUNDS(x) (ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x))

/* Too large to import, and called from one place. */
unsigned digest(unsigned x) {
  SIX_ROUNDS(x);
  SIX_ROUNDS(x);
  SIX_ROUNDS(x);
  return x;
}
