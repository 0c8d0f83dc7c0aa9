#include "ui/views/steps/board.h"

#include "core/base/format.h"
#include "core/report/steps/picture.h"
#include "ui/widgets/widgets.h"

#include <math.h>

/* In ems. */
#define MARGIN 0.8
#define LINE 1.6
#define CARD 1.7
#define ROW 2.05
#define GAUGE 4.0
#define ARROW 7.5
#define WIDEST 64

#define MOST_ROWS 40
#define LONGEST_PATH 6

typedef struct {
  LtsBox box;
  LtsSymbolId symbol;
  guint step; /* Of a row; else LTS_NONE. */
} Spot;

struct _LtsStepBoard {
  LtsDrawing parent;
  const LtsPlayback *playback;
  guint n_done;
  Spot spots[2 * MOST_ROWS + 1]; /* The items, as last drawn. */
  guint n_spots;
};

G_DEFINE_TYPE(LtsStepBoard, lts_step_board, LTS_TYPE_DRAWING)

/* Each sign is two strokes of three points, in a square from -1 to 1. */
static const struct {
  LtsColour colour;
  LtsXy strokes[2][3];
} signs[] = {
    [LTS_EFFECT_NONE] = {LTS_COLOUR_GREY,
                         {{{-0.9, -0.45}, {0, -0.45}, {0.9, -0.45}},
                          {{-0.9, 0.45}, {0, 0.45}, {0.9, 0.45}}}},
    [LTS_EFFECT_GRANTED] = {LTS_COLOUR_BLUE, {{{-1, 0.1}, {-0.3, 0.8}, {1, -0.7}}, {{0}}}},
    [LTS_EFFECT_DENIED] = {LTS_COLOUR_RED,
                           {{{-0.8, -0.8}, {0, 0}, {0.8, 0.8}},
                            {{-0.8, 0.8}, {0, 0}, {0.8, -0.8}}}},
    [LTS_EFFECT_PROMOTED] = {LTS_COLOUR_PURPLE,
                             {{{-0.9, 0}, {0, -1}, {0.9, 0}}, {{0, -1}, {0, 0}, {0, 1}}}},
    [LTS_EFFECT_INTERNALIZED] = {LTS_COLOUR_GREEN,
                                 {{{-0.9, 0}, {0, 1}, {0.9, 0}}, {{0, -1}, {0, 0}, {0, 1}}}},
};

static void paint_sign(const LtsPainter *painter, LtsXy centre, LtsStepEffect effect) {
  double em = painter->em;
  lts_paint_use(painter, signs[effect].colour, 1);
  lts_paint_dot(painter, centre, 0.6 * em);
  lts_paint_use(painter, LTS_COLOUR_PAPER, 1);
  for (int stroke = 0; stroke < 2; stroke++) {
    const LtsXy *points = signs[effect].strokes[stroke];
    for (int i = 0; i < 3 && (points[0].x != 0 || points[0].y != 0); i++)
      (i ? cairo_line_to : cairo_move_to)(painter->cr, centre.x + 0.32 * em * points[i].x,
                                          centre.y + 0.32 * em * points[i].y);
  }
  cairo_set_line_width(painter->cr, 0.16 * em);
  cairo_stroke(painter->cr);
}

static void set_dashed(const LtsPainter *painter, gboolean is_dashed) {
  cairo_set_dash(painter->cr, (double[]){0.3 * painter->em}, is_dashed, 0);
}

typedef enum {
  CARD_PLAIN = 0,
  CARD_PRESENT = 1 << 0, /* Light on dark, or the other way round. */
  CARD_AHEAD = 1 << 1,
  CARD_ROW = 1 << 2,
} CardStyle;

