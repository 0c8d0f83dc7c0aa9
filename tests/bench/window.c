/* How quickly the window answers: bench-window [--no-rebuild] WORKSPACE [VIEW…].
 *
 * It works on a copy of the workspace, on an X server of its own that draws in software. Each time
 * runs from the cause to the end of the frame that shows the effect. The CPU times hold on a busy
 * machine too. The rebuild gives the views their baseline; without it, and without an earlier run,
 * the run is its own. A VIEW can also be `what-if` or `runs`.
 */
#include "core/base/order.h"
#include "tests/support/screen.h"
#include "ui/shell/search.h"
#include "ui/widgets/table/table-line.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define N_SAMPLES 21
#define N_SCROLLS 5

static const LtsLook looks[] = {
    {"overview"},
    {"overview", "findings"},

    {"functions", "bytes"},
    {"functions", "net-bytes"},
    {"functions", "name", .filter = "e"},
    {"functions", "top-down"},
    {"functions", "bottom-up"},
    {"functions", "hosts"},
    {"functions", "callees"},

    {"graph", "modules"},
    {"graph", "module"},
    {"graph", "paths"},
    {"graph", "callers"},
    {"graph", "callees"},
    {"graph", "references"},

    {"decisions", "imports-by-callee"},
    {"decisions", "imports-by-caller"},
    {"decisions", "imports-by-module"},
    {"decisions", "imports-by-reason"},
    {"decisions", "imports"},
    {"decisions", "inlines-by-callee"},
    {"decisions", "inlines-by-caller"},
    {"decisions", "inlines-by-module"},
    {"decisions", "inlines-by-reason"},
    {"decisions", "inlines"},
    {"decisions", "inlines", .filter = "e"},

    {"code"},
    {"code", .panes = {"source", "assembly"}},
    {"code", .panes = {"assembly", "baseline"}},

    {"timeline"},
    {"size"},

    {"compare", "causes"},
    {"compare", "functions"},
    {"compare", "modules"},
    {"compare", "flips"},
    {"compare", "templates"},
    {"compare", "folders"},
    {"compare", "sections"},

    {"tune"},
    {"tune", "runs"},
    {"tune", "calls"},
    {"tune", "bisect"},
    {"modes"},

    {"steps", "liveness"},
    {"steps", "imports"},
    {"steps", "scope"},
    {"steps", "inliner"},
};

/* With two knobs turned. */
static const LtsLook what_ifs[] = {
    {"compare", "imports"}, {"compare", "flips"}, {"compare", "modules"}};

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
  double latest_cpu; /* These two are of the main thread. */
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

/* Of the window and of all that it has started and seen end. */
static double read_all_cpu(void) {
  double sum = 0;
  for (int i = 0; i < 2; i++) {
    struct rusage used;
    getrusage(i ? RUSAGE_CHILDREN : RUSAGE_SELF, &used);
    sum += (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
  }
  return sum;
}

/* Through the whole of the view's table, if it has one. */
static void scroll(const char *view) {
  GtkWidget *line = lts_screen_find_in(view, LTS_TYPE_TABLE_LINE);
  GtkWidget *rows = line ? gtk_widget_get_ancestor(line, GTK_TYPE_LIST_VIEW) : NULL;
  GtkAdjustment *place = rows ? gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(rows)) : NULL;
  for (int i = N_SCROLLS - 1; place && i >= 0; i--) {
    gtk_adjustment_set_value(place, gtk_adjustment_get_upper(place) * i / (N_SCROLLS - 1));
    lts_screen_await_frame();
    await_jobs();
  }
}

typedef struct {
  gint64 start;
  double cpu;
  Beat beat;
  guint timer;
} Watch;

static void start_watch(Watch *watch) {
  watch->start = g_get_monotonic_time();
  watch->cpu = read_all_cpu();
  watch->timer = start_beat(&watch->beat);
}

/* The first paint is the first frame that has the view's facts, compiled code included. It is
 * complete with the jobs that follow: the sliders' strips, the what-if's calls, and the Overview's
 * findings and chart of copies. */
static void finish_row(Watch *watch, const LtsLook *look) {
  await_jobs();
  lts_screen_await_frame();
  double paint = since(watch->start), paint_cpu = read_all_cpu() - watch->cpu;
  lts_screen_settle();
  double whole = since(watch->start), whole_cpu = read_all_cpu() - watch->cpu;
  scroll(look->view);
  on_beat(&watch->beat);
  g_source_remove(watch->timer);
  const char *detail = look->table ? look->table : look->panes[1];
  g_autofree char *name =
      g_strconcat(look->view, " ", detail ? detail : "", look->filter ? ", filtered" : "", NULL);
  printf("%-30s %6.0f %6.0f %8.0f %6.0f %8.0f %6.0f %7.0f\n", name, paint, paint_cpu, whole,
         whole_cpu, watch->beat.longest, watch->beat.longest_cpu, measure_megabytes());
  lts_screen_settle();
}

