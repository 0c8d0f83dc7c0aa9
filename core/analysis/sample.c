/* A deviation that is estimated from a few measurements is itself uncertain, so distances follow
 * Student's t and not the normal distribution. Three measurements a side that lie three standard
 * errors apart are chance 1 time in 25, where 3σ promises 1 in 370. */
#include "core/analysis/sample.h"

#include <math.h>

#define MAX_SIGMAS 8.0

void lts_sample_add(LtsSample *sample, double value) {
  double distance = value - sample->mean;
  sample->n++;
  sample->latest = value;
  sample->mean += distance / sample->n;
  sample->squares += distance * (value - sample->mean);
}

double lts_sample_get_deviation(LtsSample sample) {
  return sample.n < 2 ? NAN : sqrt(sample.squares / (sample.n - 1));
}

/* The chance that |T| exceeds `t`. With T = √ν·cot θ, the density goes as sin^(ν-1) θ. */
static double get_student_tail(double t, double freedom) {
  const int n_steps = 400;
  /* Beyond this many degrees of freedom little changes, and the gamma function overflows. */
  freedom = fmax(1, fmin(freedom, 300));
  double step = atan2(sqrt(freedom), t) / n_steps;
  double area = 0;
  for (int i = 0; i < n_steps; i++)
    area += pow(sin((i + 0.5) * step), freedom - 1) * step;
  return 2 * area * tgamma((freedom + 1) / 2) / tgamma(freedom / 2) / sqrt(G_PI);
}

static double get_normal_tail(double sigmas, double unused) {
  return erfc(sigmas / G_SQRT2);
}

/* The distance, up to `high`, beyond which `tail` leaves that chance. */
static double invert_tail(double (*tail)(double, double), double freedom, double chance,
                          double high) {
  double low = 0;
  for (int i = 0; i < 32; i++) {
    double middle = (low + high) / 2;
    *(tail(middle, freedom) > chance ? &low : &high) = middle;
  }
  return high;
}

double lts_sample_get_margin(LtsSample sample) {
  if (sample.n < 2)
    return NAN;
  double t = invert_tail(get_student_tail, sample.n - 1, 0.05, 16);
  return t * lts_sample_get_deviation(sample) / sqrt(sample.n);
}

double lts_sample_count_sigmas(LtsSample a, LtsSample b, double drift) {
  if (a.n < 2 || b.n < 2)
    return NAN;
  if (a.mean == b.mean)
    return 0;
  double of_a = a.squares / (a.n - 1) / a.n;
  double of_b = b.squares / (b.n - 1) / b.n;
  double variance = of_a + of_b + drift * drift * (a.mean * a.mean + b.mean * b.mean);
  if (variance == 0)
    return MAX_SIGMAS;
  double freedom = variance * variance / (of_a * of_a / (a.n - 1) + of_b * of_b / (b.n - 1));
  double chance = get_student_tail(fabs(a.mean - b.mean) / sqrt(variance), freedom);
  return invert_tail(get_normal_tail, 0, chance, MAX_SIGMAS);
}

double lts_sample_count_sigmas_from_zero(LtsSample differences) {
  return lts_sample_count_sigmas(differences, (LtsSample){.n = 2}, 0);
}
