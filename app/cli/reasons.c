#include "app/cli/reasons.h"

#include "app/cli/cli.h"
#include "app/cli/table.h"
#include "core/analysis/names/mangled-text.h"

/* More modules than this with one reason make one line. */
#define MAX_ALIKE 3
#define MAX_LINES 20

static guint get_count(GHashTable *counts, const char *reason) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(counts, reason));
}

static void print_reasons(const GPtrArray *names, const GPtrArray *reasons, gboolean all) {
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < reasons->len; i++)
    if (reasons->pdata[i])
      g_hash_table_insert(counts, reasons->pdata[i],
                          GUINT_TO_POINTER(get_count(counts, reasons->pdata[i]) + 1));

  g_autoptr(LtsTable) table = lts_table_new("ll");
  guint n_lines = 0;
  guint n_left_out = 0;
  for (guint i = 0; i < reasons->len; i++) {
    const char *reason = reasons->pdata[i];
    guint count = reason ? get_count(counts, reason) : 0;
    if (count > MAX_ALIKE && !all) {
      g_autofree char *group = g_strdup_printf(lts_plural("%u module", "%u modules", count), count);
      lts_table_add_row(table, group, reason);
      g_hash_table_remove(counts, reason);
    } else if (count > 0 && (all || n_lines++ < MAX_LINES)) {
      lts_table_add_row(table, names->pdata[i], reason);
    } else if (count > 0) {
      n_left_out++;
    }
  }
  lts_table_print(table, "  ");
  if (n_left_out > 0)
    lts_cli_print(lts_plural("  and %u more; --all lists it\n", "  and %u more; --all lists them\n",
                             n_left_out),
                  n_left_out);
}

void lts_reasons_print(const GPtrArray *names, const GPtrArray *reasons, gboolean all) {
  /* The work is done by now, so a failure to demangle costs only the names' looks. */
  g_autoptr(GPtrArray) readable = lts_texts_shorten(reasons, NULL, NULL);
  print_reasons(names, readable ? readable : reasons, all);
}

void lts_reasons_add_json(JsonBuilder *json, const GPtrArray *names, const GPtrArray *reasons) {
  lts_json_begin_array(json, "rebuilt");
  for (guint i = 0; i < reasons->len; i++) {
    if (!reasons->pdata[i])
      continue;
    lts_json_begin_object(json, NULL);
    lts_json_add_text(json, "module", names->pdata[i]);
    lts_json_add_text(json, "reason", reasons->pdata[i]);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}
