#include "core/base/format.h"

#include "core/base/i18n.h"

#include <math.h>

G_GNUC_PRINTF(1, 2)
static LtsFigure make_figure(const char *format, ...) {
  LtsFigure figure;
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(figure.text, sizeof figure.text, format, arguments);
  va_end(arguments);
  return figure;
}

LtsFigure lts_format_count(gint64 count) {
  return make_figure("%'" G_GINT64_FORMAT, count);
}

LtsFigure lts_format_change(gint64 change) {
  return change ? make_figure("%'+" G_GINT64_FORMAT, change) : make_figure("0");
}

LtsFigure lts_format_bytes(guint64 bytes) {
  g_autofree char *text = g_format_size(bytes);
  return make_figure("%s", text);
}

LtsFigure lts_format_peak(gint64 bytes) {
  return bytes < 0 ? make_figure("%s", _("unavailable")) : lts_format_bytes((guint64)bytes);
}

LtsFigure lts_format_seconds(double seconds) {
  if (seconds < 0.9995)
    return make_figure(_("%.*f ms"), seconds < 0.01 ? 1 : 0, seconds * 1000);
  return make_figure(_("%.*f s"), seconds < 10 ? 2 : 1, seconds);
}

/* Small shares get a second decimal, since a tenth of a percent of a program matters. */
static int count_decimals(double share) {
  return fabs(share) < 0.01 ? 2 : 1;
}

LtsFigure lts_format_percent(double share) {
  return make_figure("%.*f%%", count_decimals(share), share * 100);
}

LtsFigure lts_format_growth(double before, double after) {
  if (before == after)
    return make_figure("0%%");
  if (before == 0)
    return make_figure("%s", _("new"));
  double share = (after - before) / fabs(before);
  return make_figure("%+.*f%%", fabs(share) < 0.0001 ? 4 : count_decimals(share), share * 100);
}

static const char *step(const char *at, int *width) {
  gunichar letter = g_utf8_get_char_validated(at, -1);
  if (letter > 0x10ffff) {
    ++*width;
    return at + 1;
  }
  *width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
  return g_utf8_next_char(at);
}

int lts_text_measure(const char *text) {
  int width = 0;
  while (*text)
    text = step(text, &width);
  return width;
}

char *lts_text_cut(const char *text, int width) {
  int whole = lts_text_measure(text);
  if (whole <= width)
    return g_strdup(text);
  int head = 0;
  const char *from = text;
  while (head < width / 3)
    from = step(from, &head);
  int passed = head;
  const char *to = from;
  while (head + 1 + whole - passed > width && *to)
    to = step(to, &passed);
  return g_strdup_printf("%.*s…%s", (int)(from - text), text, to);
}