static void paint_card(LtsStepBoard *self, const LtsPainter *painter, Spot spot,
                       const LtsStepCard *card, CardStyle style) {
  double em = painter->em;
  LtsBox box = spot.box;
  LtsColour colour = card->effect ? signs[card->effect].colour : LTS_COLOUR_TEXT;
  gboolean is_hovered = self->parent.hovered == self->n_spots;
  self->spots[self->n_spots++] = (Spot){box, card->symbol, spot.step};
  if (style & CARD_PRESENT || card->effect) {
    lts_paint_use(painter, style & CARD_PRESENT ? LTS_COLOUR_TEXT : colour,
                  style & CARD_PRESENT ? 1 : 0.14);
    lts_paint_fill(painter, box, 0.35 * em);
  }
  lts_paint_use(painter, style & CARD_AHEAD ? LTS_COLOUR_GREY : colour, 1);
  set_dashed(painter, (style & CARD_AHEAD) != 0);
  lts_paint_outline(painter, box, 0.35 * em, (card->effect ? 0.16 : 0.1) * em);
  set_dashed(painter, FALSE);
  if (is_hovered)
    lts_paint_outline(painter, lts_box_inset(box, -0.18 * em), 0.5 * em, 0.08 * em);
  double indent = (style & CARD_ROW ? 1.9 : 0.5) * em;
  if (style & CARD_ROW && !(style & CARD_AHEAD))
    paint_sign(painter, (LtsXy){box.x + 0.95 * em, box.y + box.height / 2}, card->effect);
  box = (LtsBox){box.x + indent, box.y, box.width - indent - 0.5 * em, box.height};
  lts_paint_use(painter, style & CARD_PRESENT ? LTS_COLOUR_PAPER : LTS_COLOUR_TEXT, 1);
  if (card->detail) {
    LtsTextStyle text = LTS_TEXT_END | (card->effect ? LTS_TEXT_BOLD : 0);
    double width = CLAMP(lts_paint_measure(painter, card->detail, text), em, box.width / 2);
    box.width -= width + 0.5 * em;
    lts_paint_text(painter, (LtsBox){box.x + box.width + 0.5 * em, box.y, width, box.height},
                   card->detail, text);
  }
  gboolean is_name = card->symbol != LTS_NONE || style & CARD_ROW;
  LtsTextStyle text = is_name ? LTS_TEXT_CODE : LTS_TEXT_BOLD;
  double letter = lts_paint_measure(painter, "0000000000", LTS_TEXT_CODE) / 10;
  g_autofree char *valid = g_utf8_make_valid(card->name, -1);
  g_autofree char *name =
      is_name ? lts_name_shorten(valid, MAX((int)(box.width / letter), 4)) : g_strdup(valid);
  lts_paint_text(painter, box, name, text | (style & CARD_PRESENT ? LTS_TEXT_BOLD : 0));
}

static void paint_arrow_head(const LtsPainter *painter, LtsXy tip, double length, double height) {
  cairo_move_to(painter->cr, tip.x, tip.y);
  cairo_rel_line_to(painter->cr, -length, -height / 2);
  cairo_rel_line_to(painter->cr, 0, height);
  cairo_fill(painter->cr);
}

/* Down from `from`, and then across to the row's card. Returns the corner. */
static LtsXy paint_edge(const LtsPainter *painter, LtsXy from, LtsBox row, const char *label,
                        CardStyle style) {
  double em = painter->em, y = row.y + row.height / 2, end = row.x + ARROW * em;
  LtsTextStyle text = LTS_TEXT_CENTRED | LTS_TEXT_BOLD;
  if (lts_paint_measure(painter, label, text) > (ARROW - 1.8) * em)
    text |= LTS_TEXT_SMALL;
  double width = MIN(lts_paint_measure(painter, label, text) + 0.5 * em, (ARROW - 1) * em);
  double start = row.x + ((ARROW - 0.5) * em - width) / 2;
  double thickness = (style & CARD_PRESENT ? 0.22 : 0.1) * em;
  lts_paint_use(painter, style & CARD_AHEAD ? LTS_COLOUR_GREY : LTS_COLOUR_TEXT, 1);
  lts_paint_line(painter, from, (LtsXy){row.x, y}, (style & CARD_AHEAD ? 0.1 : 0.22) * em);
  lts_paint_line(painter, (LtsXy){row.x, y}, (LtsXy){start, y}, thickness);
  lts_paint_line(painter, (LtsXy){start + width, y}, (LtsXy){end - 0.5 * em, y}, thickness);
  paint_arrow_head(painter, (LtsXy){end, y}, 0.6 * em, 0.7 * em);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, (LtsBox){start, row.y, width, row.height}, label,
                 style & CARD_PRESENT ? text : text & ~(guint)LTS_TEXT_BOLD);
  return (LtsXy){row.x, y};
}

