/* The page is filled twice: at once from the workspace, and then with what the bitcode adds. What
 * takes a compiler is done when the user asks. */
#include "core/report/sizes/charts.h"
#include "core/report/why/answer.h"
#include "ui/session/look-button.h"
#include "ui/views/code/pane.h"
#include "ui/views/views.h"
#include "ui/widgets/document.h"
#include "ui/widgets/links.h"

/* How many calls of a symbol are shown at first. */
#define CALLS_SHOWN 6
#define TOTALS_IN_A_ROW 4

typedef enum {
  EFFORT_WORKSPACE,
  EFFORT_READING,
  EFFORT_COMPILING,
} Effort;

typedef struct {
  Effort effort;
  LtsWhyRequest request;
} Question;

typedef struct {
  LtsView view;
  guint n_chains;
} Inspector;

static gpointer free_why(gpointer why) {
  lts_why_free(why);
  return NULL;
}

/* A much-used function has a chain for each of thousands of calls, too many for the main loop. */
static void discard_why(gpointer why) {
  g_thread_unref(g_thread_new("discard", free_why, why));
}

/* The result is an LtsWhy or, for a module, an LtsDoc. */
static gpointer explain(LtsJob *job, GError **error) {
  Question *question = job->input;
  const LtsScene *scene = job->scene;
  LtsSelection selection = job->selection;
  gboolean compiles = question->effort == EFFORT_COMPILING;
  const LtsConsent *consent = NULL;
  if (compiles && !(consent = lts_store_check_trust(job->store, FALSE, error)))
    return NULL;
  if (selection.symbol == LTS_NONE) {
    g_autoptr(LtsOutcome) outcome =
        lts_store_load_outcome(job->store, scene->run, selection.module, error);
    return outcome ? lts_job_keep(job, lts_report_module(scene, selection.module, outcome),
                                  lts_doc_free)
                   : NULL;
  }
  question->request =
      (LtsWhyRequest){.symbol = selection.symbol,
                      .caller = selection.caller,
                      .module = selection.caller == LTS_NONE ? LTS_NONE : selection.module,
                      .n_detailed = selection.caller == LTS_NONE ? 1 : CALLS_SHOWN,
                      .by_block = TRUE,
                      .may_read = question->effort >= EFFORT_READING,
                      .consent = consent,
                      .confirm = compiles,
                      .assembly = compiles,
                      .gains = TRUE};
  LtsWhy *why = lts_why_explain(job->store, scene->run, scene->names, &question->request,
                                job->cancellable, error);
  return lts_job_keep(job, why, discard_why);
}

/* Under the title stands what the full name has besides. */
static void add_title(GtkWidget *page, const char *title, const char *full) {
  g_object_set(lts_add(page, lts_paragraph_new(title, "subject")), "selectable", TRUE, "focusable",
               FALSE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  g_autoptr(GString) rest = g_string_new(full);
  if (g_str_has_prefix(full, title))
    g_string_erase(rest, 0, (gssize)strlen(title));
  else
    g_string_replace(rest, title, "…", 1);
  if (rest->len > 0 && !g_str_equal(rest->str, "()"))
    lts_paragraph_limit(lts_add(page, lts_paragraph_new(rest->str, "caption dim-label")), 2);
}

static void show_module(GtkWidget *page, const LtsJob *job) {
  const char *name = lts_scene_get_module_name(job->scene, job->selection.module);
  add_title(page, lts_scene_get_module_label(job->scene, job->selection.module), name);
  lts_add(page, lts_document_new(job->result));
}

static void add_totals(Inspector *self, const LtsJob *job, const LtsInlinedCode *code) {
  g_autoptr(GArray) totals = lts_report_symbol_figures(job->scene, job->selection.symbol, code);
  if (totals->len == 0)
    return;
  GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "name", "symbol-totals", NULL);
  for (guint i = 0; i < totals->len; i++) {
    const LtsTotal *total = &g_array_index(totals, LtsTotal, i);
    GtkWidget *box = lts_vbox_new(0, NULL);
    lts_add(box, lts_label_new(total->title, "caption dim-label"));
    lts_add(box, lts_label_new(total->value.text, "heading numeric"));
    GtkWidget *button = lts_look_button_new(self->view.session, box, &total->look, job->selection);
    gtk_widget_set_hexpand(lts_named(total->name, button), TRUE);
    lts_tooltip_set(button, total->explanation);
    gtk_grid_attach(GTK_GRID(grid), button, (int)i % TOTALS_IN_A_ROW, (int)i / TOTALS_IN_A_ROW, 1,
                    1);
  }
  lts_add(lts_view_get(self, "page"), lts_widget_style(grid, "totals"));
}

