#include "core/export/trace.h"

#include "core/base/i18n.h"
#include "core/base/json.h"

#include <math.h>

enum {
  LINK_TRACK = 0,
};

static void begin_event(JsonBuilder *json, const char *type, const char *name, guint track) {
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "ph", type);
  lts_json_add_text(json, "name", name);
  lts_json_add_int(json, "pid", 1);
  lts_json_add_int(json, "tid", track);
}

static void end_event(JsonBuilder *json) {
  json_builder_end_object(json);
  json_builder_end_object(json);
}

static void add_name(JsonBuilder *json, const char *kind, guint track, const char *name) {
  begin_event(json, "M", kind, track);
  lts_json_begin_object(json, "args");
  lts_json_add_text(json, "name", name);
  end_event(json);
}

static gint64 get_end(const LtsUsage *usage) {
  return usage->start + llround(usage->wall_seconds * G_USEC_PER_SEC);
}

/* Leaves the event's arguments open. */
static void begin_span(JsonBuilder *json, const char *category, const char *name, guint track,
                       gint64 start, gint64 end) {
  begin_event(json, "X", name, track);
  lts_json_add_text(json, "cat", category);
  lts_json_add_int(json, "ts", start);
  lts_json_add_int(json, "dur", end - start);
  lts_json_begin_object(json, "args");
}

static void add_usage(JsonBuilder *json, const char *category, const char *name, guint track,
                      const LtsUsage *usage) {
  begin_span(json, category, name, track, usage->start, get_end(usage));
  lts_json_add_double(json, "cpu_seconds", usage->cpu_seconds);
  if (usage->peak_rss_bytes != LTS_UNMEASURED)
    lts_json_add_int(json, "peak_rss_bytes", usage->peak_rss_bytes);
  if (usage->instructions != LTS_UNMEASURED)
    lts_json_add_int(json, "instructions", usage->instructions);
  end_event(json);
}

/* FALSE if the backend compiled nothing. */
static gboolean add_backend(JsonBuilder *json, const char *name, const LtsBackendResult *backend) {
  gint64 start = G_MAXINT64;
  gint64 end = 0;
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    if (backend->steps[step].wall_seconds > 0) {
      start = MIN(start, backend->steps[step].start);
      end = MAX(end, get_end(&backend->steps[step]));
    }
  if (end == 0)
    return FALSE;
  begin_span(json, "backend", name, backend->worker + 1, start, end);
  g_autofree char *reason = lts_reason_dup_words(backend->reason, NULL, NULL);
  lts_json_add_text(json, "reason", reason);
  end_event(json);
  for (LtsStep step = 0; step < LTS_N_STEPS; step++)
    if (backend->steps[step].wall_seconds > 0)
      add_usage(json, "step", lts_step_get_name(step), backend->worker + 1, &backend->steps[step]);
  return TRUE;
}

char *lts_trace_format(const LtsRun *run) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  lts_json_begin_object(json, NULL);
  lts_json_add_text(json, "displayTimeUnit", "ms");
  lts_json_begin_array(json, "traceEvents");
  g_autofree char *title = g_strdup_printf(_("%s, run %d"), run->line->output, (int)run->info->id);
  add_name(json, "process_name", LINK_TRACK, title);
  add_name(json, "thread_name", LINK_TRACK, _("Link"));
  for (guint i = 0; i < run->phases->len; i++) {
    const LtsPhase *phase = &g_array_index(run->phases, LtsPhase, i);
    add_usage(json, "phase", phase->name, LINK_TRACK, &phase->usage);
  }
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  for (LtsModuleId module = 0; module < run->info->n_modules; module++) {
    const LtsBackendResult *backend = &run->backends[module];
    if (add_backend(json, run->link->index->modules[module].module->name, backend) &&
        g_hash_table_add(named, GUINT_TO_POINTER(backend->worker))) {
      g_autofree char *name = g_strdup_printf(_("Worker %u"), backend->worker + 1);
      add_name(json, "thread_name", backend->worker + 1, name);
    }
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
  return lts_json_to_string(json);
}
