#include "round.h"

unsigned second(unsigned x);

unsigned first(unsigned x) {
  return second(ROUNDS) + 1;
}
