/* A summary's block is a header, then its values, definitions, edges and text. */
#include "core/summary/summary.h"

#include "core/base/i18n.h"

#include <string.h>

typedef struct {
  guint32 source_file; /* Offsets into the text. */
  guint32 producer;
  guint32 flags;
  guint32 index_flags;
  guint64 n_blocks;
  guint64 hash;
  guint32 n_values;
  guint32 n_defs;
  guint32 n_edges;
  guint32 text_size;
} Header;

static gsize get_block_size(const Header *header) {
  return sizeof *header + header->n_values * sizeof(LtsValue) +
         header->n_defs * sizeof(LtsSummaryDef) + header->n_edges * sizeof(LtsEdge) +
         header->text_size;
}

static guint8 *append(guint8 *end, const void *data, gsize size) {
  return size ? mempcpy(end, data, size) : end;
}

GBytes *lts_summary_pack(const LtsSummary *summary) {
  Header header = {.source_file = (guint32)(summary->source_file - summary->text),
                   .producer = (guint32)(summary->producer - summary->text),
                   .flags = summary->flags,
                   .index_flags = summary->index_flags,
                   .n_blocks = summary->n_blocks,
                   .hash = summary->hash,
                   .n_values = summary->n_values,
                   .n_defs = summary->n_defs,
                   .n_edges = summary->n_edges,
                   .text_size = summary->text_size};
  guint8 *block = g_malloc(get_block_size(&header));
  guint8 *end = append(block, &header, sizeof header);
  end = append(end, summary->values, summary->n_values * sizeof(LtsValue));
  end = append(end, summary->defs, summary->n_defs * sizeof(LtsSummaryDef));
  end = append(end, summary->edges, summary->n_edges * sizeof(LtsEdge));
  append(end, summary->text, summary->text_size);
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
  const Header *header = g_bytes_get_data(block, &size);
  if (size >= sizeof *header && size == get_block_size(header) &&
      MAX(header->source_file, header->producer) < header->text_size) {
    const LtsValue *values = (const LtsValue *)(header + 1);
    const LtsSummaryDef *defs = (const LtsSummaryDef *)(values + header->n_values);
    const LtsEdge *edges = (const LtsEdge *)(defs + header->n_defs);
    const char *text = (const char *)(edges + header->n_edges);
    *summary = (LtsSummary){.source_file = text + header->source_file,
                            .producer = text + header->producer,
                            .flags = header->flags,
                            .index_flags = header->index_flags,
                            .n_blocks = header->n_blocks,
                            .hash = header->hash,
                            .n_values = header->n_values,
                            .n_defs = header->n_defs,
                            .n_edges = header->n_edges,
                            .values = values,
                            .defs = defs,
                            .edges = edges,
                            .text = text,
                            .text_size = header->text_size};
    if (is_sound(summary))
      return TRUE;
  }
  return lts_fail(error, LTS_ERROR_INPUT, _("the module's summary is damaged"));
}

const char *lts_linkage_get_name(LtsLinkage linkage) {
  static const char *const names[] = {
      [LTS_LINKAGE_EXTERNAL] = "external",
      [LTS_LINKAGE_AVAILABLE_EXTERNALLY] = "available_externally",
      [LTS_LINKAGE_LINKONCE] = "linkonce",
      [LTS_LINKAGE_LINKONCE_ODR] = "linkonce_odr",
      [LTS_LINKAGE_WEAK] = "weak",
      [LTS_LINKAGE_WEAK_ODR] = "weak_odr",
      [LTS_LINKAGE_APPENDING] = "appending",
      [LTS_LINKAGE_INTERNAL] = "internal",
      [LTS_LINKAGE_PRIVATE] = "private",
      [LTS_LINKAGE_EXTERN_WEAK] = "extern_weak",
      [LTS_LINKAGE_COMMON] = "common",
  };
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
