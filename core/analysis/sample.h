/* Repeated measurements of one thing, and whether two such samples differ by more than noise. */
#pragma once

#include <glib.h>

#define LTS_SIGMAS_LIKELY 3
#define LTS_SIGMAS_CLEAR 4

/* All zero when empty. */
typedef struct {
  guint n;
  double mean;
  double squares; /* The sum of the squared distances from the mean. */
  double latest;
} LtsSample;

void lts_sample_add(LtsSample *sample, double value);

/* The standard deviation, and half the width of the mean's 95% confidence interval. Both are NaN
 * below two measurements. */
double lts_sample_get_deviation(LtsSample sample);
double lts_sample_get_margin(LtsSample sample);

/* How far apart the means are, by Welch's test, as the number of standard deviations at which a
 * normal variable is as unlikely. It is at most 8, and NaN below two measurements on either side.
 * `drift` is the share by which a mean may be off in ways that its own sample cannot show. */
double lts_sample_count_sigmas(LtsSample a, LtsSample b, double drift);

/* The same for a sample of differences between paired measurements, against no difference. */
double lts_sample_count_sigmas_from_zero(LtsSample differences);
