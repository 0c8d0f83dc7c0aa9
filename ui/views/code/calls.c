#include "ui/views/code/calls.h"

#include "core/report/code.h"
#include "core/settings/call-rules.h"

#define MOST_SECTIONS 2 /* With more calls, each gets a submenu. */
#define MOST_CALLS 12
#define MOST_PENDING 50
#define MENU_COLUMNS 64

typedef struct {
  LtsCodePane *pane;
  const LtsCodeSide *side;
  guint line;
} Request;

static char *dup_label(const char *text, gboolean has_mnemonics) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *cut = lts_text_cut(valid, MENU_COLUMNS);
  GString *label = g_string_new(cut);
  if (has_mnemonics)
    g_string_replace(label, "_", "__", 0);
  return g_string_free(label, FALSE);
}

static void add_item(GMenu *menu, const char *text, const char *action, GVariant *target) {
  g_autofree char *label = dup_label(text, TRUE);
  g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
  g_menu_item_set_action_and_target_value(item, action, target);
  g_menu_append_item(menu, item);
}

static void add_offer(GMenu *menu, const char *text, const char *kind, const char *call) {
  g_autofree char *rule = g_strconcat(kind, call, NULL);
  add_item(menu, text, "code.add-rule", g_variant_new_bytestring(rule));
}

static void add_rulings(GMenu *menu, LtsSession *session, const LtsCallChoice *choice) {
  const char *next = lts_call_choice_find_rule(choice, session->settings);
  const char *built = lts_call_choice_find_rule(choice, lts_session_get_run_settings(session));
  if (g_strcmp0(next, built) != 0) {
    add_item(menu,
             !next                    ? _("Undo Leaving It to the Inliner")
             : lts_rule_inlines(next) ? _("Undo Inlining This Call")
                                      : _("Undo Keeping This Call"),
             "code.undo-rule", g_variant_new_bytestring(lts_rule_get_call(next ? next : built)));
  } else if (next) {
    add_item(menu, _("Leave This Call to the Inliner"), "code.drop-rule",
             g_variant_new_bytestring(lts_rule_get_call(next)));
  } else if (choice->bar != LTS_CHOICE_OPEN) {
    /* There is no such action, so the item is only read. */
    add_item(menu, lts_call_choice_get_obstacle(choice), "code.none", NULL);
  } else {
    if (choice->may_inline)
      add_offer(menu, _("Inline This Call at the Next Rebuild"), LTS_INLINE_CALL, choice->scope);
    if (choice->may_keep)
      add_offer(menu, _("Keep This Call at the Next Rebuild"), LTS_KEEP_CALL, choice->scope);
  }
}

static void add_call(GMenu *menu, LtsSession *session, const LtsCodeSide *side,
                     const LtsCallChoice *choice, gboolean is_nested) {
  const LtsScene *scene = side->query.scene;
  const LtsLineCall *call = &choice->call;
  g_autoptr(GMenu) items = g_menu_new();
  add_rulings(items, session, choice);
  if (call->callee != LTS_NONE && call->caller != LTS_NONE)
    add_item(items, _("Explain This Call"), "code.explain",
             g_variant_new("(uuu)", call->callee, call->caller, side->code->backend));
  if (call->callee != LTS_NONE && lts_scene_get_body(scene, call->callee) != LTS_NONE)
    add_item(items, _("Go to the Callee"), "code.select",
             g_variant_new("(uuu)", call->callee, LTS_NONE, LTS_NONE));
  g_autofree char *heading = lts_call_choice_describe(choice, scene->names);
  g_autofree char *label = dup_label(heading, is_nested);
  (is_nested ? g_menu_append_submenu : g_menu_append_section)(menu, label, G_MENU_MODEL(items));
}

static gpointer find_choices(LtsJob *job, GError **error) {
  const Request *request = job->input;
  LtsCodeQuery query = request->side->query;
  query.store = job->store;
  query.cancellable = job->cancellable;
  return request->side->is_baseline || !query.consent
             ? NULL
             : lts_call_choices_find(&query, request->side->code, request->line, error);
}

