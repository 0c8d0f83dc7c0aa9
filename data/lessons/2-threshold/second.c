#include "round.h"

unsigned third(unsigned x);

unsigned second(unsigned x) {
  return third(ROUNDS) + 1;
}
