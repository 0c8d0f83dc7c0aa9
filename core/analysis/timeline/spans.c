#include "core/analysis/timeline/spans.h"

#include "core/base/order.h"

#include <json-glib/json-glib.h>
#include <string.h>

static void clear_span(gpointer data) {
  LtsSpan *span = data;
  g_free(span->name);
  g_free(span->detail);
}

static void add_event(JsonArray *events, guint position, JsonNode *node, gpointer spans) {
  JsonObject *event = json_node_get_object(node);
  const char *name = json_object_get_string_member_with_default(event, "name", "");
  if (!g_str_equal(json_object_get_string_member_with_default(event, "ph", ""), "X") ||
      g_str_has_prefix(name, "Total "))
    return;
  JsonNode *args = json_object_get_member(event, "args");
  const char *detail =
      args ? json_object_get_string_member_with_default(json_node_get_object(args), "detail", "")
           : "";
  /* The code generator's pass manager puts the pass where the optimizer's puts the function. */
  gboolean is_legacy = g_str_equal(name, "RunPass") || g_str_equal(name, "RunLoopPass");
  LtsSpan span = {g_strdup(is_legacy ? detail : name), g_strdup(is_legacy ? "" : detail),
                  (double)json_object_get_int_member_with_default(event, "ts", 0) / G_USEC_PER_SEC,
                  (double)json_object_get_int_member_with_default(event, "dur", 0) /
                      G_USEC_PER_SEC};
  span.own_seconds = span.seconds;
  g_array_append_val(spans, span);
}

static int compare_spans(gconstpointer first, gconstpointer second) {
  const LtsSpan *a = first, *b = second;
  return a->start != b->start ? LTS_COMPARE(a->start, b->start)
                              : LTS_COMPARE(b->seconds, a->seconds);
}

/* A pass on a function, on a group such as `(f)`, or on a loop `in function f`. */
static char *dup_function(const char *detail) {
  static const char in_function[] = " in function ";
  if (strstr(detail, in_function))
    return g_strdup(strstr(detail, in_function) + strlen(in_function));
  if (*detail == '(')
    return g_strndup(detail + 1, strcspn(detail + 1, ",)"));
  /* What is left may be a module, which plans name by a number. */
  return g_strdup(*detail == '[' || *detail == '<' || g_ascii_isdigit(*detail) ? "" : detail);
}

static gboolean is_inside(const LtsSpan *span, const LtsSpan *earlier) {
  return span->start + span->seconds / 2 < earlier->start + earlier->seconds;
}

static void nest_spans(GArray *spans) {
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (guint i = 0; i < spans->len; i++) {
    LtsSpan *span = &g_array_index(spans, LtsSpan, i);
    while (open->len > 0 && !is_inside(span, open->pdata[open->len - 1]))
      g_ptr_array_remove_index(open, open->len - 1);
    LtsSpan *parent = open->len > 0 ? open->pdata[open->len - 1] : NULL;
    g_autofree char *detail = span->detail;
    span->detail = dup_function(*detail || !parent ? detail : parent->detail);
    span->depth = open->len;
    if (parent)
      parent->own_seconds -= span->seconds;
    g_ptr_array_add(open, span);
  }
}

GArray *lts_spans_parse(GBytes *trace, GError **error) {
  g_autoptr(JsonParser) parser = json_parser_new_immutable();
  if (!json_parser_load_from_data(parser, g_bytes_get_data(trace, NULL),
                                  (gssize)g_bytes_get_size(trace), error))
    return NULL;
  JsonObject *root = json_node_get_object(json_parser_get_root(parser));
  GArray *spans = g_array_new(FALSE, FALSE, sizeof(LtsSpan));
  g_array_set_clear_func(spans, clear_span);
  json_array_foreach_element(json_object_get_array_member(root, "traceEvents"), add_event, spans);
  g_array_sort(spans, compare_spans);
  nest_spans(spans);
  return spans;
}
