/* A map as a matrix. Each group that is not in a closed folder has a *line*: a row as an importer,
 * and a column as a source. A closed folder's cells are the sums of all that it holds. */
#pragma once

#include "core/analysis/map/map.h"

typedef struct {
  guint32 group;
  gboolean is_open;
  guint first_cell; /* Of its row. The next line's follow. */
  guint n_cells;
} LtsMatrixLine;

typedef struct {
  LtsModuleMap *map;
  GArray *lines; /* LtsMatrixLine */
  guint32
      *line_of;  /* For each group but the first: its own, or that of the folder that hides it. */
  GArray *cells; /* LtsPair. Those without traffic are left out. */
  guint32 most;  /* The largest count of any cell. */
} LtsMatrix;

/* `opened` leads from a folder's path to whether it is open. The others are as they start. */
LtsMatrix *lts_matrix_new(LtsModuleMap *map, GHashTable *opened);
void lts_matrix_free(LtsMatrix *matrix);

static inline const LtsMatrixLine *lts_matrix_get_line(const LtsMatrix *matrix, guint32 line) {
  return &g_array_index(matrix->lines, LtsMatrixLine, line);
}

static inline const LtsMapGroup *lts_matrix_get_group(const LtsMatrix *matrix, guint32 line) {
  return lts_module_map_get(matrix->map, lts_matrix_get_line(matrix, line)->group);
}

/* Between two groups that have lines, or that hold some. */
LtsTraffic lts_matrix_sum(const LtsMatrix *matrix, LtsMapCell cell);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsMatrix, lts_matrix_free)
