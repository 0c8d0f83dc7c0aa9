#include "core/backend/reuse/renaming.h"

#include "core/formats/elf.h"
#include "core/formats/guid.h"
#include "core/formats/promotion.h"

/* One edited source. */
typedef struct {
  guint64 before;
  guint64 after;
  const char *source_file;
  GHashTable *literals; /* From an earlier GUID to the name now. NULL if none was renumbered. */
} Change;

struct LtsRenaming {
  const LtsHistory *history;
  const LtsVariant *variant;
  GHashTable *changes; /* By the earlier digits. */
};

static void free_change(gpointer data) {
  g_clear_pointer(&((Change *)data)->literals, g_hash_table_unref);
  g_free(data);
}

LtsRenaming *lts_renaming_new(const LtsHistory *history, const LtsVariant *variant) {
  LtsRenaming *renaming = g_new(LtsRenaming, 1);
  *renaming = (LtsRenaming){history, variant, g_hash_table_new_full(NULL, NULL, NULL, free_change)};
  return renaming;
}

void lts_renaming_free(LtsRenaming *renaming) {
  g_hash_table_unref(renaming->changes);
  g_free(renaming);
}

void lts_renaming_add_source(LtsRenaming *renaming, guint position, gboolean renumbered) {
  const LtsIndex *index = renaming->history->index;
  const LtsHistorySource *source = lts_history_get_source(renaming->history, position);
  guint64 before = lts_variant_get_source(renaming->variant, position)->digits;
  if (before == source->now.digits && !renumbered)
    return;
  /* The modules of a partition may each import from the same source. */
  Change *change = g_hash_table_lookup(renaming->changes, GSIZE_TO_POINTER(before));
  if (!change) {
    change = g_new(Change, 1);
    *change =
        (Change){before, source->now.digits, index->modules[source->module].summary.source_file};
    g_hash_table_insert(renaming->changes, GSIZE_TO_POINTER(before), change);
  }
  if (renumbered && !change->literals)
    change->literals = g_hash_table_new(NULL, NULL);
  g_autofree guint64 *guids = lts_history_dup_guids(renaming->history, renaming->variant, position);
  for (guint32 i = 0; renumbered && i < source->n_defs; i++)
    if (lts_def_is_literal(index, source->defs[i]))
      g_hash_table_insert(change->literals, GSIZE_TO_POINTER(guids[i]),
                          (gpointer)index->symbols[index->defs[source->defs[i]].symbol].name);
}

gboolean lts_renaming_is_empty(const LtsRenaming *renaming) {
  return g_hash_table_size(renaming->changes) == 0;
}

/* Modules without a hash, and twins, share their digits. */
static gboolean has_digits_alone(const LtsRenaming *renaming, const Change *change) {
  const LtsHistory *history = renaming->history;
  LtsModuleId owner = LTS_NONE;
  for (guint i = 0; i < history->sources->len; i++) {
    const LtsHistorySource *source = lts_history_get_source(history, i);
    if (lts_variant_get_source(renaming->variant, i)->digits != change->before &&
        source->now.digits != change->after)
      continue;
    if (owner != LTS_NONE && owner != source->module)
      return FALSE;
    owner = source->module;
  }
  return change->before != 0 && change->after != 0;
}

static gboolean has_decided_an_order(const Change *change, const char *digits,
                                     const GArray *orderings) {
  for (guint i = 0; i < orderings->len; i++) {
    const LtsOrdering *ordering = &g_array_index(orderings, LtsOrdering, i);
    if ((ordering->by_digits || change->literals) && g_str_has_prefix(digits, ordering->digits))
      return TRUE;
  }
  return FALSE;
}

/* Of a literal, only a plain reference is renumbered. A copy that the object keeps for itself has
 * lent its name to the backend's list of what it emitted. */
static char *rename_static(const char *name, gboolean undefined, gpointer changes) {
  LtsPromotion promotion;
  const Change *change = lts_name_find_promotion(name, &promotion)
                             ? g_hash_table_lookup(changes, GSIZE_TO_POINTER(promotion.digits))
                             : NULL;
  if (!change)
    return g_strdup(name);
  g_autofree char *stem = g_strndup(name, (gsize)promotion.stem_length);
  const char *now = stem;
  if (change->literals && lts_name_is_numbered(stem)) {
    guint64 guid = lts_guid_compute(stem, change->source_file);
    now = g_hash_table_lookup(change->literals, GSIZE_TO_POINTER(guid));
    if (!now || !undefined || *promotion.rest)
      return NULL;
  }
  g_autofree char *promoted = lts_name_dup_promoted(now, change->after);
  return g_strconcat(promoted, promotion.rest, NULL);
}

GBytes *lts_renaming_apply(LtsRenaming *renaming, GBytes *object) {
  const LtsProduct *product = &renaming->variant->product;
  LtsElf elf;
  Elf64_Shdr probes;
  const LtsConfig *config = renaming->history->unit->config;
  if (!config->is_usual || config->llvm.cs_profile || config->llvm.cs_profile_generate ||
      config->llvm.block_sections ||
      !lts_elf_open(&elf, g_bytes_get_data(object, NULL), g_bytes_get_size(object)) ||
      lts_elf_find_section(&elf, ".pseudo_probe", &probes))
    return NULL;
  g_autoptr(GBytes) renamed = lts_elf_rename(object, rename_static, renaming->changes);
  GHashTableIter next;
  g_hash_table_iter_init(&next, renaming->changes);
  for (Change *change; renamed && g_hash_table_iter_next(&next, NULL, (gpointer *)&change);) {
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, change->before);
    if (!has_digits_alone(renaming, change) ||
        has_decided_an_order(change, digits, product->orderings) ||
        strstr(product->messages, digits) ||
        memmem(g_bytes_get_data(renamed, NULL), g_bytes_get_size(renamed), digits, strlen(digits)))
      return NULL;
  }
  return g_steal_pointer(&renamed);
}