static guint count_rows(const LtsPainter *painter, double height) {
  return (guint)CLAMP(floor(height / painter->em / ROW + (ROW - CARD) / ROW), 1, MOST_ROWS);
}

/* Takes a line off the top of `room`. */
static LtsBox take_line(LtsBox *room, double height, double advance) {
  LtsBox line = {room->x, room->y, room->width, height};
  room->y += advance;
  room->height -= advance;
  return line;
}

/* The rows are turned over a page at a time, so that none moves. */
static void paint_visit(LtsStepBoard *self, const LtsPainter *painter, LtsBox room, guint step) {
  const LtsPlayback *playback = self->playback;
  double em = painter->em;
  LtsVisit visit = lts_playback_get_visit(playback, step);
  LtsTraceAction opening = lts_playback_get_step(playback, visit.first).action;
  guint first = visit.first + (opening == LTS_TRACE_VISITED || opening == LTS_TRACE_FRUITLESS);
  g_auto(LtsStepCard) visited = lts_step_card_of_visit(playback, step);
  LtsBox head = take_line(&room, CARD * em, ROW * em);
  paint_card(self, painter, (Spot){head, .step = LTS_NONE}, &visited,
             step < first ? CARD_PRESENT : CARD_PLAIN);
  guint n_rows = count_rows(painter, room.height);
  gboolean is_paged = visit.end - first > n_rows && n_rows > 1;
  n_rows -= (guint)is_paged;
  guint top = step < first ? first : step - (step - first) % n_rows;
  guint end = MIN(top + n_rows, visit.end);
  room.x += 0.8 * em;
  room.width -= 0.8 * em;
  LtsXy from = {room.x, head.y + head.height};
  for (guint i = top; i < end; i++) {
    CardStyle style = i >= self->n_done ? CARD_AHEAD : i == step ? CARD_PRESENT : CARD_PLAIN;
    g_auto(LtsStepCard) card = lts_step_card_of_row(playback, i, i < self->n_done);
    LtsBox row = take_line(&room, CARD * em, ROW * em);
    double indent = card.edge ? ARROW * em : 0;
    if (card.edge)
      from = paint_edge(painter, from, row, card.edge, style);
    LtsBox box = {row.x + indent, row.y, row.width - indent, row.height};
    paint_card(self, painter, (Spot){box, .step = i}, &card, style | CARD_ROW);
  }
  if (!is_paged)
    return;
  g_autofree char *range =
      g_strdup_printf(_("%s to %s of %s"), lts_format_count(top - first + 1).text,
                      lts_format_count(end - first).text, lts_format_count(visit.end - first).text);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, take_line(&room, LINE * em, 0), range, LTS_TEXT_END);
}

static void paint_path(const LtsStepBoard *self, const LtsPainter *painter, LtsBox box,
                       guint step) {
  for (guint most = LONGEST_PATH; most > 0; most--) {
    g_autofree char *path = lts_step_dup_path(self->playback, step, most);
    if (path && most > 1 && lts_paint_measure(painter, path, 0) > box.width)
      continue;
    if (path)
      lts_paint_text(painter, box, path, 0);
    return;
  }
}

static void paint_worklist(LtsStepBoard *self, const LtsPainter *painter, LtsBox room, guint step) {
  double em = painter->em;
  LtsBox head = take_line(&room, CARD * em, ROW * em);
  guint steps[MOST_ROWS];
  guint n_rows = count_rows(painter, room.height);
  guint length = lts_playback_list_waiting(self->playback, step, steps, n_rows);
  if (self->n_done == 0 && self->playback->stage != LTS_PLAYBACK_INLINER)
    length = 0;
  g_autofree char *title = lts_step_dup_worklist_title(self->playback, step, length);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(painter, head, title, LTS_TEXT_BOLD);
  n_rows = MIN(length, n_rows - (length > n_rows && n_rows > 1));
  for (guint i = 0; i < n_rows; i++) {
    g_auto(LtsStepCard) card = lts_step_card_of_waiting(self->playback, steps[i]);
    card.effect = steps[i] == step ? LTS_EFFECT_GRANTED : LTS_EFFECT_NONE;
    paint_card(self, painter, (Spot){take_line(&room, CARD * em, ROW * em), .step = LTS_NONE},
               &card, CARD_PLAIN);
  }
  guint rest = length - n_rows;
  g_autofree char *more =
      g_strdup_printf(lts_plural("%s more", "%s more", rest), lts_format_count(rest).text);
  if (rest > 0 && room.height >= LINE * em)
    lts_paint_text(painter, take_line(&room, LINE * em, 0), more, 0);
}

