/* Two runs or, while a knob is turned, the run on show and what the knobs would make of it. */
#include "ui/views/compare/pages.h"
#include "ui/views/views.h"

typedef struct {
  LtsView view;
  gboolean prefers_runs; /* Until a knob is turned again. */
} CompareView;

static void show_page(CompareView *self) {
  gtk_stack_set_visible_child_name(lts_view_get(self, "content"),
                                   self->view.session->what_if && !self->prefers_runs ? "preview"
                                                                                      : "runs");
}

static void refresh(gpointer view, LtsChange changes) {
  CompareView *self = view;
  if (changes & LTS_CHANGED_SETTINGS && !(changes & LTS_CHANGED_LOOK))
    self->prefers_runs = FALSE;
  show_page(self);
}

static void show_runs(gpointer view, GVariant *parameter) {
  ((CompareView *)view)->prefers_runs = TRUE;
  show_page(view);
}

static void show_what_if(gpointer view, GVariant *parameter) {
  ((CompareView *)view)->prefers_runs = FALSE;
  show_page(view);
}

/* A page has its controls once it has been on screen. */
static gboolean choose_list(GtkStack *stack, const char *page, const char *const *lists,
                            const char *name) {
  for (guint i = 0; lists[i]; i++) {
    if (!g_str_equal(lists[i], name))
      continue;
    gtk_stack_set_visible_child_name(stack, page);
    gtk_drop_down_set_selected(lts_view_get(gtk_stack_get_visible_child(stack), "list"), i);
    return TRUE;
  }
  return FALSE;
}

static void take_look(gpointer view, const LtsLook *look) {
  GtkStack *stack = lts_view_get(view, "content");
  gboolean suits_preview =
      look->table && choose_list(stack, "preview", lts_preview_lists, look->table);
  /* Showing the other page, however briefly, would start its comparison. */
  gboolean suits_runs =
      !(suits_preview && LTS_VIEW(view)->session->what_if) &&
      choose_list(stack, "runs", lts_comparison_lists, look->table ? look->table : "causes");
  ((CompareView *)view)->prefers_runs = look->table && suits_runs && !suits_preview;
}

static void give_look(gpointer view, LtsLook *look) {
  GtkWidget *page = gtk_stack_get_child_by_name(lts_view_get(view, "content"), "runs");
  if (LTS_VIEW(page)->layout)
    look->table = lts_comparison_lists[lts_view_get_choice(page, "list")];
}

static void build(gpointer view) {
  LtsSession *session = LTS_VIEW(view)->session;
  gtk_stack_add_named(lts_view_get(view, "content"), lts_view_new(&lts_comparison_page, session),
                      "runs");
  gtk_stack_add_named(lts_view_get(view, "content"), lts_view_new(&lts_preview_page, session),
                      "preview");
  show_page(view);
}

const LtsViewKind lts_compare_view = {
    "compare",
    "compare/view.ui",
    sizeof(CompareView),
    build,
    refresh,
    take_look,
    .watches = LTS_CHANGED_SETTINGS | LTS_CHANGED_WHAT_IF,
    .actions = {{"compare.runs", NULL, show_runs}, {"compare.what-if", NULL, show_what_if}},
    .needs_program = TRUE,
    .give_look = give_look};
