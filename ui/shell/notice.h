/* The bar above the views that says when the workspace is not trusted, or when its inputs have
 * changed since the latest run. It looks every few seconds, and notices the runs
 * that others add and delete too. */
#pragma once

#include "ui/session/session.h"

#include <gtk/gtk.h>

#define LTS_TYPE_NOTICE (lts_notice_get_type())
G_DECLARE_FINAL_TYPE(LtsNotice, lts_notice, LTS, NOTICE, GtkBox)

GtkWidget *lts_notice_new(LtsSession *session);
