#include "core/backend/plan/literals.h"

#include <string.h>

/* Clang leaves the number off a file's first string. */
#define FIRST_STRING ".str"

gboolean lts_name_is_numbered(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && dot[1] &&
         (dot[1 + strspn(dot + 1, G_CSET_DIGITS)] == '\0' || g_str_has_suffix(name, FIRST_STRING));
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
