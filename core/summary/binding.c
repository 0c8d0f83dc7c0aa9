/* lld lists a module's functions, then its variables, aliases and ifuncs, leaving out locals and
 * LLVM's own; then the symbols of its assembly. So one walk beside the list matches them all. */
#include "core/summary/binding.h"

#include "core/formats/guid.h"

#include <string.h>

/* Cuts `NAME,FLAGS` down to the name, which can hold commas, and returns its LtsBoundFlags. */
static guint8 cut_flags(char *line) {
  char *flags = strrchr(line, ',');
  *flags++ = '\0';
  return LTS_BOUND_LISTED | (strchr(flags, 'p') ? LTS_BOUND_PREVAILING : 0) |
         (strchr(flags, 'l') ? LTS_BOUND_FINAL : 0) | (strchr(flags, 'x') ? LTS_BOUND_VISIBLE : 0) |
         (strchr(flags, 'r') ? LTS_BOUND_REDEFINED : 0);
}

/* The values of one module of the file that the linker may list, in its order. */
static guint32 list_candidates(const LtsSummary *summary, guint16 part, guint32 *candidates) {
  const guint16 mask = LTS_VALUE_LOCAL | LTS_VALUE_GUID_ONLY | LTS_VALUE_FULL_PART;
  guint32 count = 0;
  for (guint kind = LTS_KIND_FUNCTION; kind <= LTS_KIND_IFUNC; kind++)
    for (guint32 i = 0; i < summary->n_values; i++)
      if (summary->values[i].kind == kind && (summary->values[i].flags & mask) == part)
        candidates[count++] = i;
  return count;
}

static void mark_used(const LtsSummary *summary, guint8 *flags) {
  for (guint32 i = 0; i < summary->n_defs; i++) {
    const LtsSummaryDef *def = &summary->defs[i];
    const char *name = summary->text + summary->values[def->value].name;
    if (def->linkage != LTS_LINKAGE_APPENDING ||
        !(g_str_equal(name, "llvm.used") || g_str_equal(name, "llvm.compiler.used")))
      continue;
    for (guint32 ref = 0; ref < def->n_refs; ref++)
      flags[summary->edges[def->first_edge + ref].target] |= LTS_BOUND_USED;
  }
}

/* From the GUID of each symbol that assembly defines to its position plus one. */
static GHashTable *find_assembly_values(const LtsSummary *summary) {
  GHashTable *values = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (guint32 i = 0; i < summary->n_values; i++)
    if (summary->values[i].flags & LTS_VALUE_ASSEMBLY)
      g_hash_table_insert(values, (gpointer)&summary->values[i].guid, GUINT_TO_POINTER(i + 1));
  return values;
}

static void bind_assembly_name(GByteArray *binding, GHashTable *assembly_values, const char *name,
                               guint8 flags) {
  guint64 guid = lts_guid_compute(name, NULL);
  guint value = GPOINTER_TO_UINT(g_hash_table_lookup(assembly_values, &guid));
  LtsAssemblyName entry = {guid, flags};
  if (value)
    binding->data[value - 1] |= flags;
  else
    g_byte_array_append(binding, (const guint8 *)&entry, sizeof entry);
}

GBytes *lts_binding_new(const LtsSummary *summary, GBytes *resolution) {
  GByteArray *binding = g_byte_array_sized_new(summary->n_values + 1);
  memset(g_byte_array_set_size(binding, summary->n_values)->data, 0, summary->n_values);
  mark_used(summary, binding->data);

  g_autofree guint32 *candidates = g_new(guint32, summary->n_values + 1);
  guint32 n_candidates = list_candidates(summary, 0, candidates);
  n_candidates += list_candidates(summary, LTS_VALUE_FULL_PART, candidates + n_candidates);
  g_autoptr(GHashTable) assembly_values = find_assembly_values(summary);

  g_autofree char *lines =
      g_strndup(g_bytes_get_data(resolution, NULL), g_bytes_get_size(resolution));
  guint32 first_unmatched = 0;
  for (char *rest = lines, *line; (line = strsep(&rest, "\n")) && rest && strchr(line, ',');) {
    guint8 flags = cut_flags(line);
    guint32 i = first_unmatched;
    while (i < n_candidates &&
           !g_str_equal(summary->text + summary->values[candidates[i]].name, line))
      i++;
    if (i < n_candidates) {
      binding->data[candidates[i]] |= flags;
      first_unmatched = i + 1;
    } else {
      bind_assembly_name(binding, assembly_values, line, flags);
    }
  }
  return g_byte_array_free_to_bytes(binding);
}
