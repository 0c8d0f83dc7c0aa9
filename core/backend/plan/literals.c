#include "core/backend/plan/literals.h"

#include "core/formats/guid.h"
#include "core/formats/promotion.h"

#include <string.h>

/* Clang leaves the number off a file's first string. */
#define FIRST_STRING ".str"

gboolean lts_name_is_numbered(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && dot[1] &&
         (dot[1 + strspn(dot + 1, G_CSET_DIGITS)] == '\0' || g_str_has_suffix(name, FIRST_STRING));
}

char *lts_name_dup_numbered_stem(const char *name) {
  const char *promotion = g_strrstr(name, LTS_PROMOTION);
  g_autofree char *stem = promotion ? g_strndup(name, (gsize)(promotion - name)) : NULL;
  return stem && lts_name_is_numbered(stem) ? g_steal_pointer(&stem) : NULL;
}

gboolean lts_def_is_literal(const LtsIndex *index, LtsDefId def) {
  const LtsDef *copy = &index->defs[def];
  if (copy->kind != LTS_KIND_VARIABLE || !lts_linkage_is_local(copy->linkage) ||
      (copy->flags & (LTS_DEF_CONSTANT | LTS_DEF_NOT_ELIGIBLE)) != LTS_DEF_CONSTANT)
    return FALSE;
  /* A file of the same name, with a literal of the same number, would not import this one. */
  const LtsSymbol *symbol = &index->symbols[copy->symbol];
  return symbol->first_copy == def && copy->next_copy == LTS_NONE &&
         lts_name_is_numbered(symbol->name);
}

/* Only a plain reference is renamed. A copy that the object keeps for itself has lent its name to
 * sections, to pieces of itself and to the backend's list of what it emitted. */
char *lts_rename_literal(const char *name, gboolean undefined, gpointer renumberings) {
  const LtsIndex *index = ((LtsRenumberings *)renumberings)->index;
  const GArray *literals = ((LtsRenumberings *)renumberings)->literals;
  g_autofree char *stem = lts_name_dup_numbered_stem(name);
  if (!stem)
    return g_strdup(name);
  char *rest;
  guint64 identity = g_ascii_strtoull(name + strlen(stem) + strlen(LTS_PROMOTION), &rest, 10);
  gboolean at_stake = FALSE;
  for (guint i = 0; i < literals->len; i++) {
    LtsRenumbering literal = g_array_index(literals, LtsRenumbering, i);
    const LtsIndexModule *module = &index->modules[index->defs[literal.def].module];
    if (module->identity != identity)
      continue;
    at_stake = TRUE;
    if (undefined && !*rest && literal.guid == lts_guid_compute(stem, module->summary.source_file))
      return lts_name_dup_promoted(index->symbols[index->defs[literal.def].symbol].name, identity);
  }
  return at_stake ? NULL : g_strdup(name);
}
