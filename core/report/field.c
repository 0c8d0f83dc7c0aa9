#include "core/report/field.h"

#include "core/base/i18n.h"

#include <math.h>

/* JSON is UTF-8, so any other byte becomes U+FFFD. */
static JsonNode *new_string(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_node_init_string(json_node_alloc(), valid);
}

static LtsField make(LtsFieldType type, const char *key, const char *text, JsonNode *json) {
  return (LtsField){.type = type, .key = key, .text = g_strdup(text), .json = json, .id = LTS_NONE};
}

static LtsField make_string(LtsFieldType type, const char *key, const char *text) {
  return text ? make(type, key, text, new_string(text)) : lts_missing(key);
}

LtsField lts_missing(const char *key) {
  return make(LTS_FIELD_MISSING, key, "", json_node_new(JSON_NODE_NULL));
}

LtsField lts_flag(const char *key, gboolean value) {
  return make(LTS_FIELD_TEXT, key, value ? _("yes") : _("no"),
              json_node_init_boolean(json_node_alloc(), value != FALSE));
}

LtsField lts_text(const char *key, const char *text) {
  return make_string(LTS_FIELD_TEXT, key, text);
}

LtsField lts_code(const char *key, const char *text) {
  return make_string(LTS_FIELD_CODE, key, text);
}

LtsField lts_word(const char *key, const char *name, const char *label) {
  return name ? make(LTS_FIELD_TEXT, key, label, new_string(name)) : lts_missing(key);
}

LtsField lts_texts(const char *key, const char *const *texts) {
  g_autoptr(JsonArray) array = json_array_new();
  for (const char *const *text = texts; *text; text++)
    json_array_add_element(array, new_string(*text));
  g_autofree char *joined = g_strjoinv(", ", (GStrv)texts);
  return make(LTS_FIELD_TEXT, key, joined, json_node_init_array(json_node_alloc(), array));
}

LtsField lts_figure(const char *key, double number, const char *text, JsonNode *json) {
  if (!json)
    json = isfinite(number) ? json_node_init_double(json_node_alloc(), number)
                            : json_node_new(JSON_NODE_NULL);
  LtsField field = make(LTS_FIELD_FIGURE, key, text, json);
  field.number = number;
  return field;
}

static LtsField make_integer(const char *key, gint64 number, const char *text) {
  return lts_figure(key, (double)number, text, json_node_init_int(json_node_alloc(), number));
}

static LtsField make_real(const char *key, double number, const char *text) {
  return isnan(number) ? lts_missing(key) : lts_figure(key, number, text, NULL);
}

LtsField lts_count(const char *key, gint64 count) {
  return make_integer(key, count, lts_format_count(count).text);
}

LtsField lts_id(const char *key, gint64 number) {
  g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
  return make_integer(key, number, text);
}

LtsField lts_change(const char *key, gint64 change) {
  return make_integer(key, change, lts_format_change(change).text);
}

LtsField lts_measured(const char *key, gint64 count) {
  return count < 0 ? lts_missing(key) : lts_count(key, count);
}

LtsField lts_bytes(const char *key, gint64 bytes) {
  return bytes < 0 ? lts_missing(key)
                   : make_integer(key, bytes, lts_format_bytes((guint64)bytes).text);
}

LtsField lts_number(const char *key, double number) {
  g_autofree char *text = g_strdup_printf("%g", number);
  return make_real(key, number, text);
}

LtsField lts_seconds(const char *key, double seconds) {
  return make_real(key, seconds, lts_format_seconds(seconds).text);
}

LtsField lts_percent(const char *key, double share) {
  return make_real(key, share, lts_format_percent(share).text);
}

LtsField lts_growth(const char *key, double before, double after) {
  if (isnan(before) || isnan(after))
    return lts_missing(key);
  return lts_figure(key, before == after ? 0 : (after - before) / fabs(before),
                    lts_format_growth(before, after).text, NULL);
}

LtsField lts_symbol(const char *key, const LtsNames *names, LtsSymbolId symbol) {
  if (symbol == LTS_NONE)
    return lts_missing(key);
  g_autofree char *unique = lts_names_dup_unique(names, symbol);
  LtsField field =
      make(LTS_FIELD_SYMBOL, key, lts_names_get_short(names, symbol), new_string(unique));
  field.whole = g_strdup(lts_names_get_full(names, symbol));
  field.id = symbol;
  return field;
}

LtsField lts_symbol_named(const char *key, const LtsNames *names, const char *name) {
  if (!name)
    return lts_missing(key);
  g_autofree char *brief = lts_names_dup_short(names, name);
  LtsField field = make(LTS_FIELD_SYMBOL, key, brief, new_string(name));
  field.whole = g_strdup(lts_names_demangle(names, name));
  return field;
}

LtsField lts_module(const char *key, const LtsIndex *index, LtsModuleId module) {
  LtsField field =
      lts_module_in(key, index, module == LTS_NONE ? NULL : index->modules[module].module->name);
  field.id = module;
  return field;
}

LtsField lts_module_in(const char *key, const LtsIndex *index, const char *name) {
  LtsField field = lts_module_named(key, name);
  field.label = index && name ? g_strdup(g_hash_table_lookup(index->labels, name)) : NULL;
  return field;
}

LtsField lts_module_named(const char *key, const char *name) {
  return make_string(LTS_FIELD_MODULE, key, name);
}

void lts_field_clear(LtsField *field) {
  g_free(field->text);
  g_free(field->whole);
  g_free(field->label);
  g_clear_pointer(&field->json, json_node_unref);
}
