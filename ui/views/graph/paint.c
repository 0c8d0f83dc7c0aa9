#include "ui/views/graph/paint.h"

#include "core/report/graph/words.h"
#include "ui/widgets/widgets.h"

#include <math.h>

typedef enum {
  HEAD_NONE,
  HEAD_FILLED,
  HEAD_OPEN,
  HEAD_BAR,
  HEAD_DOT,
} Head;

static const struct {
  LtsColour colour;
  Head head;
  int n_dashes;
  double dashes[4];
} styles[] = {
    [LTS_FATE_INLINED] = {LTS_COLOUR_GREEN, HEAD_FILLED},
    [LTS_FATE_IMPORTED] = {LTS_COLOUR_BLUE, HEAD_FILLED, 2, {10, 4}},
    [LTS_FATE_REFUSED] = {LTS_COLOUR_RED, HEAD_BAR, 2, {4, 3}},
    [LTS_FATE_KEPT] = {LTS_COLOUR_GREY, HEAD_OPEN},
    [LTS_FATE_SEPARATE] = {LTS_COLOUR_GREY, HEAD_OPEN, 2, {7, 3}},
    [LTS_FATE_EXTERNAL] = {LTS_COLOUR_GREY, HEAD_OPEN, 2, {1.5, 3}},
    [LTS_FATE_REFERENCE] = {LTS_COLOUR_PURPLE, HEAD_DOT, 4, {7, 3, 1.5, 3}},
    [LTS_FATE_VIRTUAL] = {LTS_COLOUR_YELLOW, HEAD_OPEN, 2, {6, 4}},
    [LTS_FATE_FOLDED] = {LTS_COLOUR_GREY, HEAD_NONE},
};

#define FADED 0.24
#define CLUSTER_TINT 0.055

void lts_paint_cluster(const LtsPainter *painter, const LtsCluster *cluster) {
  LtsBox box = lts_box_inset(cluster->box, 2);
  lts_paint_use(painter, LTS_COLOUR_TEXT, CLUSTER_TINT);
  lts_paint_fill(painter, box, 8);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.65);
  if (cluster->box.width > 0)
    lts_paint_text(painter, cluster->caption, cluster->label, LTS_TEXT_SMALL | LTS_TEXT_BOLD);
}

static void trace_curve(cairo_t *cr, const GArray *curve) {
  const LtsXy *points = (const LtsXy *)curve->data;
  cairo_move_to(cr, points[0].x, points[0].y);
  for (guint i = 1; i + 2 < curve->len; i += 3)
    cairo_curve_to(cr, points[i].x, points[i].y, points[i + 1].x, points[i + 1].y, points[i + 2].x,
                   points[i + 2].y);
}

/* Drawn in a frame whose origin is the tip, with the curve's end at -`length` on the x axis. */
static void paint_head(const LtsPainter *painter, Head head, double length, double weight) {
  cairo_t *cr = painter->cr;
  double spread = 2.8 + weight * 0.6;
  if (head != HEAD_FILLED)
    lts_paint_line(painter, (LtsXy){-length, 0}, (LtsXy){-2, 0}, weight);
  if (head == HEAD_BAR) {
    lts_paint_line(painter, (LtsXy){-2.5, -spread - 1}, (LtsXy){-2.5, spread + 1}, 2.5);
  } else if (head == HEAD_DOT) {
    lts_paint_dot(painter, (LtsXy){-3, 0}, 3);
  } else if (head != HEAD_NONE) {
    cairo_move_to(cr, head == HEAD_OPEN ? -6.5 : -length, -spread);
    cairo_line_to(cr, -0.5, 0);
    cairo_line_to(cr, head == HEAD_OPEN ? -6.5 : -length, spread);
    if (head == HEAD_OPEN)
      cairo_stroke(cr);
    else
      cairo_fill(cr);
  }
}

void lts_paint_arc(const LtsPainter *painter, const LtsArc *arc, double weight, LtsArcLook look) {
  cairo_t *cr = painter->cr;
  if (arc->curve->len == 0)
    return;
  double alpha = look.faded ? FADED : look.fate == LTS_FATE_FOLDED ? 0.4 : 1;
  weight += look.emphasised ? 1.2 : 0;
  cairo_save(cr);
  if (look.changed) {
    lts_paint_use(painter, LTS_COLOUR_YELLOW, 0.28 * alpha);
    cairo_set_line_width(cr, weight + 8);
    trace_curve(cr, arc->curve);
    cairo_stroke(cr);
  }
  lts_paint_use(painter, styles[look.fate].colour, alpha);
  cairo_set_line_width(cr, weight);
  cairo_set_dash(cr, styles[look.fate].dashes, styles[look.fate].n_dashes, 0);
  trace_curve(cr, arc->curve);
  cairo_stroke(cr);
  if (arc->is_mixed && look.fate == LTS_FATE_INLINED) {
    cairo_save(cr);
    lts_paint_use(painter, LTS_COLOUR_RED, alpha);
    cairo_set_line_width(cr, weight + 2);
    cairo_set_dash(cr, (const double[]){5, 7}, 2, 0);
    trace_curve(cr, arc->curve);
    cairo_stroke(cr);
    cairo_restore(cr);
  }
  cairo_set_dash(cr, NULL, 0, 0);
  LtsXy end = g_array_index(arc->curve, LtsXy, arc->curve->len - 1);
  cairo_translate(cr, arc->tip.x, arc->tip.y);
  cairo_rotate(cr, atan2(arc->tip.y - end.y, arc->tip.x - end.x));
  paint_head(painter, styles[look.fate].head, hypot(arc->tip.x - end.x, arc->tip.y - end.y),
             weight);
  cairo_restore(cr);
}

