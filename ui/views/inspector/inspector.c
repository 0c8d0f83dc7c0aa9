/* The page is filled twice: at once from the workspace, and then with what the bitcode adds. What
 * takes a compiler is done when the user asks. */
#include "ui/views/inspector/inspector.h"

#include "core/store/outcomes.h"
#include "ui/views/code/pane.h"
#include "ui/views/inspector/parts.h"
#include "ui/widgets/links.h"

typedef enum {
  EFFORT_WORKSPACE,
  EFFORT_READING,
  EFFORT_COMPILING,
} Effort;

typedef struct {
  LtsScene *scene;
  LtsSelection selection;
  Effort effort;
  LtsWhy *why;
  LtsGains *gains;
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
  g_clear_pointer(&answer->gains, lts_gains_free);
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
  g_autoptr(LtsStore) store =
      compiles ? lts_scene_open_trusted_store(scene, error) : lts_scene_open_store(scene, error);
  if (!store)
    return FALSE;
  if (selection.symbol == LTS_NONE) {
    answer->outcome =
        lts_store_load_outcome(store, scene->run->backends[selection.module].outcome, error);
    return answer->outcome != NULL;
  }
  LtsWhyRequest request = {.symbol = selection.symbol,
                           .caller = selection.caller,
                           .module = selection.caller == LTS_NONE ? LTS_NONE : selection.module,
                           .n_detailed = selection.caller == LTS_NONE ? 1 : LTS_CHAINS_SHOWN,
                           .may_read = answer->effort >= EFFORT_READING,
                           .may_compile = compiles,
                           .confirm = compiles};
  answer->why = lts_why_explain(store, scene->run, scene->names, &request, cancellable, error);
  if (answer->why)
    answer->gains = lts_gains_explain(store, scene->run, scene->names, selection.symbol, compiles,
                                      cancellable, error);
  return answer->gains != NULL;
}

static void fill_page(LtsInspector *self) {
  const Answer *answer = &self->answer;
  LtsSelection selection = answer->selection;
  lts_remove_all(self->page);
  if (answer->outcome) {
    lts_inspect_module(self->page, answer->scene, selection.module, answer->outcome);
    return;
  }
  lts_inspect_symbol(self->page, answer->scene, selection.symbol,
                     lts_session_is_stale(lts_view_get_session(self), selection.symbol));
  lts_inspect_calls(self->page, answer->why, selection.symbol, self->n_chains);
  if (selection.caller != LTS_NONE) {
    g_autofree char *text =
        g_strdup_printf(_("Go to %s"), lts_names_get_short(answer->scene->names, selection.caller));
    lts_add(self->page, lts_link_new(text, lts_selection_of_symbol(selection.caller)));
    lts_add(self->page, lts_link_new(_("Show the calls from everywhere"),
                                     lts_selection_of_symbol(selection.symbol)));
  }
  lts_inspect_fate(self->page, answer->why);
  lts_inspect_gains(self->page, answer->gains);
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
  self->n_chains = LTS_CHAINS_SHOWN;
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
  LTS_INSPECTOR(widget)->n_chains += 4 * LTS_CHAINS_SHOWN;
  fill_page(LTS_INSPECTOR(widget));
}

static void show_assembly(GtkWidget *widget, const char *action, GVariant *parameter) {
  const Answer *answer = &LTS_INSPECTOR(widget)->answer;
  lts_code_panes_present(widget, lts_names_get_short(answer->scene->names, answer->gains->shown),
                         (const char *[]){_("Its module optimized alone"), _("In this run")},
                         (const char *[]){answer->gains->before, answer->gains->after});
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
