#include "core/analysis/map/matrix.h"

static void add_lines(LtsMatrix *matrix, GHashTable *opened) {
  for (guint32 position = 1; position < matrix->map->groups->len;) {
    const LtsMapGroup *group = lts_module_map_get(matrix->map, position);
    gpointer choice;
    LtsMatrixLine line = {position, g_hash_table_lookup_extended(opened, group->path, NULL, &choice)
                                        ? choice != NULL
                                        : group->starts_open};
    for (guint32 end = line.is_open ? position + 1 : group->end; position < end; position++)
      matrix->line_of[position] = matrix->lines->len;
    g_array_append_val(matrix->lines, line);
  }
}

/* `latest` has, for each column, one more than the position of its latest cell. */
static void add_cell(LtsMatrix *matrix, guint32 row, const LtsPair *pair, guint *latest) {
  guint32 column = matrix->line_of[matrix->map->group_of[pair->source]];
  if (latest[column] <= lts_matrix_get_line(matrix, row)->first_cell)
    latest[column] = g_array_append_vals(matrix->cells, &(LtsPair){row, column}, 1)->len;
  LtsTraffic *sum = &g_array_index(matrix->cells, LtsPair, latest[column] - 1).traffic;
  lts_traffic_add(sum, pair->traffic);
  matrix->most = MAX(matrix->most, MAX(sum->taken, sum->refused));
}

LtsMatrix *lts_matrix_new(LtsModuleMap *map, GHashTable *opened) {
  LtsMatrix *matrix = g_new(LtsMatrix, 1);
  *matrix =
      (LtsMatrix){lts_module_map_ref(map), g_array_new(FALSE, FALSE, sizeof(LtsMatrixLine)),
                  g_new0(guint32, map->groups->len), g_array_new(FALSE, FALSE, sizeof(LtsPair))};
  add_lines(matrix, opened);
  const LtsPair *pairs = (const LtsPair *)map->pairs->data;
  g_autofree guint *first_pair = g_new0(guint, map->scene->index->n_modules);
  for (guint i = map->pairs->len; i-- > 0;)
    first_pair[pairs[i].importer] = i;
  g_autofree guint *latest = g_new0(guint, matrix->lines->len);
  for (guint32 position = 1; position < map->groups->len; position++) {
    guint32 row = matrix->line_of[position];
    LtsMatrixLine *line = &g_array_index(matrix->lines, LtsMatrixLine, row);
    LtsModuleId module = lts_module_map_get(map, position)->module;
    if (line->group == position)
      line->first_cell = matrix->cells->len;
    if (module == LTS_NONE)
      continue;
    for (guint i = first_pair[module]; i < map->pairs->len && pairs[i].importer == module; i++)
      add_cell(matrix, row, &pairs[i], latest);
    line->n_cells = matrix->cells->len - line->first_cell;
  }
  return matrix;
}

void lts_matrix_free(LtsMatrix *matrix) {
  lts_module_map_unref(matrix->map);
  g_array_unref(matrix->lines);
  g_array_unref(matrix->cells);
  g_free(matrix->line_of);
  g_free(matrix);
}

LtsTraffic lts_matrix_sum(const LtsMatrix *matrix, LtsMapCell cell) {
  const LtsModuleMap *map = matrix->map;
  const LtsMatrixLine *first = lts_matrix_get_line(matrix, matrix->line_of[cell.importers]);
  const LtsMatrixLine *last = lts_matrix_get_line(
      matrix, matrix->line_of[lts_module_map_get(map, cell.importers)->end - 1]);
  guint32 left = matrix->line_of[cell.sources];
  guint32 right = matrix->line_of[lts_module_map_get(map, cell.sources)->end - 1];
  LtsTraffic sum = {0};
  for (guint i = first->first_cell; i < last->first_cell + last->n_cells; i++) {
    const LtsPair *pair = &g_array_index(matrix->cells, LtsPair, i);
    if (pair->source >= left && pair->source <= right)
      lts_traffic_add(&sum, pair->traffic);
  }
  return sum;
}
