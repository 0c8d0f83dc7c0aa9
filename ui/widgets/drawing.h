/* The base of the drawn widgets. A subclass paints numbered items and says which is where; this
 * follows the pointer and the keys. A click or Space emits "chosen" with an item's id, and a double
 * click or Enter "activated". */
#pragma once

#include "core/summary/summary.h"
#include "ui/widgets/paint.h"

#define LTS_TYPE_DRAWING (lts_drawing_get_type())
GType lts_drawing_get_type(void);

typedef struct {
  GtkWidget parent;
  guint32 hovered; /* An item, or LTS_NONE. */
  LtsXy pointer;
  LtsXy dragged;
} LtsDrawing;

typedef struct {
  guint32 (*find)(gpointer self, LtsXy point);
  char *(*describe)(gpointer self, guint32 item);
  /* For an arrow key. Returns whether it took the key. */
  gboolean (*move)(gpointer self, LtsXy towards, gboolean with_shift);
  /* The rest is optional. An item is its own id, and the keys act on the hovered one. */
  guint32 (*get_id)(gpointer self, guint32 item);
  guint32 (*get_cursor)(gpointer self);
  void (*zoom)(gpointer self, double factor, LtsXy at); /* A factor of 0 shows all. */
  void (*pan)(gpointer self, LtsXy by);
  gboolean pans_vertically; /* Otherwise a touchpad zooms as the wheel does. */
  double least_ems, natural_ems;
} LtsDrawingMethods;

typedef struct {
  GtkWidgetClass parent;
  LtsDrawingMethods methods;
} LtsDrawingClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsDrawing, g_object_unref)

/* Connects the handlers, which can be NULL, with `owner` as their first argument. */
gpointer lts_drawing_new(GType type, const char *accessible_name, gpointer owner, GCallback chosen,
                         GCallback activated);
void lts_drawing_hover(gpointer self, guint32 item);
void lts_drawing_choose(gpointer self, guint32 item, gboolean activates);
/* Appends the three zoom buttons to a box. */
void lts_drawing_add_zoom(gpointer self, GtkWidget *toolbar);
