#include "core/backend/workers/facts.h"

#include "core/backend/workers/requests.h"
#include "core/formats/promotion.h"

#include <string.h>

LtsFacts *lts_facts_parse(GBytes *encoded) {
  return lts_decode(&lts_request_facts.answer, encoded);
}

int lts_function_facts_compare(gconstpointer a, gconstpointer b) {
  return strcmp(((const LtsFunctionFacts *)a)->name, ((const LtsFunctionFacts *)b)->name);
}

static const LtsFunctionFacts *find_by_name(const LtsFacts *facts, const char *name) {
  guint at;
  return g_array_binary_search(facts->functions, &(LtsFunctionFacts){name},
                               lts_function_facts_compare, &at)
             ? &g_array_index(facts->functions, LtsFunctionFacts, at)
             : NULL;
}

char *lts_def_dup_promoted_name(const LtsIndex *index, LtsDefId def) {
  return lts_name_dup_promoted(index->symbols[index->defs[def].symbol].name,
                               index->modules[index->defs[def].module].summary.hash);
}

const LtsFunctionFacts *lts_facts_find_function(const LtsFacts *facts, const LtsIndex *index,
                                                LtsDefId def) {
  g_autofree char *promoted = lts_def_dup_promoted_name(index, def);
  const LtsFunctionFacts *found = find_by_name(facts, promoted);
  return found ? found : find_by_name(facts, index->symbols[index->defs[def].symbol].name);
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