static void show_symbol(Inspector *self, const LtsJob *job) {
  GtkWidget *page = lts_view_get(self, "page");
  const Question *question = job->input;
  const LtsWhy *why = job->result;
  const LtsNames *names = job->scene->names;
  LtsSymbolId symbol = job->selection.symbol;
  add_title(page, lts_names_get_short(names, symbol), lts_names_get_full(names, symbol));
  if (why->code)
    add_totals(self, job, why->code);
  if (lts_session_is_stale(self->view.session, symbol))
    lts_add(page,
            lts_paragraph_new(_("Stale: it has changed since the profile was taken, so its counts "
                                "were dropped and none of its calls is hot."),
                              "warning"));
  g_autoptr(LtsDoc) document =
      lts_report_why(&(LtsAnswer){job->scene->run, names, &question->request, why, NULL,
                                  self->n_chains, LTS_IN_WINDOW},
                     LTS_IN_WINDOW);
  lts_add(page, lts_document_new(document));
  if (why->chains->len > self->n_chains)
    lts_add(page, lts_widget_style(lts_button_new(_("More Calls"), "inspector.more"), "small"));
  if (job->selection.caller != LTS_NONE)
    lts_add(page,
            lts_link_new(_("Show the calls from everywhere"), lts_selection_of_symbol(symbol)));
  if (why->before)
    lts_add(page,
            lts_widget_style(lts_button_new(_("Assembly Before and After"), "inspector.assembly"),
                             "small"));
}

static void fill_page(Inspector *self) {
  lts_remove_all(lts_view_get(self, "page"));
  if (self->view.shown->selection.symbol == LTS_NONE)
    show_module(lts_view_get(self, "page"), self->view.shown);
  else
    show_symbol(self, self->view.shown);
}

static void ask(Inspector *self, Effort effort);

static void show_answer(gpointer view, LtsJob *job) {
  Inspector *self = view;
  Effort effort = ((const Question *)job->input)->effort;
  gboolean is_symbol = job->selection.symbol != LTS_NONE;
  fill_page(self);
  gtk_widget_action_set_enabled(view, "inspector.compile", is_symbol && effort < EFFORT_COMPILING);
  if (effort != EFFORT_WORKSPACE)
    return;
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(lts_view_get(self, "content")), 0);
  if (is_symbol)
    ask(self, EFFORT_READING);
}

/* If a greater effort fails, the answer on show stays. */
static void improve_answer(gpointer view, LtsJob *job) {
  if (job->scene != lts_view_get_scene(view))
    return;
  if (!job->error) {
    lts_view_show(view, job);
  } else if (((const Question *)job->input)->effort == EFFORT_COMPILING) {
    lts_view_show_content(view);
    lts_session_fail(LTS_VIEW(view)->session, job->error);
  }
}

/* Reading has a kind of its own, so that the next selection does not wait for it to stop. */
static void ask(Inspector *self, Effort effort) {
  static const LtsJobKind asking = {explain, show_answer, LTS_JOB_READS};
  static const LtsJobKind reading = {explain, show_answer, LTS_JOB_READS};
  LtsJob *job = lts_view_new_job(self, effort == EFFORT_READING ? &reading : &asking,
                                 g_memdup2(&(Question){effort}, sizeof(Question)));
  if (effort != EFFORT_WORKSPACE)
    job->done = improve_answer;
  lts_jobs_cancel(self, &reading);
  (effort == EFFORT_READING ? lts_job_start : lts_view_start)(job);
}

static void refresh(gpointer view, LtsChange changes) {
  Inspector *self = view;
  self->n_chains = CALLS_SHOWN;
  /* Its links hold numbers that mean other symbols in another run. */
  if (changes & LTS_CHANGED_RUN)
    lts_remove_all(lts_view_get(self, "page"));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspector.compile", FALSE);
  if (lts_selection_is_empty(lts_session_get_selection(self->view.session)))
    lts_view_show_message(view, _("Nothing Selected"), _("Search for a symbol or a module."));
  else
    ask(self, EFFORT_WORKSPACE);
}

static void compile(gpointer view, GVariant *parameter) {
  if (lts_view_check_trust(view))
    ask(view, EFFORT_COMPILING);
}

static void show_more(gpointer view, GVariant *parameter) {
  ((Inspector *)view)->n_chains += 4 * CALLS_SHOWN;
  fill_page(view);
}

static void show_assembly(gpointer view, GVariant *parameter) {
  const LtsWhy *why = LTS_VIEW(view)->shown->result;
  lts_code_panes_present(view, lts_names_get_short(LTS_VIEW(view)->shown->scene->names, why->shown),
                         (const char *[]){_("Its module optimized alone"), _("In this run")},
                         (const char *[]){why->before, why->after});
}

const LtsViewKind lts_inspector = {"inspector",
                                   "inspector/inspector.ui",
                                   sizeof(Inspector),
                                   NULL,
                                   refresh,
                                   .watches = LTS_CHANGED_SELECTION | LTS_CHANGED_PROFILE |
                                              LTS_CHANGED_TREES,
                                   .actions = {{"inspector.compile", NULL, compile},
                                               {"inspector.more", NULL, show_more},
                                               {"inspector.assembly", NULL, show_assembly}}};
