/* How quickly the window answers: bench-window WORKSPACE.
 *
 * It works on a copy of the workspace, on an X server of its own that draws in software. Each time
 * runs from the cause to the end of the frame that shows the effect.
 */
#include "core/base/order.h"
#include "tests/support/screen.h"
#include "ui/shell/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define N_SAMPLES 21

static const LtsLook looks[] = {
    {"overview"},
    {"functions", "bytes"},
    {"functions", "net-bytes"},

    {"graph", "modules"},
    {"graph", "paths"},
    {"graph", "callers"},

    {"decisions", "imports-by-callee"},
    {"decisions", "inlines-by-callee"},
    {"decisions", "imports"},
    {"decisions", "inlines"},

    {"code"},
    {"code", .panes = {"source", "assembly"}},
    {"code", .panes = {"assembly", "baseline"}},

    {"timeline"},

    {"size"},

    {"compare"},

    {"tune"},
    {"tune", "runs"},
    {"tune", "bisect"},

    {"steps", "liveness"},
    {"steps", "imports"},
    {"steps", "scope"},
    {"steps", "inliner"},
};

static double since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static int by_value(const void *a, const void *b) {
  return LTS_COMPARE(*(const double *)a, *(const double *)b);
}

static void report(const char *what, double *times, const char *aim) {
  qsort(times, N_SAMPLES, sizeof *times, by_value);
  printf("%-28s %7.1f ms  (median of %d; worst %.1f; %s)\n", what, times[N_SAMPLES / 2], N_SAMPLES,
         times[N_SAMPLES - 1], aim);
}

static const LtsGraph *get_graph(void) {
  LtsGraphCanvas *canvas = lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS);
  return canvas ? lts_graph_canvas_get_graph(canvas) : NULL;
}

/* The callees of evenly spaced calls, so that functions with many callers have their due share. */
static LtsSymbolId sample_symbol(const LtsScene *scene, guint i) {
  const LtsEdge *edge = &scene->index->edges[(guint64)scene->index->n_edges * i / N_SAMPLES];
  while (edge + 1 < scene->index->edges + scene->index->n_edges && edge->kind != LTS_EDGE_CALL)
    edge++;
  return edge->target;
}

static void time_search(const LtsScene *scene) {
  LtsSearch *search = lts_screen_find_type(LTS_TYPE_SEARCH);
  GtkEditable *entry = lts_screen_find_type(GTK_TYPE_SEARCH_ENTRY);
  double times[N_SAMPLES];
  for (guint i = 0; i < N_SAMPLES; i++) {
    g_autofree char *name =
        g_strndup(lts_names_get_short(scene->names, sample_symbol(scene, i)), 1 + i % 8);
    gint64 start = g_get_monotonic_time();
    gtk_editable_set_text(entry, name);
    lts_wait_for(lts_search_count_matches(search) > 0);
    lts_screen_await_frame();
    times[i] = since(start);
    gtk_editable_set_text(entry, "");
    lts_screen_settle();
  }
  report("Key to search results", times, "aim 50");
}

static void time_neighbourhoods(LtsSession *session, const LtsScene *scene) {
  LtsGraphCanvas *canvas = lts_screen_find_type(LTS_TYPE_GRAPH_CANVAS);
  double times[N_SAMPLES];
  for (guint i = 0; i < N_SAMPLES; i++) {
    LtsSymbolId symbol = sample_symbol(scene, i);
    gint64 start = g_get_monotonic_time();
    lts_session_select(session, lts_selection_of_symbol(symbol));
    lts_wait_for(lts_graph_get_node(lts_graph_canvas_get_graph(canvas), 0)->symbol == symbol);
    lts_screen_await_frame();
    times[i] = since(start);
    lts_screen_settle();
  }
  report("Selection to neighbourhood", times, "aim 300");
}

static void time_slider(LtsSession *session) {
  GtkRange *slider = lts_screen_find_in("import-instr-limit", GTK_TYPE_SCALE);
  double times[N_SAMPLES], counts[N_SAMPLES];
  for (guint i = 0; i < N_SAMPLES; i++) {
    double limit = 3 + 10 * i;
    gint64 start = g_get_monotonic_time();
    /* The graph is recoloured within this call. */
    gtk_range_set_value(slider, limit);
    lts_screen_await_frame();
    times[i] = since(start);
    lts_wait_for(lts_settings_get(lts_session_get_link(session)->settings,
                                  LTS_KNOB_IMPORT_INSTR_LIMIT) == limit);
    lts_screen_await_frame();
    counts[i] = since(start);
  }
  report("Slider to recolour", times, "aim 100");
  report("Slider to counts", counts, "no aim");
}

typedef struct {
  gint64 latest;
  double longest;
  double latest_cpu; /* Of the main thread. These two hold on a busy machine too. */
  double longest_cpu;
} Beat;

