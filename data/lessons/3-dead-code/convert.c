__attribute__((noinline)) int divide(int value, int divisor) {
  return (value + divisor / 2) / divisor;
}

int celsius(int fahrenheit) {
  return divide((fahrenheit - 32) * 5, 9);
}

/* Nothing calls this one, */
int rankine(int fahrenheit) {
  return fahrenheit + 460;
}

/* nor this one, but it asks to be kept. */
__attribute__((used)) int version(void) {
  return 3;
}
