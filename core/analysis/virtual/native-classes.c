#include "core/analysis/virtual/native-classes.h"

#include "core/capture/command/native-symbols.h"

#include <string.h>

static void add_name(GHashTable *classes, const char *name, const LtsInput *input) {
  if (!g_hash_table_contains(classes, name))
    g_hash_table_insert(classes, g_strdup(name), (gpointer)input);
}

static void add_classes(const LtsInput *input, const LtsElf *elf, const GArray *symbols,
                        gpointer classes) {
  const LtsNativeSymbol *first = (const LtsNativeSymbol *)symbols->data;
  gboolean has_vtable = FALSE;
  gboolean has_typeinfo = FALSE;
  for (guint i = 0; i < symbols->len; i++) {
    gboolean is_vtable = g_str_has_prefix(first[i].name, "_ZTV");
    gboolean is_typeinfo = g_str_has_prefix(first[i].name, "_ZTI");
    has_vtable |= is_vtable && first[i].entry.st_shndx != SHN_UNDEF;
    has_typeinfo |= is_typeinfo;
    if ((is_vtable || is_typeinfo) && ELF64_ST_BIND(first[i].entry.st_info) != STB_LOCAL)
      add_name(classes, first[i].name + strlen("_ZTI"), input);
  }
  if (!has_vtable || has_typeinfo)
    return;
  add_name(classes, LTS_ANY_CLASS, input);
  for (guint i = 0; i < symbols->len; i++)
    if (g_str_has_prefix(first[i].name, "_ZN") &&
        ELF64_ST_BIND(first[i].entry.st_info) != STB_LOCAL)
      add_name(classes, first[i].name, input);
}

GHashTable *lts_native_classes_read(const LtsRun *run) {
  GHashTable *classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  for (guint i = 0; cache && i < run->inputs->len; i++)
    lts_input_visit_native(run->inputs->pdata[i], cache, add_classes, classes);
  return classes;
}
