/* What drives the engine through many builds, and the runs that come of it. */
#include "ui/views/tune/pages.h"
#include "ui/views/views.h"

static const struct {
  const char *name; /* In a look. */
  const char *title;
  const LtsViewKind *kind;
  const char *command; /* The field that a look's filter fills. */
} pages[] = {
    {"tune", N_("Tune"), &lts_tuner_page, "benchmark"},
    {"runs", N_("Runs"), &lts_runs_page},
    {"calls", N_("Single Calls"), &lts_calls_page},
    {"bisect", N_("Bisect"), &lts_bisect_page, "test"},
};

static void take_look(gpointer view, const LtsLook *look) {
  GtkStack *stack = lts_view_get(view, "content");
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++) {
    if (!g_str_equal(pages[i].name, look->table ? look->table : "tune"))
      continue;
    gtk_stack_set_visible_child_name(stack, pages[i].name);
    if (look->filter && pages[i].command)
      gtk_editable_set_text(lts_view_get(gtk_stack_get_visible_child(stack), pages[i].command),
                            look->filter);
  }
}

static void give_look(gpointer view, LtsLook *look) {
  GtkStack *stack = lts_view_get(view, "content");
  GtkWidget *page = gtk_stack_get_visible_child(stack);
  look->table = gtk_stack_get_visible_child_name(stack);
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
    if (g_str_equal(pages[i].name, look->table) && pages[i].command && LTS_VIEW(page)->layout)
      look->filter = gtk_editable_get_text(lts_view_get(page, pages[i].command));
}

static void build(gpointer view) {
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
    gtk_stack_add_titled(lts_view_get(view, "content"),
                         lts_view_new(pages[i].kind, LTS_VIEW(view)->session), pages[i].name,
                         _(pages[i].title));
}

const LtsViewKind lts_tune_view = {"tune",
                                   "tune/view.ui",
                                   sizeof(LtsView),
                                   build,
                                   .take_look = take_look,
                                   .needs_no_run = TRUE,
                                   .give_look = give_look};