/* The threshold always has the same place. A bar that goes past an end, or whose cost is partial,
 * ends in a point. */
static void paint_gauge(const LtsStepBoard *self, const LtsPainter *painter, LtsBox room,
                        guint step) {
  g_auto(LtsStepGauge) gauge = lts_step_gauge_make(self->playback, step);
  if (!gauge.amount_label)
    return;
  double em = painter->em;
  LtsBox labels = take_line(&room, 1.4 * em, 1.5 * em);
  LtsBox track = take_line(&room, em, 1.2 * em);
  double mark = track.x + 0.6 * track.width;
  double scale = 0.45 * track.width / MAX(fabs((double)gauge.threshold), 25);
  double right = track.x + track.width - em;
  double zero = MIN(mark - scale * (double)gauge.threshold, right);
  double wanted = mark + scale * (double)(gauge.amount - gauge.threshold);
  double end = CLAMP(wanted, track.x + em, right);
  lts_paint_use(painter, signs[lts_playback_get_step(self->playback, step).effect].colour, 1);
  lts_paint_fill(painter, (LtsBox){MIN(zero, end), track.y, MAX(fabs(end - zero), 2), em}, 0);
  double point = wanted < end ? -em : em;
  if (wanted != end || gauge.is_partial)
    paint_arrow_head(painter, (LtsXy){end + point, track.y + em / 2}, point, em);
  lts_paint_use(painter, LTS_COLOUR_TEXT, 1);
  lts_paint_outline(painter, track, 0, 0.08 * em);
  lts_paint_line(painter, (LtsXy){zero, track.y}, (LtsXy){zero, track.y + em}, 0.08 * em);
  lts_paint_text(painter, (LtsBox){zero - (end < zero ? 0 : 1.2 * em), track.y, 1.2 * em, em}, "0",
                 LTS_TEXT_CENTRED | LTS_TEXT_SMALL);
  lts_paint_line(painter, (LtsXy){mark, labels.y}, (LtsXy){mark, track.y + 1.2 * em}, 0.25 * em);
  lts_paint_text(painter, (LtsBox){labels.x, labels.y, mark - labels.x, labels.height},
                 gauge.amount_label, LTS_TEXT_BOLD);
  lts_paint_text(painter, (LtsBox){mark + em / 2, labels.y, right + em / 2 - mark, labels.height},
                 gauge.threshold_label, LTS_TEXT_BOLD);
  if (gauge.caption)
    lts_paint_text(painter, take_line(&room, 1.4 * em, 0), gauge.caption, 0);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  LtsStepBoard *self = LTS_STEP_BOARD(widget);
  const LtsPlayback *playback = self->playback;
  self->n_spots = 0;
  if (!playback || playback->n_steps == 0)
    return;
  g_auto(LtsPainter) painter = lts_painter_begin(widget, snapshot);
  LtsBox room = {0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)};
  /* It grows with the room, for the back of a lecture hall. */
  double em = painter.em =
      CLAMP(MIN(room.width / 46, room.height / 22), 0.8 * painter.em, 1.3 * painter.em);
  room.x = MAX(room.width - WIDEST * em, 0) / 2;
  room.width -= 2 * room.x;
  room = lts_box_inset(room, MARGIN * em);
  room.y -= MARGIN * em / 2;
  room.height += MARGIN * em;
  guint step = MAX(self->n_done, 1) - 1;
  if (lts_playback_stage_has_modules(playback->stage)) {
    room.height -= (GAUGE + 0.3) * em;
    if (self->n_done > 0)
      paint_gauge(self, &painter, (LtsBox){room.x, room.y + room.height + 0.3 * em, room.width},
                  step);
  }
  LtsBox top = take_line(&room, LINE * em, (LINE + 0.2) * em);
  g_autofree char *tally = self->n_done ? lts_step_dup_tally(playback, step) : g_strdup("");
  lts_paint_use(&painter, LTS_COLOUR_TEXT, 1);
  lts_paint_text(&painter, top, tally, LTS_TEXT_END);
  top.width -= lts_paint_measure(&painter, tally, 0) + em;
  paint_path(self, &painter, top, step);
  double side = 0.3 * room.width;
  paint_worklist(self, &painter, (LtsBox){room.x + room.width - side, room.y, side, room.height},
                 step);
  room.width -= side + 1.5 * em;
  paint_visit(self, &painter, room, step);
}