static double read_cpu_milliseconds(void) {
  struct timespec used;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static gboolean on_beat(gpointer data) {
  Beat *beat = data;
  beat->longest = MAX(beat->longest, since(beat->latest));
  beat->latest = g_get_monotonic_time();
  double cpu = read_cpu_milliseconds();
  beat->longest_cpu = MAX(beat->longest_cpu, cpu - beat->latest_cpu);
  beat->latest_cpu = cpu;
  return G_SOURCE_CONTINUE;
}

static guint start_beat(Beat *beat) {
  *beat = (Beat){g_get_monotonic_time(), .latest_cpu = read_cpu_milliseconds()};
  return g_timeout_add(1, on_beat, beat);
}

static void await_jobs(void) {
  while (lts_jobs_are_awaited())
    g_main_context_iteration(NULL, TRUE);
}

/* The rebuild lowers the run's import limit by one. It lasts until the new run is on the screen. */
static void time_rebuild(LtsSession *session) {
  gtk_range_set_value(
      lts_screen_find_in("import-instr-limit", GTK_TYPE_SCALE),
      lts_settings_get(lts_session_get_run_settings(session), LTS_KNOB_IMPORT_INSTR_LIMIT) - 1);
  lts_screen_settle();
  Beat beat;
  guint timer = start_beat(&beat);
  gtk_widget_activate_action(lts_screen_find_type(LTS_TYPE_WORKBENCH), "session.rebuild", NULL);
  await_jobs();
  lts_screen_settle();
  g_source_remove(timer);
  const LtsRunInfo *info = lts_session_get_scene(session)->run->info;
  if (lts_session_is_tweaked(session))
    g_error("the rebuild failed");
  printf("%-28s %7.1f ms  (%.1f of CPU time; %u modules compiled in %.1f s; aim 50)\n",
         "Longest stall in a rebuild", beat.longest, beat.longest_cpu,
         info->n_modules - info->n_reused, info->usage.wall_seconds);
}

static double measure_megabytes(void) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents("/proc/self/statm", &text, NULL, NULL));
  return g_ascii_strtod(strchr(text, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

/* Through the whole of the view's table, if it has one. */
static void scroll(const char *view) {
  GtkWidget *rows = lts_screen_find_in(view, GTK_TYPE_COLUMN_VIEW);
  GtkAdjustment *place = rows ? gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(rows)) : NULL;
  for (int i = N_SAMPLES - 1; place && i >= 0; i--) {
    gtk_adjustment_set_value(place, gtk_adjustment_get_upper(place) * i / (N_SAMPLES - 1));
    lts_screen_await_frame();
    await_jobs();
  }
}

/* The first paint is the first frame that has the view's facts. */
static void time_looks(LtsSession *session) {
  printf("\n%-32s %11s %14s %10s\n", "View", "first paint", "longest stall", "memory");
  for (gsize i = 0; i < G_N_ELEMENTS(looks); i++) {
    Beat beat;
    guint timer = start_beat(&beat);
    gint64 start = g_get_monotonic_time();
    lts_session_look(session, &looks[i]);
    await_jobs();
    lts_screen_await_frame();
    double paint = since(start);
    scroll(looks[i].view);
    g_source_remove(timer);
    const char *detail = looks[i].table ? looks[i].table : looks[i].panes[1];
    printf("%-10s %-21s %8.0f ms %11.0f ms %7.0f MB\n", looks[i].view, detail ? detail : "", paint,
           beat.longest, measure_megabytes());
    lts_screen_settle();
  }
  printf("%-32s %8d ms %11d ms\n", "Aim", 300, 50);
  for (int round = 2; round <= 3; round++) {
    for (gsize i = 0; i < G_N_ELEMENTS(looks); i++) {
      lts_session_look(session, &looks[i]);
      await_jobs();
      lts_screen_await_frame();
      scroll(looks[i].view);
    }
    printf("Memory after %d rounds of all views: %.0f MB\n", round, measure_megabytes());
  }
}

/* Compare, with two knobs turned. */
static void time_what_if(LtsSession *session) {
  static const char *const lists[] = {"imports", "flips", "modules"};
  lts_session_look(session, &(LtsLook){"tune"});
  lts_session_assign(session, "import-instr-limit=130");
  lts_session_assign(session, "inline-threshold=280");
  lts_screen_settle();
  printf("\n%-32s %11s %14s %10s\n", "What-if", "first paint", "longest stall", "estimate");
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
    Beat beat;
    guint timer = start_beat(&beat);
    gint64 start = g_get_monotonic_time();
    lts_session_look(session, &(LtsLook){"compare", lists[i]});
    await_jobs();
    lts_screen_await_frame();
    double paint = since(start);
    lts_screen_settle();
    double estimate = since(start);
    scroll("what-if");
    g_source_remove(timer);
    printf("%-32s %8.0f ms %11.0f ms %7.0f ms\n", lists[i], paint, beat.longest, estimate);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    g_printerr("usage: %s WORKSPACE\n", argv[0]);
    return 2;
  }
  /* A project brings a cache of its own, and the rebuild needs the workspace's. */
  g_autofree char *cache = g_strdup(g_get_user_cache_dir());
  g_autofree char *original = g_canonicalize_filename(argv[1], NULL);
  g_autofree char *quoted = g_shell_quote(original);
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "sqlite3 -readonly %s '.backup project.ltoscope'", quoted);
  g_setenv("XDG_CACHE_HOME", cache, TRUE);
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");

  lts_screen_start(project->directory);
  gint64 start = g_get_monotonic_time();
  lts_screen_open(workspace);
  lts_wait_for(lts_screen_find_type(LTS_TYPE_WORKBENCH));
  await_jobs();
  lts_screen_await_frame();
  printf("%-28s %7.1f ms  (aim 1000)\n", "Opening to first view", since(start));
  lts_screen_settle();
  LtsSession *session = lts_screen_get_session();
  lts_session_look(session, &(LtsLook){"graph", "calls"});
  lts_wait_for(get_graph());
  lts_screen_settle();
  time_search(lts_session_get_scene(session));
  time_neighbourhoods(session, lts_session_get_scene(session));
  time_slider(session);
  time_rebuild(session);
  time_looks(session);
  time_what_if(session);
  lts_screen_close();
  return EXIT_SUCCESS;
}
