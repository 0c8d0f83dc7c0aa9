#include "core/analysis/forecast/predict.h"

static LtsPrediction predict(LtsInlineVerdict verdict, int cost, int threshold,
                             const char *assignments) {
  g_autoptr(LtsSettings) before = lts_settings_new();
  g_autoptr(LtsSettings) after = lts_settings_parse(assignments, LTS_MODE_THIN, NULL);
  LtsInline decision = {.cost = cost, .threshold = threshold, .has_cost = TRUE, .verdict = verdict};
  return lts_inline_predict(&decision, before, after);
}

static void test_a_bonus_grows_with_the_knob(void) {
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 360, 337, "inline-threshold=240"), ==,
                  LTS_PREDICT_SAME);
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 360, 337, "inline-threshold=241"), ==,
                  LTS_PREDICT_FLIPS);
  g_assert_cmpint(predict(LTS_INLINE_DONE, 100, 225, "inline-threshold=101"), ==, LTS_PREDICT_SAME);
  g_assert_cmpint(predict(LTS_INLINE_DONE, 100, 225, "inline-threshold=100"), ==,
                  LTS_PREDICT_FLIPS);
}

static void test_only_the_governing_knob_flips_a_call(void) {
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 60, 45, "inline-threshold=900"), ==,
                  LTS_PREDICT_SAME);
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 60, 45, "inline-cold-callsite-threshold=61"), ==,
                  LTS_PREDICT_FLIPS);
  g_assert_cmpint(predict(LTS_INLINE_DONE, 400, 487, "inline-threshold=0"), ==, LTS_PREDICT_SAME);
  g_assert_cmpint(predict(LTS_INLINE_DONE, 400, 487, "inlinehint-threshold=0"), ==,
                  LTS_PREDICT_FLIPS);
}

static void test_a_partial_cost_promises_nothing(void) {
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 715, 674, "inline-threshold=400"), ==,
                  LTS_PREDICT_SAME);
  g_assert_cmpint(predict(LTS_INLINE_TOO_COSTLY, 715, 674, "inline-threshold=900"), ==,
                  LTS_PREDICT_UNSURE);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/predict/a-bonus-grows-with-the-knob", test_a_bonus_grows_with_the_knob);
  g_test_add_func("/predict/only-the-governing-knob-flips-a-call",
                  test_only_the_governing_knob_flips_a_call);
  g_test_add_func("/predict/a-partial-cost-promises-nothing", test_a_partial_cost_promises_nothing);
  return g_test_run();
}
