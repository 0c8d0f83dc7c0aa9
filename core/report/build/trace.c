#include "core/report/build/trace.h"

#include "core/report/document.h"

#include <math.h>

#define LINK_TRACK 0

static LtsDoc *add_event(LtsDoc *events, const char *type, const char *name, guint track) {
  return lts_doc_item(events, NULL, lts_text("ph", type), lts_text("name", name), lts_id("pid", 1),
                      lts_id("tid", track));
}

static void add_name(LtsDoc *events, const char *kind, guint track, const char *name) {
  lts_doc_section(add_event(events, "M", kind, track), "args", NULL, lts_text("name", name));
}

static gint64 get_end(const LtsUsage *usage) {
  return usage->start + llround(usage->wall_seconds * G_USEC_PER_SEC);
}

/* Returns the event's arguments. */
static LtsDoc *add_span(LtsDoc *events, const char *category, const char *name, guint track,
                        gint64 start, gint64 end) {
  LtsDoc *event = add_event(events, "X", name, track);
  lts_doc_data(event, lts_text("cat", category), lts_id("ts", start), lts_id("dur", end - start));
  return lts_doc_section(event, "args", NULL);
}

static void add_usage(LtsDoc *events, const char *category, const char *name, guint track,
                      const LtsUsage *usage) {
  LtsDoc *arguments = add_span(events, category, name, track, usage->start, get_end(usage));
  lts_doc_data(arguments, lts_seconds("cpu_seconds", usage->cpu_seconds));
  if (usage->peak_rss_bytes != LTS_UNMEASURED)
    lts_doc_data(arguments, lts_bytes("peak_rss_bytes", usage->peak_rss_bytes));
  if (usage->instructions != LTS_UNMEASURED)
    lts_doc_data(arguments, lts_count("instructions", usage->instructions));
}

/* FALSE if the backend compiled nothing. */
static gboolean add_backend(LtsDoc *events, const char *name, const LtsBackendResult *backend) {
  gint64 start = G_MAXINT64;
  gint64 end = 0;
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    if (backend->steps[step].wall_seconds > 0) {
      start = MIN(start, backend->steps[step].start);
      end = MAX(end, get_end(&backend->steps[step]));
    }
  if (end == 0)
    return FALSE;
  g_autofree char *reason = lts_reason_dup_words(backend->reason, NULL, NULL);
  lts_doc_data(add_span(events, "backend", name, backend->worker + 1, start, end),
               lts_text("reason", reason));
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    if (backend->steps[step].wall_seconds > 0)
      add_usage(events, "step", lts_step_get_name(step), backend->worker + 1,
                &backend->steps[step]);
  return TRUE;
}

char *lts_trace_format(const LtsRun *run) {
  g_autoptr(LtsDoc) events =
      lts_doc_list(NULL, "traceEvents", NULL, lts_text("displayTimeUnit", "ms"));
  g_autofree char *title = g_strdup_printf(_("%s, run %d"), run->line->output, (int)run->info->id);
  add_name(events, "process_name", LINK_TRACK, title);
  add_name(events, "thread_name", LINK_TRACK, _("Link"));
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    add_usage(events, "phase", phase->name, LINK_TRACK, &phase->usage);
  }
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    const LtsBackendResult *backend = &run->backends[module];
    if (add_backend(events, run->link->index->modules[module].module->name, backend) &&
        g_hash_table_add(named, GUINT_TO_POINTER(backend->worker))) {
      g_autofree char *name = g_strdup_printf(_("Worker %u"), backend->worker + 1);
      add_name(events, "thread_name", backend->worker + 1, name);
    }
  }
  g_autoptr(JsonNode) json = lts_doc_to_json(events);
  return json_to_string(json, TRUE);
}
