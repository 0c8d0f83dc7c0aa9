#include "round.h"

unsigned third(unsigned x) {
  return (ROUNDS ^ 5) + 1;
}
