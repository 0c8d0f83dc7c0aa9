#include "core/base/json.h"

#include <math.h>

static JsonBuilder *member(JsonBuilder *json, const char *name) {
  return name ? json_builder_set_member_name(json, name) : json;
}

void lts_json_add_text(JsonBuilder *json, const char *name, const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  if (valid)
    json_builder_add_string_value(member(json, name), valid);
  else
    json_builder_add_null_value(member(json, name));
}

void lts_json_add_int(JsonBuilder *json, const char *name, gint64 value) {
  json_builder_add_int_value(member(json, name), value);
}

void lts_json_add_double(JsonBuilder *json, const char *name, double value) {
  if (isfinite(value))
    json_builder_add_double_value(member(json, name), value);
  else
    json_builder_add_null_value(member(json, name));
}

void lts_json_begin_object(JsonBuilder *json, const char *name) {
  json_builder_begin_object(member(json, name));
}

void lts_json_begin_array(JsonBuilder *json, const char *name) {
  json_builder_begin_array(member(json, name));
}

char *lts_json_to_string(JsonBuilder *json) {
  g_autoptr(JsonNode) root = json_builder_get_root(json);
  return json_to_string(root, TRUE);
}
