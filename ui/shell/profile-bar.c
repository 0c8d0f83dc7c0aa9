#include "ui/shell/profile-bar.h"

#include "core/base/format.h"
#include "ui/widgets/links.h"
#include "ui/widgets/widgets.h"

#define MOST_LINKS 3

static void update(GtkWidget *bar, LtsChange changes, LtsSession *session) {
  if (!(changes & LTS_CHANGED_PROFILE))
    return;
  const LtsProfileHealth *health = lts_session_get_health(session);
  lts_remove_all(bar);
  gtk_widget_set_visible(bar, health != NULL);
  if (!health)
    return;
  const guint *counts = health->n_functions;
  gtk_widget_set_css_classes(
      bar, (const char *[]){"notice", counts[LTS_PROFILE_STALE] ? NULL : "calm", NULL});
  GtkWidget *summary = lts_add_filling(bar, lts_label_new(NULL, NULL));
  lts_label_printf(summary, _("Profile: %s stale, %s new, %s gone, %s matched"),
                   lts_format_count(counts[LTS_PROFILE_STALE]).text,
                   lts_format_count(counts[LTS_PROFILE_NEW]).text,
                   lts_format_count(counts[LTS_PROFILE_GONE]).text,
                   lts_format_count(counts[LTS_PROFILE_MATCHED]).text);
  if (counts[LTS_PROFILE_UNCHECKED])
    lts_label_printf(lts_add(bar, lts_label_new(NULL, NULL)), _("Not checked: %s"),
                     lts_format_count(counts[LTS_PROFILE_UNCHECKED]).text);
  lts_tooltip_set(
      summary,
      _("A stale function has lost its counts, and has a “!” in the graph. Matched means only that "
        "the hash of its control flow matches."));
  for (guint i = 0; i < MIN(counts[LTS_PROFILE_STALE], MOST_LINKS); i++) {
    LtsSymbolId symbol = g_array_index(health->functions, LtsProfiledFunction, i).symbol;
    if (symbol != LTS_NONE)
      lts_add(bar, lts_link_new(lts_names_get_short(lts_session_get_scene(session)->names, symbol),
                                lts_selection_of_symbol(symbol)));
  }
}

GtkWidget *lts_profile_bar_new(LtsSession *session) {
  GtkWidget *bar = lts_hbox_new(0, NULL);
  g_signal_connect_object(session, "changed", G_CALLBACK(update), bar, G_CONNECT_SWAPPED);
  update(bar, LTS_CHANGED_PROFILE, session);
  return bar;
}
