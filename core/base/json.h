/* Short ways to add members to a JSON object under construction. */
#pragma once

#include <json-glib/json-glib.h>

/* NULL becomes null. JSON is UTF-8, so any other byte becomes U+FFFD. */
void lts_json_add_text(JsonBuilder *json, const char *name, const char *text);
void lts_json_add_int(JsonBuilder *json, const char *name, gint64 value);
/* NaN and the infinities, which JSON lacks, become null. */
void lts_json_add_double(JsonBuilder *json, const char *name, double value);

/* Close these with json_builder_end_object() and json_builder_end_array(). */
void lts_json_begin_object(JsonBuilder *json, const char *name);
void lts_json_begin_array(JsonBuilder *json, const char *name);

/* Everywhere above, a NULL `name` adds an element to the open array, or the root. */

char *lts_json_to_string(JsonBuilder *json);