static void print_titles(const char *subject) {
  printf("\n%-30s %13s %15s %15s %7s\n", subject, "first paint", "complete", "longest stall",
         "memory");
  printf("%-30s %6s %6s %8s %6s %8s %6s %7s\n", "", "ms", "CPU", "ms", "CPU", "ms", "CPU", "MB");
}

/* `views` is empty for all. */
static gboolean is_wanted(char **views, const char *view) {
  return !*views || g_strv_contains((const char *const *)views, view);
}

static void time_look(LtsSession *session, const LtsLook *look) {
  Watch watch;
  start_watch(&watch);
  lts_session_look(session, look);
  finish_row(&watch, look);
}

static void time_looks(LtsSession *session, char **views) {
  print_titles("Views (aims: 300 and 50 ms)");
  for (gsize i = 0; i < G_N_ELEMENTS(looks); i++)
    if (is_wanted(views, looks[i].view))
      time_look(session, &looks[i]);
  for (int round = 1; round <= 3 && !*views; round++) {
    for (gsize i = 0; round > 1 && i < G_N_ELEMENTS(looks); i++) {
      lts_session_look(session, &looks[i]);
      lts_screen_settle();
    }
    struct mallinfo2 heap = mallinfo2();
    printf("Memory after round %d of all views: %.0f MB; %.1f MB of the heap are in use\n", round,
           measure_megabytes(), (double)(heap.uordblks + heap.hblkhd) / 1e6);
  }
}

static void time_what_if(LtsSession *session) {
  lts_session_look(session, &(LtsLook){"tune"});
  lts_session_assign(session, "import-instr-limit=130");
  lts_session_assign(session, "inline-threshold=280");
  lts_screen_settle();
  print_titles("What-if");
  for (gsize i = 0; i < G_N_ELEMENTS(what_ifs); i++)
    time_look(session, &what_ifs[i]);
}

/* All that the views have read of the run on show is let go. */
static void time_other_run(LtsSession *session) {
  static const LtsLook views[] = {{"overview"}, {"functions"}, {"decisions"}};
  print_titles("Showing the baseline");
  for (gsize i = 0; i < G_N_ELEMENTS(views); i++) {
    lts_session_look(session, &views[i]);
    lts_screen_settle();
    Watch watch;
    start_watch(&watch);
    gint64 run = lts_session_get_scene(session)->run->info->id;
    lts_session_show_run(session, session->baseline->run->info->id, TRUE);
    lts_session_choose_baseline(session, run, TRUE);
    finish_row(&watch, &views[i]);
  }
}

static LtsSession *time_opening(const char *workspace) {
  print_titles("Opening (aim: 1000 ms)");
  Watch watch;
  start_watch(&watch);
  lts_screen_open(workspace);
  /* Before its first frame there is no window that could stall. */
  lts_screen_await_frame();
  g_source_remove(watch.timer);
  watch.timer = start_beat(&watch.beat);
  LtsSession *session = lts_screen_get_session();
  finish_row(&watch, &(LtsLook){"overview"});
  printf("\n");
  return session;
}

static void time_keys(LtsSession *session) {
  lts_session_look(session, &(LtsLook){"graph", "calls"});
  lts_wait_for(get_graph());
  lts_screen_settle();
  LtsSelection first = lts_session_get_selection(session);
  time_search(lts_session_get_scene(session));
  time_neighbourhoods(session, lts_session_get_scene(session));
  time_slider(session);
  lts_session_select(session, first);
}

int main(int argc, char **argv) {
  gboolean rebuilds = argc < 2 || !g_str_equal(argv[1], "--no-rebuild");
  char **arguments = argv + 1 + !rebuilds, **views = arguments + 1;
  if (!*arguments) {
    g_printerr("usage: %s [--no-rebuild] WORKSPACE [VIEW…]\n", argv[0]);
    return 2;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  /* A project brings a cache of its own, and the rebuild needs the workspace's. */
  g_autofree char *cache = g_strdup(g_get_user_cache_dir());
  g_autofree char *original = g_canonicalize_filename(*arguments, NULL);
  g_autofree char *quoted = g_shell_quote(original);
  g_autoptr(LtsProject) project = lts_project_new();
  lts_project_run(project, "sqlite3 -readonly %s '.backup project.ltoscope'", quoted);
  g_setenv("XDG_CACHE_HOME", cache, TRUE);
  g_autofree char *workspace = lts_project_dup_path(project, "project.ltoscope");

  lts_screen_start(project->directory);
  LtsSession *session = time_opening(workspace);
  if (is_wanted(views, "graph"))
    time_keys(session);
  if (rebuilds)
    time_rebuild(session);
  lts_session_set_settings(session, lts_session_get_run_settings(session));
  gboolean has_two_runs = session->baseline != NULL;
  if (!has_two_runs)
    lts_session_choose_baseline(session, lts_session_get_scene(session)->run->info->id, TRUE);
  lts_screen_settle();
  time_looks(session, views);
  if (is_wanted(views, "what-if"))
    time_what_if(session);
  if (has_two_runs && is_wanted(views, "runs"))
    time_other_run(session);
  lts_screen_close();
  return EXIT_SUCCESS;
}
