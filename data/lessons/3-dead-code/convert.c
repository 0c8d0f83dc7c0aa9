int rankine(int fahrenheit) {
  return fahrenheit + 460;
}
__attribute__((used))
int version(void) { return 3; }
__attribute__((noinline))
int divide(int value, int divisor) {
  return value / divisor;
}
int celsius(int fahrenheit) {
  return divide((fahrenheit - 32) * 5, 9);
}
