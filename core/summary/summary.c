#include "core/summary/summary.h"

#include "core/base/i18n.h"

#include <string.h>

#define HEADER_SIZE offsetof(LtsSummary, values)

static gsize get_block_size(const LtsSummary *header) {
  return HEADER_SIZE + header->n_values * sizeof(LtsValue) +
         header->n_defs * sizeof(LtsSummaryDef) + header->n_edges * sizeof(LtsEdge) +
         header->text_size + header->n_type_uses * sizeof(LtsTypeUse);
}

GBytes *lts_summary_pack(LtsSummary header, GArray *values, GArray *defs, GArray *edges,
                         GString *text, GArray *type_uses) {
  header.n_values = values->len;
  header.n_defs = defs->len;
  header.n_edges = edges->len;
  header.text_size = (guint32)text->len;
  header.n_type_uses = type_uses->len;
  guint8 *block = g_malloc(get_block_size(&header));
  guint8 *end = mempcpy(block, &header, HEADER_SIZE);
  end = mempcpy(end, values->data, values->len * sizeof(LtsValue));
  end = mempcpy(end, defs->data, defs->len * sizeof(LtsSummaryDef));
  end = mempcpy(end, edges->data, edges->len * sizeof(LtsEdge));
  end = mempcpy(end, text->str, text->len);
  if (type_uses->len > 0)
    memcpy(end, type_uses->data, type_uses->len * sizeof(LtsTypeUse));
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
             edge->hotness <= LTS_HOTNESS_CRITICAL && !edge->is_devirtualized;
  }
  for (guint32 i = 0; i < summary->n_type_uses; i++) {
    const LtsTypeUse *use = &summary->type_uses[i];
    sound &= use->def < summary->n_defs && use->name < summary->text_size &&
             (i == 0 || use[-1].def <= use->def);
  }
  return sound;
}

gboolean lts_summary_view(GBytes *block, LtsSummary *summary, GError **error) {
  gsize size;
  const char *data = g_bytes_get_data(block, &size);
  *summary = (LtsSummary){0};
  if (size >= HEADER_SIZE)
    memcpy(summary, data, HEADER_SIZE);
  if (size > get_block_size(summary))
    summary->n_type_uses = (guint32)((size - get_block_size(summary)) / sizeof(LtsTypeUse));
  if (size == get_block_size(summary) &&
      MAX(summary->source_file_at, summary->producer_at) < summary->text_size) {
    summary->values = (const LtsValue *)(data + HEADER_SIZE);
    summary->defs = (const LtsSummaryDef *)(summary->values + summary->n_values);
    summary->edges = (const LtsEdge *)(summary->defs + summary->n_defs);
    summary->text = (const char *)(summary->edges + summary->n_edges);
    summary->type_uses = (const LtsTypeUse *)(summary->text + summary->text_size);
    summary->source_file = summary->text + summary->source_file_at;
    if (is_sound(summary))
      return TRUE;
  }
  return lts_fail(error, LTS_ERROR_INPUT, _("the module's summary is damaged"));
}

const LtsTypeUse *lts_summary_find_type_uses(const LtsSummary *summary, guint32 def,
                                             guint32 *count) {
  guint32 first = 0;
  for (guint32 end = summary->n_type_uses; first < end;) {
    guint32 middle = first + (end - first) / 2;
    if (summary->type_uses[middle].def < def)
      first = middle + 1;
    else
      end = middle;
  }
  for (*count = 0;
       first + *count < summary->n_type_uses && summary->type_uses[first + *count].def == def;)
    ++*count;
  return summary->type_uses + first;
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
