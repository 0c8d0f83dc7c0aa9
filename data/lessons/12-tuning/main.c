unsigned digits(unsigned x, unsigned base, int salted);

int main(void) {
  unsigned total = 0;
  for (unsigned i = 0; i < 1 << 22; i++)
    total += digits(i, 16, 0);
  return total != 163577856;
}
