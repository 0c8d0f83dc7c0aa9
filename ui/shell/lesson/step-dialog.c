#include "ui/shell/lesson/step-dialog.h"

#include "core/lessons/author.h"
#include "ui/widgets/widgets.h"

typedef struct {
  LtsWorkbench *workbench;
  GtkBuilder *layout;
  GPtrArray *lessons; /* The user's own, as the list has them after “A New Lesson”. */
  LtsLook *look;
} Form;

static gboolean has_typed_answer(LtsLessonTaskKind kind) {
  return kind == LTS_TASK_FIND || kind == LTS_TASK_TUNE;
}

static void free_form(gpointer data) {
  Form *form = data;
  g_object_unref(form->layout);
  g_ptr_array_unref(form->lessons);
  lts_look_free(form->look);
  g_free(form);
}

static Form *get_form(gpointer window) {
  return g_object_get_data(window, "form");
}

static const char *get_text(const Form *form, const char *id) {
  return gtk_editable_get_text(lts_layout_get(form->layout, id));
}

static guint get_choice(const Form *form, const char *id) {
  return adw_combo_row_get_selected(lts_layout_get(form->layout, id));
}

static void show_fields(GtkWindow *window) {
  const Form *form = get_form(window);
  gboolean is_new = get_choice(form, "lesson") == 0;
  LtsLessonTaskKind kind = get_choice(form, "kind");
  const struct {
    const char *id;
    gboolean is_shown;
  } fields[] = {{"title", is_new},
                {"question", is_new},
                {"task", kind != 0},
                {"task_claims", kind != 0},
                {"hint", kind != 0},
                {"explanation", kind != 0},
                {"answer", has_typed_answer(kind)},
                {"marks", g_str_equal(form->look->view, "code")}};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    gtk_widget_set_visible(lts_layout_get(form->layout, fields[i].id), fields[i].is_shown);
}

static char *dup_selection(LtsSession *session) {
  const LtsScene *scene = lts_session_get_scene(session);
  LtsSelection selection = lts_session_get_selection(session);
  if (!scene || lts_selection_is_empty(selection))
    return NULL;
  const char *module =
      selection.module == LTS_NONE ? NULL : scene->index->modules[selection.module].module->name;
  if (selection.symbol == LTS_NONE)
    return g_strdup(module);
  g_autofree char *symbol = lts_names_dup_unique(scene->names, selection.symbol);
  return g_strjoin(" in ", symbol, module, NULL);
}

/* Without what the link's flags say anyway. */
static LtsSettings *dup_turned_knobs(const LtsSession *session) {
  LtsSettings *settings = lts_settings_copy(session->settings);
  const LtsSettings *recorded = session->workspace->recorded;
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    if (recorded->is_set[knob] && recorded->values[knob] == settings->values[knob])
      lts_settings_unset(settings, knob);
  return settings;
}

static void save(GtkWindow *window) {
  const Form *form = get_form(window);
  LtsSession *session = lts_workbench_get_session(form->workbench);
  guint chosen = get_choice(form, "lesson"), knob = get_choice(form, "knob");
  LtsLessonTaskKind kind = get_choice(form, "kind");
  g_autofree char *selection = dup_selection(session);
  g_autoptr(LtsSettings) settings = dup_turned_knobs(session);
  LtsLook look = *form->look;
  look.marks = (const char *[]){get_text(form, "marks"), NULL};
  LtsStepDraft draft = {.title = get_text(form, "title"),
                        .question = get_text(form, "question"),
                        .text = get_text(form, "text"),
                        .sources =
                            lts_editor_get_sources(lts_workbench_get_editor(form->workbench)),
                        .settings = settings,
                        .look = &look,
                        .selection = selection,
                        .knob = knob ? lts_knob_get_info(knob - 1)->name : NULL,
                        .claims = get_text(form, "claims"),
                        .task_kind = kind,
                        .task = get_text(form, "task"),
                        .task_claims = get_text(form, "task_claims"),
                        .answer = has_typed_answer(kind) ? get_text(form, "answer") : NULL,
                        .hint = get_text(form, "hint"),
                        .explanation = get_text(form, "explanation")};
  g_autoptr(GError) error = NULL;
  g_autoptr(LtsLesson) lesson = lts_lesson_add_step(
      chosen ? ((const LtsLesson *)form->lessons->pdata[chosen - 1])->folder : NULL, &draft,
      &error);
  if (!lesson) {
    /* Without the line and the group, which were never written. */
    const char *cause = strstr(error->message, "]: ");
    lts_label_set(lts_layout_get(form->layout, "mistake"),
                  cause ? cause + strlen("]: ") : error->message);
    gtk_widget_set_visible(lts_layout_get(form->layout, "mistake"), TRUE);
    return;
  }
  g_object_set_data_full(G_OBJECT(form->workbench), "saved-lesson", g_strdup(lesson->folder),
                         g_free);
  lts_session_tell(session, _("Saved step %u of the lesson %s"), lesson->steps->len, lesson->name);
  gtk_window_destroy(window);
}

