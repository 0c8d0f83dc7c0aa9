/* Two texts side by side: which line of the one stands beside which of the other. */
#pragma once

#include <gio/gio.h>

#define LTS_NO_LINE G_MAXUINT

typedef enum {
  LTS_DIFF_SAME,
  LTS_DIFF_REGISTERS, /* The same instruction, on other registers or stack slots. */
  LTS_DIFF_CHANGED,   /* Also where one side has no line. */
} LtsDiffKind;

typedef struct {
  guint lines[2]; /* Before and after, counted from 0. Either can be LTS_NO_LINE. */
  LtsDiffKind kind;
} LtsDiffRow;

/* An array of LtsDiffRow, which has each line of both texts once, in order. In listings of IR or
 * assembly, the numbers of values and labels do not count, as any change shifts them. It runs
 * `diff`, so it is not for the main loop. */
GArray *lts_diff_align(const char *const *before, const char *const *after, gboolean are_listings,
                       GCancellable *cancellable, GError **error);

/* A text's lines as people see them: valid UTF-8, without a byte order mark or line ends, and cut
 * short past LTS_LINE_MOST_BYTES. */
GStrv lts_text_split_lines(const char *text);
#define LTS_LINE_MOST_BYTES 2000
/* One such line. */
char *lts_line_dup_shown(const char *line, gsize length);