static void paint_node_text(const LtsPainter *painter, const LtsNode *node, double alpha) {
  LtsBox line = {node->box.x + 3, node->box.y + 0.2 * painter->em, node->box.width - 6,
                 1.5 * painter->em};
  gboolean is_fold = node->kind == LTS_NODE_FOLD;
  gboolean is_line = node->box.height < 2 * painter->em && node->column;
  if (is_line)
    line = (LtsBox){line.x + 5, line.y, line.width - 10, line.height};
  lts_paint_use(painter, is_fold ? LTS_COLOUR_BLUE : LTS_COLOUR_TEXT, alpha);
  lts_paint_text(painter, line, node->label,
                 (is_line ? 0 : LTS_TEXT_CENTRED) | (is_fold ? 0 : LTS_TEXT_CODE) |
                     (node->is_focus || is_fold ? LTS_TEXT_BOLD : 0));
  line.y += is_line ? 0 : 1.1 * painter->em;
  lts_paint_use(painter, LTS_COLOUR_TEXT, 0.65 * alpha);
  lts_paint_text(painter, line, node->detail,
                 (is_line ? LTS_TEXT_END : LTS_TEXT_CENTRED) | LTS_TEXT_SMALL);
}

void lts_paint_node(const LtsPainter *painter, const LtsNode *node, LtsNodeLook look) {
  static const double dashes[] = {3, 2};
  double alpha = node->is_dead ? 0.6 : 1;
  double radius = node->kind == LTS_NODE_FOLD ? node->box.height / 2 : 6;
  lts_paint_use(painter, LTS_COLOUR_CARD, 1);
  lts_paint_fill(painter, node->box, radius);
  if (node->is_focus || look.hovered) {
    lts_paint_use(painter, LTS_COLOUR_BLUE, 0.14);
    lts_paint_fill(painter, node->box, radius);
  }
  gboolean is_absent = node->is_dead || (node->kind == LTS_NODE_SYMBOL && node->def == LTS_NONE);
  cairo_set_dash(painter->cr, dashes, is_absent ? 2 : 0, 0);
  lts_paint_use(painter, look.selected ? LTS_COLOUR_BLUE : LTS_COLOUR_TEXT,
                look.selected ? 1 : 0.35 * alpha);
  lts_paint_outline(painter, node->box, radius, look.selected ? 2.2 : 1);
  cairo_set_dash(painter->cr, NULL, 0, 0);
  paint_node_text(painter, node, alpha);
  if (node->is_stale) {
    LtsBox badge = {node->box.x + node->box.width - 9, node->box.y - 5, 14, 14};
    lts_paint_use(painter, LTS_COLOUR_YELLOW, 1);
    lts_paint_fill(painter, badge, 7);
    cairo_set_source_rgb(painter->cr, 0, 0, 0);
    lts_paint_text(painter, badge, "!", LTS_TEXT_CENTRED | LTS_TEXT_SMALL | LTS_TEXT_BOLD);
  }
}

typedef struct {
  LtsArcLook look;
  double weight;
  gboolean is_mixed;
} Sample;

static void draw_sample(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data) {
  const Sample *sample = data;
  double y = height / 2.0, end = width - 9;
  const LtsXy points[] = {{0, y}, {0, y}, {end, y}, {end, y}};
  g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(LtsXy));
  g_array_append_vals(curve, points, G_N_ELEMENTS(points));
  lts_paint_arc(&(LtsPainter){cr},
                &(LtsArc){.is_mixed = sample->is_mixed, .curve = curve, .tip = {width - 1, y}},
                sample->weight, sample->look);
}

static void add_sample(GtkWidget *legend, const char *label, Sample sample) {
  GtkWidget *row = lts_flow_add(legend, lts_hbox_new(4, NULL));
  GtkWidget *area = lts_add(row, gtk_drawing_area_new());
  gtk_drawing_area_set_content_width(GTK_DRAWING_AREA(area), 32);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_sample,
                                 g_memdup2(&sample, sizeof sample), g_free);
  lts_widget_style(lts_add(row, gtk_label_new(label)), "caption");
}

void lts_graph_legends_fill(GtkWidget *calls, GtkWidget *modules) {
  for (LtsFate fate = 0; fate < LTS_FATE_FOLDED; fate++) {
    add_sample(calls, lts_fate_get_label(fate), (Sample){{fate}, 1.5});
    if (fate == LTS_FATE_INLINED)
      add_sample(calls, lts_arc_get_label(&(LtsArc){.is_mixed = TRUE}),
                 (Sample){{fate}, 1.5, TRUE});
  }
  add_sample(calls, _("Hot"), (Sample){{LTS_FATE_KEPT}, 3.2});
  add_sample(calls, _("Would flip"), (Sample){{LTS_FATE_KEPT, .changed = TRUE}, 1.5});
  add_sample(modules, _("Imports from"), (Sample){{LTS_FATE_IMPORTED}, 1.5});
  add_sample(modules, _("Imports much from"), (Sample){{LTS_FATE_IMPORTED}, 3.2});
  add_sample(modules, _("Imports nothing from"), (Sample){{LTS_FATE_REFUSED}, 1.5});
  add_sample(modules, _("Would flip"), (Sample){{LTS_FATE_KEPT, .changed = TRUE}, 1.5});
}
