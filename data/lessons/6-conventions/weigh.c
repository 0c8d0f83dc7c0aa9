_Thread_local int calls;

__attribute__((noinline)) int weigh(int value, int unused) {
  calls += value;
  return value * 3;
}
