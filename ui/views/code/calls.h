/* Single calls in the Code view: a line's context menu, and the choices that await a rebuild. The
 * menus use the view's actions, whose handlers are here. */
#pragma once

#include "ui/views/code/pane.h"
#include "ui/views/view.h"

void lts_call_menu_request(gpointer view, LtsCodePane *pane, guint line);
/* Fills the view's "pending" button. */
void lts_pending_calls_show(gpointer view);

/* These take a rule, a rule's call, and a rule's call. */
void lts_call_action_add(gpointer view, GVariant *rule);
void lts_call_action_drop(gpointer view, GVariant *call);
void lts_call_action_undo(gpointer view, GVariant *call);
