#include "core/backend/workers/facts.h"

#include "core/formats/promotion.h"

#include <string.h>

typedef struct {
  const char *at;
  const char *end;
} Cursor;

static const char *read_text(Cursor *cursor) {
  const char *text = cursor->at;
  const char *stop = memchr(text, '\0', (gsize)(cursor->end - text));
  cursor->at = stop ? stop + 1 : cursor->end;
  return stop ? text : "";
}

static guint read_number(Cursor *cursor) {
  return (guint)g_ascii_strtoull(read_text(cursor), NULL, 10);
}

static void read_function(Cursor *cursor, GArray *functions) {
  LtsFunctionFacts function;
  function.name = read_text(cursor);
  function.signature = read_text(cursor);
  function.attributes = read_text(cursor);
  function.culprit = read_text(cursor);
  function.flags = read_number(cursor);
  function.obstacle = read_number(cursor) % LTS_N_OBSTACLES;
  g_array_append_val(functions, function);
}

static void read_site(Cursor *cursor, GArray *sites) {
  LtsSiteFacts site;
  site.caller = read_text(cursor);
  site.callee = read_text(cursor);
  site.within = read_text(cursor);
  site.file = read_text(cursor);
  site.line = read_number(cursor);
  site.column = read_number(cursor);
  site.loop_depth = read_number(cursor);
  site.kind = read_number(cursor) % LTS_N_SITE_KINDS;
  g_array_append_val(sites, site);
}

LtsFacts *lts_facts_parse(GBytes *block) {
  LtsFacts *facts = g_new(LtsFacts, 1);
  *facts = (LtsFacts){g_array_new(FALSE, FALSE, sizeof(LtsFunctionFacts)),
                      g_array_new(FALSE, FALSE, sizeof(LtsSiteFacts)),
                      g_hash_table_new(g_str_hash, g_str_equal), g_bytes_ref(block)};
  if (g_bytes_get_size(block) == 0)
    return facts;
  Cursor cursor = {g_bytes_get_data(block, NULL)};
  cursor.end = cursor.at + g_bytes_get_size(block);
  while (cursor.at < cursor.end) {
    if (*cursor.at++ == LTS_FACTS_FUNCTION)
      read_function(&cursor, facts->functions);
    else
      read_site(&cursor, facts->sites);
  }
  for (guint i = 0; i < facts->functions->len; i++) {
    LtsFunctionFacts *function = &g_array_index(facts->functions, LtsFunctionFacts, i);
    g_hash_table_insert(facts->by_name, (gpointer)function->name, function);
  }
  return facts;
}

void lts_facts_free(LtsFacts *facts) {
  g_array_unref(facts->functions);
  g_array_unref(facts->sites);
  g_hash_table_unref(facts->by_name);
  g_bytes_unref(facts->block);
  g_free(facts);
}

char *lts_def_dup_promoted_name(const LtsIndex *index, LtsDefId def) {
  return lts_name_dup_promoted(index->symbols[index->defs[def].symbol].name,
                               index->modules[index->defs[def].module].summary.hash);
}

const LtsFunctionFacts *lts_facts_find_function(const LtsFacts *facts, const LtsIndex *index,
                                                LtsDefId def) {
  g_autofree char *promoted = lts_def_dup_promoted_name(index, def);
  const LtsFunctionFacts *found = g_hash_table_lookup(facts->by_name, promoted);
  return found ? found
               : g_hash_table_lookup(facts->by_name, index->symbols[index->defs[def].symbol].name);
}

char *lts_function_facts_dup_attribute(const LtsFunctionFacts *function, const char *name) {
  for (const char *line = function->attributes, *end; *line; line = end + (*end != '\0')) {
    end = strchrnul(line, '\n');
    if (!g_str_has_prefix(line, name))
      continue;
    const char *value = line + strlen(name);
    if (value == end)
      return g_strdup("");
    if (*value == '=')
      return g_strndup(value + 1, (gsize)(end - value - 1));
  }
  return NULL;
}
