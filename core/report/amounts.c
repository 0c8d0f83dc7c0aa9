#include "core/report/amounts.h"

#include "core/base/i18n.h"

static LtsField add_noun(const char *key, gint64 count, const char *format) {
  LtsField field = lts_count(key, count);
  GString *text = g_string_new(format);
  g_string_replace(text, "{}", field.text, 1);
  g_free(field.text);
  field.text = g_string_free(text, FALSE);
  field.type = LTS_FIELD_TEXT;
  return field;
}

LtsField lts_count_bytes(const char *key, gint64 count) {
  return add_noun(key, count, lts_plural("{} byte", "{} bytes", (gulong)ABS(count)));
}

LtsField lts_count_instructions(const char *key, gint64 count) {
  return add_noun(key, count, lts_plural("{} instruction", "{} instructions", (gulong)ABS(count)));
}

LtsField lts_count_functions(const char *key, gint64 count) {
  return add_noun(key, count, lts_plural("{} function", "{} functions", (gulong)ABS(count)));
}

LtsField lts_count_variables(const char *key, gint64 count) {
  return add_noun(key, count, lts_plural("{} variable", "{} variables", (gulong)ABS(count)));
}

LtsField lts_count_calls(const char *key, gint64 count) {
  return add_noun(key, count, lts_plural("{} call", "{} calls", (gulong)ABS(count)));
}
