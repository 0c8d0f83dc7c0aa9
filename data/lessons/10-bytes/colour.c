unsigned low(unsigned pixel) {
  return pixel & 255;
}

unsigned blend(unsigned a, unsigned b) {
  unsigned even = (a & 0xff00ff) * 77 + (b & 0xff00ff) * 179;
  unsigned odd = (a >> 8 & 0xff00ff) * 77 + (b >> 8 & 0xff00ff) * 179;
  return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}