static guint32 find(gpointer board, LtsXy point) {
  const LtsStepBoard *self = board;
  for (guint i = 0; i < self->n_spots; i++)
    if (lts_box_contains(self->spots[i].box, point))
      return i;
  return LTS_NONE;
}

static guint32 get_symbol(gpointer board, guint32 item) {
  const LtsStepBoard *self = board;
  return item < self->n_spots ? self->spots[item].symbol : LTS_NONE;
}

static char *describe(gpointer board, guint32 item) {
  const LtsStepBoard *self = board;
  LtsSymbolId symbol = get_symbol(board, item);
  return symbol == LTS_NONE
             ? NULL
             : g_utf8_make_valid(lts_names_get_full(self->playback->scene->names, symbol), -1);
}

/* The present step's row, or else what is visited, which is the first item after the worklist. */
static guint32 get_cursor(gpointer board) {
  const LtsStepBoard *self = board;
  if (self->parent.hovered != LTS_NONE)
    return self->parent.hovered;
  guint32 cursor = LTS_NONE;
  for (guint i = 0; i < self->n_spots; i++)
    if (self->spots[i].step == LTS_NONE || self->spots[i].step + 1 == self->n_done)
      cursor = i;
  return cursor;
}

static gboolean move(gpointer board, LtsXy towards, gboolean with_shift) {
  LtsStepBoard *self = board;
  int direction = (int)(towards.x + towards.y);
  if (!with_shift)
    g_signal_emit_by_name(self, towards.x != 0 ? "moved" : "skipped", direction);
  else if (self->n_spots > 0)
    lts_drawing_hover(self, (get_cursor(self) + self->n_spots + (guint)direction) % self->n_spots);
  return TRUE;
}

/* A click on a row goes to its step. */
static void on_released(LtsStepBoard *self, int n_presses, double x, double y) {
  guint32 item = find(self, (LtsXy){x, y});
  if (item != LTS_NONE && self->spots[item].step != LTS_NONE)
    g_signal_emit_by_name(self, "moved", (int)(self->spots[item].step + 1 - self->n_done));
}

static void lts_step_board_class_init(LtsStepBoardClass *class) {
  GTK_WIDGET_CLASS(class)->snapshot = snapshot;
  class->parent_class.methods = (LtsDrawingMethods){
      find,           describe,         move, get_symbol, get_cursor, .pans_vertically = TRUE,
      .least_ems = 9, .natural_ems = 24};
  lts_signal_new(class, "moved", G_TYPE_INT);
  lts_signal_new(class, "skipped", G_TYPE_INT);
}

static void lts_step_board_init(LtsStepBoard *self) {
  lts_widget_listen(GTK_WIDGET(self), gtk_gesture_click_new(), "released", G_CALLBACK(on_released));
}

void lts_step_board_show(LtsStepBoard *self, const LtsPlayback *playback, guint n_done) {
  lts_drawing_hover(self, LTS_NONE);
  if (playback != self->playback)
    self->n_spots = 0;
  self->playback = playback;
  self->n_done = n_done;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

LtsBox lts_step_board_locate(LtsStepBoard *self, guint step) {
  for (guint i = 0; i < self->n_spots; i++)
    if (self->spots[i].step == step)
      return self->spots[i].box;
  return (LtsBox){0};
}
