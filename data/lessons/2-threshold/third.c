#include "round.h"

unsigned third(unsigned x) {
  return (ROUNDS(x) ^ 5) + 1;
}
