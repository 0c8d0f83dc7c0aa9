/* The page is filled twice: at once from the workspace, and then with what the bitcode adds. What
 * takes a compiler is done when the user asks. */
#include "ui/views/inspector/inspector.h"

#include "core/report/why/answer.h"
#include "ui/views/code/pane.h"
#include "ui/widgets/document.h"
#include "ui/widgets/links.h"

/* How many calls of a symbol are shown at first. */
#define CALLS_SHOWN 6

typedef enum {
  EFFORT_WORKSPACE,
  EFFORT_READING,
  EFFORT_COMPILING,
} Effort;

typedef struct {
  LtsScene *scene;
  LtsSelection selection;
  Effort effort;
  LtsWhyRequest request;
  LtsWhy *why;
  LtsOutcome *outcome;
} Answer;

struct _LtsInspector {
  LtsView parent;
  GtkWidget *scroller;
  GtkWidget *page;
  Answer answer;
  guint n_chains;
  LtsJob reading;
};

G_DEFINE_FINAL_TYPE(LtsInspector, lts_inspector, LTS_TYPE_VIEW)

static void clear_answer(Answer *answer) {
  /* A much-used function has a chain for each of thousands of calls. */
  if (answer->why)
    lts_job_discard(g_steal_pointer(&answer->why), (GDestroyNotify)lts_why_free);
  g_clear_pointer(&answer->outcome, lts_outcome_free);
  g_clear_pointer(&answer->scene, lts_scene_unref);
}

static void free_answer(gpointer answer) {
  clear_answer(answer);
  g_free(answer);
}

static gboolean explain(gpointer state, GCancellable *cancellable, GError **error) {
  Answer *answer = state;
  const LtsScene *scene = answer->scene;
  LtsSelection selection = answer->selection;
  gboolean compiles = answer->effort == EFFORT_COMPILING;
  g_autoptr(LtsStore) store = lts_scene_open_store(scene, error);
  const LtsConsent *consent = NULL;
  if (!store || (compiles && !(consent = lts_store_check_trust(store, FALSE, error))))
    return FALSE;
  if (selection.symbol == LTS_NONE) {
    answer->outcome =
        lts_store_load_outcome(store, scene->run->backends[selection.module].outcome, error);
    return answer->outcome != NULL;
  }
  answer->request =
      (LtsWhyRequest){.symbol = selection.symbol,
                      .caller = selection.caller,
                      .module = selection.caller == LTS_NONE ? LTS_NONE : selection.module,
                      .n_detailed = selection.caller == LTS_NONE ? 1 : CALLS_SHOWN,
                      .by_block = TRUE,
                      .may_read = answer->effort >= EFFORT_READING,
                      .consent = consent,
                      .confirm = compiles,
                      .assembly = compiles,
                      .gains = TRUE};
  answer->why =
      lts_why_explain(store, scene->run, scene->names, &answer->request, cancellable, error);
  return answer->why != NULL;
}

static void add_title(GtkWidget *page, const char *title, const char *full) {
  g_object_set(lts_add(page, lts_paragraph_new(title, "subject")), "selectable", TRUE, "focusable",
               FALSE, "lines", 3, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  if (!g_str_equal(title, full))
    lts_paragraph_limit(lts_add(page, lts_paragraph_new(full, "caption dim-label")), 2);
}

static void show_module(GtkWidget *page, const Answer *answer) {
  const char *name = lts_scene_get_module_name(answer->scene, answer->selection.module);
  g_autofree char *title = lts_module_name_shorten(name);
  add_title(page, title, name);
  g_autoptr(LtsDoc) document =
      lts_report_module(answer->scene, answer->selection.module, answer->outcome);
  lts_add(page, lts_document_new(document));
}

static void show_symbol(LtsInspector *self, const Answer *answer) {
  const LtsNames *names = answer->scene->names;
  LtsSymbolId symbol = answer->selection.symbol;
  add_title(self->page, lts_names_get_short(names, symbol), lts_names_get_full(names, symbol));
  if (lts_session_is_stale(lts_view_get_session(self), symbol))
    lts_add(self->page,
            lts_paragraph_new(_("Stale: it has changed since the profile was taken, so its counts "
                                "were dropped and none of its calls is hot."),
                              "warning"));
  g_autoptr(LtsDoc) document = lts_report_why(
      &(LtsAnswer){answer->scene->run, names, &answer->request, answer->why, NULL, self->n_chains},
      LTS_IN_WINDOW);
  lts_add(self->page, lts_document_new(document));
  if (answer->why->chains->len > self->n_chains)
    lts_add(self->page,
            lts_widget_style(lts_button_new(_("More Calls"), "inspector.more"), "small"));
  if (answer->selection.caller != LTS_NONE)
    lts_add(self->page,
            lts_link_new(_("Show the calls from everywhere"), lts_selection_of_symbol(symbol)));
  if (answer->why->before)
    lts_add(self->page,
            lts_widget_style(lts_button_new(_("Assembly Before and After"), "inspector.assembly"),
                             "small"));
}

static void fill_page(LtsInspector *self) {
  lts_remove_all(self->page);
  if (self->answer.outcome)
    show_module(self->page, &self->answer);
  else
    show_symbol(self, &self->answer);
}

static void ask(LtsInspector *self, Effort effort);

static void show_answer(gpointer owner, gpointer state, const GError *error) {
  LtsInspector *self = owner;
  Answer *answer = state;
  if (answer->scene != lts_view_get_scene(self) || (error && answer->effort == EFFORT_READING))
    return;
  if (error && answer->effort == EFFORT_COMPILING) {
    lts_view_show_content(self);
    lts_session_fail(lts_view_get_session(self), error);
    return;
  }
  if (!lts_view_check(self, error))
    return;
  Answer old = self->answer;
  self->answer = *answer;
  *answer = old;
  fill_page(self);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspector.compile",
                                self->answer.why && self->answer.effort < EFFORT_COMPILING);
  if (self->answer.effort != EFFORT_WORKSPACE)
    return;
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
                           0);
  if (self->answer.why)
    ask(self, EFFORT_READING);
}

