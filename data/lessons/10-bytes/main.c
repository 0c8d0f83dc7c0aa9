unsigned low(unsigned pixel);
unsigned blend(unsigned a, unsigned b);

__attribute__((noinline))
unsigned peek(unsigned a, unsigned b) {
  return low(a) + low(b);
}

__attribute__((noinline))
unsigned paint(unsigned a, unsigned b) {
  a = blend(blend(a, b), blend(b, a + 1));
  return blend(blend(a, b + 2), blend(b + 3, a));
}

int main(int argc, char **argv) {
  return peek(argc, argc + 1) == paint(argc, argc * 3);
}
