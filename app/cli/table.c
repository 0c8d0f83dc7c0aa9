#include "app/cli/table.h"

#include "app/cli/cli.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct LtsTable {
  char *alignment;
  guint n_columns;
  GPtrArray *cells;
};

LtsTable *lts_table_new(const char *alignment) {
  LtsTable *table = g_new(LtsTable, 1);
  *table = (LtsTable){g_strdup(alignment), (guint)strlen(alignment),
                      g_ptr_array_new_with_free_func(g_free)};
  return table;
}

void lts_table_free(LtsTable *table) {
  g_free(table->alignment);
  g_ptr_array_unref(table->cells);
  g_free(table);
}

void lts_table_add_cells(LtsTable *table, const char *const *cells, guint n_cells) {
  g_assert(n_cells == table->n_columns);
  for (guint i = 0; i < n_cells; i++)
    g_ptr_array_add(table->cells, g_strdelimit(g_strdup(cells[i] ? cells[i] : ""), "\t\r\n", ' '));
}

/* The terminal's columns that the text takes. */
static int measure(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  int width = 0;
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar letter = g_utf8_get_char(at);
    width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
  }
  return width;
}

/* The terminal's width; no limit for a pipe or a file, where a line should stay whole. */
static int get_line_width(void) {
  struct winsize size;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : G_MAXINT;
}

static void append_wrapped(GString *line, const char *text) {
  int margin = measure(line->str);
  int width = get_line_width();
  int used = margin;
  g_auto(GStrv) words = g_strsplit(text, " ", 0);
  for (GStrv word = words; *word; word++) {
    if (word > words && used + 1 + measure(*word) >= width) {
      g_string_append_printf(line, "\n%*s", margin, "");
      used = margin;
    } else if (word > words) {
      g_string_append_c(line, ' ');
      used++;
    }
    g_string_append(line, *word);
    used += measure(*word);
  }
}

void lts_table_print(const LtsTable *table, const char *indent) {
  g_autofree int *widths = g_new0(int, table->n_columns);
  for (guint i = 0; i < table->cells->len; i++) {
    int width = measure(table->cells->pdata[i]);
    widths[i % table->n_columns] = MAX(widths[i % table->n_columns], width);
  }
  for (guint first = 0; first < table->cells->len; first += table->n_columns) {
    g_autoptr(GString) line = g_string_new(indent);
    for (guint column = 0; column < table->n_columns; column++) {
      const char *cell = table->cells->pdata[first + column];
      int gap = widths[column] - measure(cell);
      int before = table->alignment[column] == 'r' ? gap : 0;
      if (table->alignment[column] == 'w')
        append_wrapped(line, cell);
      else
        g_string_append_printf(line, "%*s%s%*s  ", before, "", cell, gap - before, "");
    }
    lts_cli_print("%s\n", g_strchomp(line->str));
  }
}
