#include "core/analysis/sample.h"

#include <math.h>

static LtsSample draw(GRand *random, guint n, double mean) {
  LtsSample sample = {0};
  while (sample.n < n)
    lts_sample_add(&sample, mean + sqrt(-2 * log(1 - g_rand_double(random))) *
                                       cos(2 * G_PI * g_rand_double(random)));
  return sample;
}

static void test_margins_match_the_tables_of_t(void) {
  static const struct {
    guint n;
    double t;
  } rows[] = {{2, 12.706}, {3, 4.303}, {10, 2.262}, {121, 1.980}};
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    guint n = rows[i].n;
    LtsSample of_deviation_1 = {.n = n, .mean = 5, .squares = n - 1};
    g_assert_cmpfloat_with_epsilon(lts_sample_get_margin(of_deviation_1) * sqrt(n), rows[i].t,
                                   0.002);
  }
}

static void test_noise_seldom_reaches_three_sigmas_and_a_real_change_does(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint n_false = 0;
  guint n_found = 0;
  for (int i = 0; i < 2000; i++) {
    n_false += lts_sample_count_sigmas(draw(random, 3, 100), draw(random, 3, 100), 0) >= 3;
    n_found += lts_sample_count_sigmas(draw(random, 10, 100), draw(random, 10, 103), 0) >= 3;
  }
  g_assert_cmpuint(n_false, <=, 10);
  g_assert_cmpuint(n_found, >=, 1960);
}

static void test_one_measurement_proves_nothing_and_drift_hides_a_small_change(void) {
  LtsSample exact = {.n = 3, .mean = 100};
  LtsSample close = {.n = 3, .mean = 101};
  g_assert_true(isnan(lts_sample_count_sigmas(exact, (LtsSample){.n = 1, .mean = 900}, 0)));
  g_assert_cmpfloat(lts_sample_count_sigmas(exact, close, 0), >=, LTS_SIGMAS_CLEAR);
  g_assert_cmpfloat_with_epsilon(lts_sample_count_sigmas(exact, close, 0.01), 0.70, 0.01);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sample/margins-match-the-tables-of-t", test_margins_match_the_tables_of_t);
  g_test_add_func("/sample/noise-seldom-reaches-three-sigmas-and-a-real-change-does",
                  test_noise_seldom_reaches_three_sigmas_and_a_real_change_does);
  g_test_add_func("/sample/one-measurement-proves-nothing-and-drift-hides-a-small-change",
                  test_one_measurement_proves_nothing_and_drift_hides_a_small_change);
  return g_test_run();
}
