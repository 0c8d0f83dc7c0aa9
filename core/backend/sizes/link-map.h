/* What lld says of its layout: its map, and its lists of the sections that it dropped or folded. */
#pragma once

#include <glib.h>

/* lld's name for the file of the sections that it makes itself. */
#define LTS_MAP_LINKER "<internal>"

/* A section of an input, by lld's names. */
typedef struct {
  const char *file;
  const char *section;
} LtsMapName;

/* An input section in the program or, in `.eh_frame`, a stretch of one. */
typedef struct {
  LtsMapName name;    /* A linker script's own data has the linker's file, and no section. */
  const char *symbol; /* Its first, demangled; or NULL. */
  guint64 address;
  guint64 size;
  guint64 alignment;
  guint64 offset; /* Of a stretch, in its section. */
  gboolean is_stretch;
} LtsPlacement;

typedef struct {
  const char *name;
  guint64 address;
  guint64 size;
  guint first; /* Of its placements. */
  guint n_placements;
} LtsMapSection;

typedef struct {
  LtsMapName name;
  LtsMapName twin; /* What it was folded into. Empty if it was dropped. */
} LtsRemoval;

typedef struct {
  GArray *sections;   /* LtsMapSection */
  GArray *placements; /* LtsPlacement */
  GArray *removals;   /* LtsRemoval */
} LtsLinkMap;

/* `map` is what -Map wrote, and `printed` the output of --print-gc-sections and
 * --print-icf-sections. Both are cut up in place, and the result points into them. */
LtsLinkMap lts_link_map_parse(char *map, char *printed);
void lts_link_map_clear(LtsLinkMap *map);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtsLinkMap, lts_link_map_clear)
