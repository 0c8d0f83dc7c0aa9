/* A line of the map is an address, a load address, a size and an alignment, and then an output
 * section, an input section or a symbol, each indented by eight more. See lld's MapFile.cpp. */
#include "core/backend/sizes/link-map.h"

#include <string.h>

#define INPUT_INDENT 8
#define SYMBOL_INDENT 16
#define UNWIND_STRETCH ".eh_frame+0x"

/* NULL after the last. */
static char *take_line(char **text) {
  char *line = *text;
  char *end = strchr(line, '\n');
  if (!end)
    return NULL;
  *end = '\0';
  *text = end + 1;
  return line;
}

static gboolean take_number(char **text, int base, guint64 *number) {
  char *start = *text + strspn(*text, " ");
  *number = 0;
  for (*text = start; g_ascii_isxdigit(**text); ++*text)
    *number = *number * (guint64)base + (guint64)g_ascii_xdigit_value(**text);
  return *text > start && **text == ' ';
}

/* `FILE:(SECTION)`. Either may have such a parenthesis of its own. */
static gboolean split_name(char *text, LtsMapName *name) {
  char *object_end = strstr(text, ".o:(");
  char *middle = object_end ? object_end + strlen(".o") : g_strrstr(text, ":(");
  if (!middle || !g_str_has_suffix(middle, ")"))
    return FALSE;
  middle[strlen(middle) - 1] = '\0';
  *middle = '\0';
  *name = (LtsMapName){text, middle + strlen(":(")};
  return TRUE;
}

static void add_placement(LtsLinkMap *map, char *text, LtsPlacement placement) {
  /* A script's assignment has the size by which it moves on, which is padding if it aligns,
   * and otherwise room that the script reserves, as for a stack. */
  if (!split_name(text, &placement.name)) {
    if (placement.size == 0 || strstr(text, "ALIGN"))
      return;
    placement.name = (LtsMapName){LTS_MAP_LINKER, ""};
  }
  if (g_str_has_prefix(placement.name.section, UNWIND_STRETCH)) {
    placement.offset = g_ascii_strtoull(placement.name.section + strlen(UNWIND_STRETCH), NULL, 16);
    placement.name.section = ".eh_frame";
    placement.is_stretch = TRUE;
  }
  g_array_append_val(map->placements, placement);
  g_array_index(map->sections, LtsMapSection, map->sections->len - 1).n_placements++;
}

static void parse_line(LtsLinkMap *map, char *line) {
  LtsPlacement figures = {0};
  guint64 load_address;
  if (!take_number(&line, 16, &figures.address) || !take_number(&line, 16, &load_address) ||
      !take_number(&line, 16, &figures.size) || !take_number(&line, 10, &figures.alignment))
    return;
  gsize indent = strspn(++line, " ");
  if (indent < INPUT_INDENT) {
    LtsMapSection section = {line, figures.address, figures.size, map->placements->len};
    g_array_append_val(map->sections, section);
  } else if (indent < SYMBOL_INDENT && map->sections->len > 0) {
    add_placement(map, line + INPUT_INDENT, figures);
  } else if (map->placements->len > 0) {
    LtsPlacement *last = &g_array_index(map->placements, LtsPlacement, map->placements->len - 1);
    last->symbol = last->symbol ? last->symbol : line + indent;
  }
}

static gboolean take_name(char *line, const char *prefix, LtsMapName *name) {
  return g_str_has_prefix(line, prefix) && split_name(line + strlen(prefix), name);
}

LtsLinkMap lts_link_map_parse(char *map, char *printed) {
  LtsLinkMap result = {g_array_new(FALSE, FALSE, sizeof(LtsMapSection)),
                       g_array_new(FALSE, FALSE, sizeof(LtsPlacement)),
                       g_array_new(FALSE, FALSE, sizeof(LtsRemoval))};
  for (char *line; (line = take_line(&map));)
    parse_line(&result, line);
  LtsMapName selected = {0}, name;
  for (char *line; (line = take_line(&printed));) {
    if (take_name(line, "removing unused section ", &name))
      g_array_append_val(result.removals, ((LtsRemoval){name}));
    else if (take_name(line, "  removing identical section ", &name))
      g_array_append_val(result.removals, ((LtsRemoval){name, selected}));
    else
      take_name(line, "selected section ", &selected);
  }
  return result;
}

void lts_link_map_clear(LtsLinkMap *map) {
  g_array_unref(map->sections);
  g_array_unref(map->placements);
  g_array_unref(map->removals);
}
