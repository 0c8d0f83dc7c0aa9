#include "core/summary/summary.h"

#include "core/base/i18n.h"

#include <string.h>

#define HEADER_SIZE offsetof(LtsSummary, values)

static gsize get_block_size(const LtsSummary *header) {
  return HEADER_SIZE + header->n_values * sizeof(LtsValue) +
         header->n_defs * sizeof(LtsSummaryDef) + header->n_edges * sizeof(LtsEdge) +
         header->text_size;
}

GBytes *lts_summary_pack(LtsSummary header, GArray *values, GArray *defs, GArray *edges,
                         GString *text) {
  header.n_values = values->len;
  header.n_defs = defs->len;
  header.n_edges = edges->len;
  header.text_size = (guint32)text->len;
  guint8 *block = g_malloc(get_block_size(&header));
  guint8 *end = mempcpy(block, &header, HEADER_SIZE);
  end = mempcpy(end, values->data, values->len * sizeof(LtsValue));
  end = mempcpy(end, defs->data, defs->len * sizeof(LtsSummaryDef));
  end = mempcpy(end, edges->data, edges->len * sizeof(LtsEdge));
  memcpy(end, text->str, text->len);
  return g_bytes_new_take(block, get_block_size(&header));
}

static gboolean is_sound_def(const LtsSummary *summary, const LtsSummaryDef *def) {
  gboolean sound_aliasee =
      def->kind == LTS_KIND_ALIAS
          ? def->aliasee < summary->n_defs && summary->defs[def->aliasee].kind != LTS_KIND_ALIAS
          : def->aliasee == LTS_NONE;
  return sound_aliasee && def->value < summary->n_values && def->kind <= LTS_KIND_ALIAS &&
         def->linkage <= LTS_LINKAGE_COMMON && def->visibility <= LTS_VISIBILITY_PROTECTED &&
         (guint64)def->first_edge + def->n_calls + def->n_refs <= summary->n_edges;
}

/* Every position is checked here, so that no later pass has to. */
static gboolean is_sound(const LtsSummary *summary) {
  gboolean sound = summary->text[summary->text_size - 1] == '\0';
  for (guint32 i = 0; i < summary->n_values; i++)
    sound &=
        summary->values[i].name < summary->text_size && summary->values[i].kind <= LTS_KIND_IFUNC;
  for (guint32 i = 0; i < summary->n_defs; i++)
    sound &= is_sound_def(summary, &summary->defs[i]);
  for (guint32 i = 0; i < summary->n_edges; i++) {
    const LtsEdge *edge = &summary->edges[i];
    sound &= edge->target < summary->n_values && edge->kind <= LTS_EDGE_REF_WRITE &&
             edge->hotness <= LTS_HOTNESS_CRITICAL;
  }
  return sound;
}

gboolean lts_summary_view(GBytes *block, LtsSummary *summary, GError **error) {
  gsize size;
  const char *data = g_bytes_get_data(block, &size);
  *summary = (LtsSummary){0};
  if (size >= HEADER_SIZE)
    memcpy(summary, data, HEADER_SIZE);
  if (size == get_block_size(summary) &&
      MAX(summary->source_file_at, summary->producer_at) < summary->text_size) {
    summary->values = (const LtsValue *)(data + HEADER_SIZE);
    summary->defs = (const LtsSummaryDef *)(summary->values + summary->n_values);
    summary->edges = (const LtsEdge *)(summary->defs + summary->n_defs);
    summary->text = (const char *)(summary->edges + summary->n_edges);
    summary->source_file = summary->text + summary->source_file_at;
    if (is_sound(summary))
      return TRUE;
  }
  return lts_fail(error, LTS_ERROR_INPUT, _("the module's summary is damaged"));
}

const char *lts_linkage_get_name(LtsLinkage linkage) {
  static const char *const names[] = {"external",  "available_externally",
                                      "linkonce",  "linkonce_odr",
                                      "weak",      "weak_odr",
                                      "appending", "internal",
                                      "private",   "extern_weak",
                                      "common"};
  return names[linkage];
}

const char *lts_hotness_get_name(LtsHotness hotness) {
  static const char *const names[] = {"unknown", "cold", "none", "hot", "critical"};
  return names[hotness];
}

const char *lts_kind_get_name(LtsKind kind) {
  static const char *const names[] = {"function", "variable", "alias", "ifunc"};
  return names[kind];
}
