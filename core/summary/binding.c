/* lld lists a module's functions, then its variables, aliases and ifuncs, leaving out locals and
 * LLVM's own; then the symbols of its assembly. So one walk beside the list matches them all. */
#include "core/summary/binding.h"

#include "core/formats/guid.h"

#include <string.h>

typedef struct {
  const char *name; /* Not terminated. */
  gsize name_size;
  guint8 flags;
} Line;

/* Reads `NAME,FLAGS\n`. A name can hold commas. */
static gboolean read_line(const char **next, const char *end, Line *line) {
  const char *newline = *next < end ? memchr(*next, '\n', (gsize)(end - *next)) : NULL;
  const char *comma = newline ? memrchr(*next, ',', (gsize)(newline - *next)) : NULL;
  if (!comma)
    return FALSE;
  *line = (Line){*next, (gsize)(comma - *next), LTS_BOUND_LISTED};
  for (const char *flag = comma + 1; flag < newline; flag++)
    line->flags |= (*flag == 'p' ? LTS_BOUND_PREVAILING : 0) |
                   (*flag == 'l' ? LTS_BOUND_FINAL : 0) | (*flag == 'x' ? LTS_BOUND_VISIBLE : 0) |
                   (*flag == 'r' ? LTS_BOUND_REDEFINED : 0);
  *next = newline + 1;
  return TRUE;
}

static gboolean is_named(const LtsSummary *summary, const LtsValue *value, const Line *line) {
  const char *name = summary->text + value->name;
  return strnlen(name, line->name_size + 1) == line->name_size &&
         memcmp(name, line->name, line->name_size) == 0;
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

static void bind_assembly_name(GByteArray *binding, GHashTable *assembly_values, const Line *line) {
  g_autofree char *name = g_strndup(line->name, line->name_size);
  guint64 guid = lts_guid_compute(name, NULL);
  guint value = GPOINTER_TO_UINT(g_hash_table_lookup(assembly_values, &guid));
  LtsAssemblyName entry = {guid, line->flags};
  if (value)
    binding->data[value - 1] |= line->flags;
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

  gsize size;
  const char *next = g_bytes_get_data(resolution, &size);
  const char *end = size ? next + size : next;
  guint32 first_unmatched = 0;
  for (Line line; read_line(&next, end, &line);) {
    guint32 i = first_unmatched;
    while (i < n_candidates && !is_named(summary, &summary->values[candidates[i]], &line))
      i++;
    if (i < n_candidates) {
      binding->data[candidates[i]] |= line.flags;
      first_unmatched = i + 1;
    } else {
      bind_assembly_name(binding, assembly_values, &line);
    }
  }
  return g_byte_array_free_to_bytes(binding);
}