static void show_menu(gpointer view, LtsJob *job) {
  const Request *request = job->input;
  const LtsCallChoices *choices = job->result;
  LtsSession *session = LTS_VIEW(view)->session;
  if (request->pane->side != request->side || request->pane->is_waiting ||
      !gtk_widget_get_mapped(view))
    return;
  g_autoptr(GMenu) menu = g_menu_new();
  if (job->error)
    add_item(menu, job->error->message, "code.none", NULL);
  for (guint i = 0; choices && i < MIN(choices->items->len, MOST_CALLS); i++)
    add_call(menu, session, request->side, &g_array_index(choices->items, LtsCallChoice, i),
             choices->items->len > MOST_SECTIONS);
  lts_text_pane_show_menu(request->pane->widget, menu);
}

void lts_call_menu_request(gpointer view, LtsCodePane *pane, guint line) {
  static const LtsJobKind kind = {find_choices, show_menu, LTS_JOB_READS,
                                  (GDestroyNotify)lts_call_choices_free};
  LtsJob *job =
      lts_view_new_job(view, &kind, g_memdup2(&(Request){pane, pane->side, line}, sizeof(Request)));
  lts_job_keep(job, lts_job_ref(pane->job), lts_job_unref);
  lts_job_start(job);
}

void lts_call_action_add(gpointer view, GVariant *rule) {
  lts_session_assign(LTS_VIEW(view)->session, g_variant_get_bytestring(rule));
}

void lts_call_action_drop(gpointer view, GVariant *call) {
  LtsSession *session = LTS_VIEW(view)->session;
  g_autoptr(LtsSettings) settings = lts_settings_copy(session->settings);
  lts_rules_drop(settings, g_variant_get_bytestring(call));
  lts_session_set_settings(session, settings);
}

void lts_call_action_undo(gpointer view, GVariant *call) {
  LtsSession *session = LTS_VIEW(view)->session;
  g_autoptr(LtsSettings) settings = lts_settings_copy(session->settings);
  lts_rules_restore(settings, lts_session_get_run_settings(session),
                    g_variant_get_bytestring(call));
  lts_session_set_settings(session, settings);
}

static void add_pending(GtkWidget *list, const char *rule, gboolean is_dropped,
                        const LtsNames *names) {
  g_autofree char *what = lts_rule_describe(rule, is_dropped, names);
  g_autofree char *where = lts_rule_describe_site(rule, names);
  GtkWidget *row = lts_add(list, lts_hbox_new(12, NULL));
  GtkWidget *words = lts_add_filling(row, lts_vbox_new(0, NULL));
  lts_add(words, lts_label_new(what, NULL));
  lts_add(words, lts_label_new(where, "dim-label caption"));
  GtkWidget *undo = lts_add(row, lts_icon_button_new("edit-undo-symbolic", _("Undo"), NULL));
  gtk_actionable_set_action_target_value(GTK_ACTIONABLE(undo),
                                         g_variant_new_bytestring(lts_rule_get_call(rule)));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(undo), "code.undo-rule");
}

void lts_pending_calls_show(gpointer view) {
  LtsSession *session = LTS_VIEW(view)->session;
  GtkWidget *button = lts_view_get(view, "pending"), *list = lts_view_get(view, "choices");
  guint n_added;
  g_autoptr(GPtrArray) rules =
      lts_rules_list_pending(session->settings, lts_session_get_run_settings(session), &n_added);
  if (rules->len == 0)
    gtk_menu_button_popdown(GTK_MENU_BUTTON(button));
  gtk_widget_set_visible(button, rules->len > 0);
  g_autofree char *label =
      g_strdup_printf(lts_plural("%s Call Pending", "%s Calls Pending", rules->len),
                      lts_format_count(rules->len).text);
  gtk_menu_button_set_label(GTK_MENU_BUTTON(button), label);
  lts_remove_all(list);
  for (guint i = 0; i < MIN(rules->len, MOST_PENDING); i++)
    add_pending(list, rules->pdata[i], i >= n_added, lts_view_get_scene(view)->names);
  if (rules->len > MOST_PENDING)
    lts_label_printf(lts_add(list, lts_label_new(NULL, "dim-label")),
                     lts_plural("and %u more", "and %u more", rules->len - MOST_PENDING),
                     rules->len - MOST_PENDING);
}
