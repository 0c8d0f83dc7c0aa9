#include "ui/session/look-button.h"

#include "ui/widgets/widgets.h"

#define LOOK_KEY "lts-look"
#define SELECTION_KEY "lts-selection"

static void follow(LtsSession *session, GObject *button) {
  LtsSelection selection = *(const LtsSelection *)g_object_get_data(button, SELECTION_KEY);
  if (!lts_selection_is_empty(selection))
    lts_session_select(session, selection);
  lts_session_look(session, g_object_get_data(button, LOOK_KEY));
}

GtkWidget *lts_look_button_new(LtsSession *session, GtkWidget *child, const LtsLook *look,
                               LtsSelection selection) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", child, "has-frame", FALSE, NULL);
  g_object_set_data_full(G_OBJECT(button), LOOK_KEY, lts_look_copy(look),
                         (GDestroyNotify)lts_look_free);
  lts_look_button_set_selection(button, selection);
  return lts_connect(button, "clicked", G_CALLBACK(follow), session);
}

void lts_look_button_set_selection(GtkWidget *button, LtsSelection selection) {
  g_object_set_data_full(G_OBJECT(button), SELECTION_KEY, g_memdup2(&selection, sizeof selection),
                         g_free);
}