static void list_lessons(Form *form) {
  const char *latest = g_object_get_data(G_OBJECT(form->workbench), "saved-lesson");
  while (form->lessons->len && ((const LtsLesson *)form->lessons->pdata[0])->is_bundled)
    g_ptr_array_remove_index(form->lessons, 0);
  for (guint i = 0; i < form->lessons->len; i++) {
    const LtsLesson *lesson = form->lessons->pdata[i];
    gtk_string_list_append(lts_layout_get(form->layout, "lessons"), lesson->title);
    if (g_strcmp0(lesson->folder, latest) == 0)
      adw_combo_row_set_selected(lts_layout_get(form->layout, "lesson"), i + 1);
  }
}

static void show_in_full(GtkListItemFactory *factory, GtkListItem *item) {
  const char *text = gtk_string_object_get_string(gtk_list_item_get_item(item));
  gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, NULL));
}

static void present(LtsWorkbench *workbench) {
  /* The saved lesson counts as the user's own, with these flags. */
  if (!lts_workbench_get_session(workbench)->workspace->trusted) {
    gtk_widget_activate_action(GTK_WIDGET(workbench), "session.trust", NULL);
    return;
  }
  Form *form = g_new(Form, 1);
  *form = (Form){workbench, lts_layout_load("shell/lesson/step-dialog.ui"), lts_lessons_list(NULL),
                 lts_workbench_dup_look(workbench)};
  GtkWindow *window = lts_layout_get(form->layout, "window");
  g_object_set_data(G_OBJECT(window), "form", form);
  g_signal_connect_swapped(window, "unrealize", G_CALLBACK(free_form), form);
  /* A combo row's own labels end after twenty characters. */
  g_autoptr(GtkListItemFactory) labels = gtk_signal_list_item_factory_new();
  g_signal_connect(labels, "bind", G_CALLBACK(show_in_full), NULL);
  adw_combo_row_set_factory(lts_layout_get(form->layout, "knob"), labels);
  adw_combo_row_set_factory(lts_layout_get(form->layout, "kind"), labels);
  list_lessons(form);
  for (LtsKnob knob = 0; knob < LTS_N_KNOBS; knob++)
    gtk_string_list_append(lts_layout_get(form->layout, "knobs"), lts_knob_get_info(knob)->name);
  show_fields(window);
  lts_connect(lts_layout_get(form->layout, "lesson"), "notify::selected", G_CALLBACK(show_fields),
              window);
  lts_connect(lts_layout_get(form->layout, "kind"), "notify::selected", G_CALLBACK(show_fields),
              window);
  lts_connect(lts_layout_get(form->layout, "save"), "clicked", G_CALLBACK(save), window);
  gtk_window_set_transient_for(window, GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(workbench))));
  gtk_window_present(window);
  gtk_widget_grab_focus(
      lts_layout_get(form->layout, get_choice(form, "lesson") ? "text" : "title"));
}

void lts_step_dialog_install(LtsWorkbench *workbench) {
  if (!lts_workbench_get_editor(workbench))
    return;
  g_autoptr(GSimpleAction) action = g_simple_action_new("save-step", NULL);
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  g_action_map_add_action(G_ACTION_MAP(group),
                          lts_connect(action, "activate", G_CALLBACK(present), workbench));
  gtk_widget_insert_action_group(GTK_WIDGET(workbench), "author", G_ACTION_GROUP(group));
}
