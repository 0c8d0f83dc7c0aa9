/* Putting an answer together, and looking into the bitcode for it. */
#include "core/analysis/why/inquiry.h"

#include "core/base/i18n.h"
#include "core/base/paths.h"

G_STATIC_ASSERT(offsetof(LtsWhyFact, name) == offsetof(LtsWhyFact, module) + sizeof(LtsModuleId));

const LtsWhyKindInfo lts_why_kinds[] = {
#define TOPIC(topic) {#topic, .is_topic = TRUE},
#define FACT(kind) {#kind},
#define CAUSE(kind, cause) {#kind, cause},
#include "core/analysis/why/kinds.h"
};

/* A backend with more bytes of code, or more definitions, takes too long to compile unasked. */
#define MOST_TEXT_UNASKED 500000
#define MOST_DEFS_UNASKED 4000
/* Each module that is read alone starts a worker, so after this many all are read at once. */
#define MOST_READ_ALONE 16

LtsTopic lts_why_kind_get_topic(LtsWhyKind kind) {
  while (kind != LTS_WHY_NONE && !lts_why_kinds[kind].is_topic)
    kind--;
  return kind;
}

static const char *keep(LtsWhy *why, const char *text) {
  return text ? g_string_chunk_insert_const(why->texts, text) : NULL;
}

static const char *keep_file(LtsWhy *why, const char *file) {
  g_autofree char *readable = file ? lts_path_dup_readable(file) : NULL;
  return keep(why, readable);
}

LtsWhyPath *lts_inquiry_keep_path(LtsInquiry *inquiry, const GArray *symbols) {
  LtsWhyPath *path = g_new0(LtsWhyPath, 1);
  path->length = symbols->len;
  guint n_kept = MIN(symbols->len, LTS_WHY_PATH_MOST);
  for (guint i = 0; i < n_kept; i++)
    path->symbols[i] =
        g_array_index(symbols, LtsSymbolId, (i < n_kept / 2 ? symbols->len : n_kept) - 1 - i);
  g_ptr_array_add(inquiry->why->paths, path);
  return path;
}

void lts_why_add_fact(LtsWhy *why, GArray *facts, LtsWhyFact fact) {
  fact.name = keep(why, fact.name);
  fact.attribute = keep(why, fact.attribute);
  fact.class_name = keep(why, fact.class_name);
  fact.value = keep(why, fact.value);
  fact.old_value = keep(why, fact.old_value);
  fact.file = keep_file(why, fact.file);
  g_array_append_val(facts, fact);
}

void lts_chain_add_fact(LtsChain *chain, LtsWhyFact fact) {
  if (lts_why_kinds[fact.kind].cause)
    chain->cause = fact.kind;
  lts_why_add_fact(chain->why, chain->facts, fact);
}

LtsChain *lts_inquiry_begin_chain(LtsInquiry *inquiry, LtsModuleId module, LtsSymbolId caller,
                                  const LtsSiteFacts *site) {
  LtsWhy *why = inquiry->why;
  const char *file = site->line ? keep_file(why, site->file) : NULL;
  LtsChain *chain = g_new(LtsChain, 1);
  *chain = (LtsChain){why, caller, keep(why, site->caller), module, file, site->line, site->column};
  chain->facts = g_array_new(FALSE, FALSE, sizeof(LtsWhyFact));
  g_ptr_array_add(inquiry->why->chains, chain);
  return chain;
}

void lts_inquiry_end_chain(LtsInquiry *inquiry, LtsChain *chain) {
  GPtrArray *blocks = inquiry->why->blocks;
  GBytes *facts = g_bytes_new(chain->facts->data, chain->facts->len * sizeof(LtsWhyFact));
  LtsChain *previous = g_hash_table_lookup(inquiry->blocks, facts);
  g_hash_table_insert(inquiry->blocks, facts, chain);
  chain->block = previous ? previous->block : blocks->len;
  if (previous)
    previous->next_alike = chain;
  else
    g_ptr_array_add(blocks, chain);
  ((LtsChain *)blocks->pdata[chain->block])->n_alike += MAX(chain->n_decisions, 1);
  const LtsWhyRequest *request = inquiry->request;
  chain->is_detailed = request->by_block ? !previous && blocks->len <= request->n_detailed
                                         : inquiry->why->chains->len <= request->n_detailed;
}

void lts_inquiry_tolerate(LtsInquiry *inquiry, GError *failure) {
  const LtsWhyRequest *request = inquiry->request;
  if (!inquiry->failure && (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
                            request->confirm || request->cost_table))
    inquiry->failure = g_error_copy(failure);
  if (inquiry->may_read || inquiry->may_compile)
    lts_inquiry_add(inquiry, LTS_WHY_WORKSPACE_ONLY, .value = failure->message);
  inquiry->may_read = inquiry->may_compile = FALSE;
  g_error_free(failure);
}

const LtsFacts *lts_inquiry_get_facts(LtsInquiry *inquiry, LtsModuleId module) {
  GError *failure = NULL;
  if (!inquiry->may_read)
    return NULL;
  if (g_hash_table_add(inquiry->read, GUINT_TO_POINTER(module)) &&
      g_hash_table_size(inquiry->read) == MOST_READ_ALONE)
    lts_lab_read_all_facts(inquiry->lab, NULL);
  const LtsFacts *facts = lts_lab_get_facts(inquiry->lab, module, &failure);
  if (failure)
    lts_inquiry_tolerate(inquiry, failure);
  return facts;
}

const LtsFunctionFacts *lts_inquiry_get_function(LtsInquiry *inquiry, LtsDefId def) {
  const LtsIndex *index = inquiry->index;
  const LtsFacts *facts = lts_inquiry_get_facts(inquiry, index->defs[def].module);
  return facts ? lts_facts_find_function(facts, index, def) : NULL;
}

gboolean lts_inquiry_may_compile(const LtsInquiry *inquiry, LtsModuleId module) {
  const LtsWhyRequest *request = inquiry->request;
  guint n_defs =
      inquiry->index->modules[module].summary.n_defs + inquiry->link->imports[module].n_imported;
  gboolean is_small =
      inquiry->text_sizes[module] <= MOST_TEXT_UNASKED && n_defs <= MOST_DEFS_UNASKED;
  return inquiry->may_compile && lts_index_has_backend(inquiry->index, module) &&
         (is_small || request->confirm || request->cost_table);
}

gboolean lts_inquiry_wants_place(const LtsInquiry *inquiry, const char *file, guint line) {
  const LtsWhyRequest *request = inquiry->request;
  if (!request->file || line != request->line)
    return !request->file;
  g_autofree char *readable = lts_path_dup_readable(file);
  return lts_path_is_named(file, request->file) || lts_path_is_named(readable, request->file);
}

LtsDefId lts_inquiry_find_user(const LtsInquiry *inquiry, LtsSymbolId symbol, guint kinds,
                               LtsModuleId except) {
  for (LtsDefId id = 0; id < inquiry->index->n_defs; id++) {
    const LtsDef *def = &inquiry->index->defs[id];
    if (!(inquiry->link->defs[id].flags & LTS_DEF_LIVE) ||
        inquiry->run->backends[def->module].leader == except)
      continue;
    const LtsEdge *edges = lts_index_get_calls(inquiry->index, def);
    for (guint32 i = 0; i < def->n_calls + def->n_refs; i++)
      if ((symbol == LTS_NONE ? inquiry->is_target[edges[i].target] : edges[i].target == symbol) &&
          (kinds >> edges[i].kind & 1))
        return id;
  }
  return LTS_NONE;
}