static void ask(LtsInspector *self, Effort effort) {
  static const LtsJobKind kind = {explain, show_answer, free_answer};
  Answer question = {lts_scene_ref(lts_view_get_scene(self)),
                     lts_session_get_selection(lts_view_get_session(self)), effort};
  lts_job_cancel(&self->reading);
  if (effort == EFFORT_READING)
    lts_job_start(&self->reading, self, &kind, g_memdup2(&question, sizeof question));
  else
    lts_view_start(self, &kind, g_memdup2(&question, sizeof question));
}

static void refresh(LtsView *view, LtsChange changes) {
  LtsInspector *self = LTS_INSPECTOR(view);
  self->n_chains = CALLS_SHOWN;
  /* Its links hold numbers that mean other symbols in another run. */
  if (changes & LTS_CHANGED_RUN)
    lts_remove_all(self->page);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "inspector.compile", FALSE);
  if (lts_selection_is_empty(lts_session_get_selection(lts_view_get_session(view))))
    lts_view_show_message(view, _("Nothing Selected"), _("Search for a symbol or a module."), NULL,
                          NULL);
  else
    ask(self, EFFORT_WORKSPACE);
}

static void compile(GtkWidget *widget, const char *action, GVariant *parameter) {
  if (lts_view_check_trust(widget))
    ask(LTS_INSPECTOR(widget), EFFORT_COMPILING);
}

static void show_more(GtkWidget *widget, const char *action, GVariant *parameter) {
  LTS_INSPECTOR(widget)->n_chains += 4 * CALLS_SHOWN;
  fill_page(LTS_INSPECTOR(widget));
}

static void show_assembly(GtkWidget *widget, const char *action, GVariant *parameter) {
  const Answer *answer = &LTS_INSPECTOR(widget)->answer;
  lts_code_panes_present(widget, lts_names_get_short(answer->scene->names, answer->why->shown),
                         (const char *[]){_("Its module optimized alone"), _("In this run")},
                         (const char *[]){answer->why->before, answer->why->after});
}

static GtkWidget *build(LtsView *view) {
  LtsInspector *self = LTS_INSPECTOR(view);
  GtkWidget *toolbar = lts_view_get_toolbar(view);
  lts_add_filling(toolbar, lts_label_new(_("Inspector"), "heading"));
  GtkWidget *deeper = lts_add(toolbar, lts_button_new(_("Look _Deeper"), "inspector.compile"));
  gtk_widget_set_tooltip_text(deeper, _("Compile on the side, for whole costs, proof of what flips "
                                        "a call, calling conventions and assembly"));
  lts_widget_add_shortcut(deeper, "<Control>d", "inspector.compile");
  self->page = lts_vbox_new(6, "panel inspector");
  return self->scroller = lts_scroller_new(self->page);
}

static void unroot(GtkWidget *widget) {
  lts_job_cancel(&LTS_INSPECTOR(widget)->reading);
  GTK_WIDGET_CLASS(lts_inspector_parent_class)->unroot(widget);
}

static void finalize(GObject *object) {
  clear_answer(&LTS_INSPECTOR(object)->answer);
  G_OBJECT_CLASS(lts_inspector_parent_class)->finalize(object);
}

static void lts_inspector_class_init(LtsInspectorClass *class) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget_class->unroot = unroot;
  class->parent_class.build = build;
  class->parent_class.refresh = refresh;
  class->parent_class.watches = LTS_CHANGED_SELECTION | LTS_CHANGED_PROFILE;
  gtk_widget_class_install_action(widget_class, "inspector.compile", NULL, compile);
  gtk_widget_class_install_action(widget_class, "inspector.more", NULL, show_more);
  gtk_widget_class_install_action(widget_class, "inspector.assembly", NULL, show_assembly);
}

static void lts_inspector_init(LtsInspector *self) {}
