#include "core/engine/dropped.h"

#include "core/backend/workers/inspection.h"
#include "core/backend/workers/interfaces.h"
#include "core/backend/workers/workers.h"
#include "core/base/i18n.h"
#include "core/base/shell.h"
#include "core/capture/command/native-symbols.h"
#include "core/formats/archive.h"
#include "core/formats/guid.h"

#include <string.h>

typedef struct {
  const LtsThinLink *link;
  GHashTable *wanted; /* The names that lld has printed, until they are explained. */
  LtsDroppedList *list;
  GCancellable *cancellable;
} Search;

static GHashTable *list_undefined(const char *message) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GRegex) line = g_regex_new(
      "error: (?:undefined (?:hidden |protected |internal )?symbol|undefined reference|"
      "relocation refers to a symbol in a discarded section|"
      /* A bitcode member that lld takes too late has no code, so its symbols are at 0. */
      "relocation \\w+ cannot refer to absolute symbol): (.+)$",
      G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(line, message, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL))
    g_hash_table_add(names, g_match_info_fetch(match, 1));
  return names;
}

static void clear_dropped(gpointer data) {
  LtsDropped *dropped = data;
  g_free(dropped->name);
  g_free(dropped->readable);
  g_free(dropped->definer);
}

/* `candidates` has LtsDropped, with borrowed texts. Keeps those that lld has named. */
static void keep_wanted(Search *search, const GArray *candidates) {
  g_autofree const char **names = g_new0(const char *, candidates->len + 1);
  for (guint i = 0; i < candidates->len; i++)
    names[i] = g_array_index(candidates, LtsDropped, i).name;
  g_auto(GStrv) readable = lts_demangle_all(names, search->cancellable, NULL);
  for (guint i = 0; i < candidates->len; i++) {
    const char *printed =
        readable && g_hash_table_contains(search->wanted, readable[i]) ? readable[i] : names[i];
    if (!g_hash_table_remove(search->wanted, printed))
      continue;
    LtsDropped found = g_array_index(candidates, LtsDropped, i);
    found = (LtsDropped){found.kind,        g_strdup(found.name),
                         g_strdup(printed), g_strdup(found.definer),
                         found.symbol,      LTS_NONE,
                         LTS_NONE};
    g_array_append_val(search->list->items, found);
  }
}

/* FALSE if the thin link leaves the definition in the program, under its name. */
static gboolean judge(const LtsThinLink *link, LtsDefId id, LtsDroppedKind *kind) {
  const LtsDef *def = &link->index->defs[id];
  const LtsDefFate *fate = &link->defs[id];
  if (fate->scope == LTS_SCOPE_DEAD)
    *kind = LTS_DROPPED_DEAD;
  else if (lts_def_fate_is_internalized(fate))
    *kind = LTS_DROPPED_INTERNALIZED;
  else if (fate->scope == LTS_SCOPE_PROMOTED)
    *kind = LTS_DROPPED_RENAMED;
  else if (fate->scope == LTS_SCOPE_STATIC)
    *kind = LTS_DROPPED_STATIC;
  else if (def->kind == LTS_KIND_VARIABLE &&
           (fate->flags & (LTS_DEF_READ_ONLY | LTS_DEF_WRITE_ONLY)))
    *kind = LTS_DROPPED_PRIVATE_COPY;
  else if (fate->linkage == LTS_LINKAGE_LINKONCE_ODR || fate->linkage == LTS_LINKAGE_LINKONCE)
    *kind = LTS_DROPPED_UNNEEDED;
  else
    return FALSE;
  return TRUE;
}

/* A name that the summaries show to be used is missed by C, not by assembly. So a static of that
 * name is no candidate: without LTO, it would not have served either. */
static gboolean could_have_served(const LtsIndex *index, const LtsDef *def) {
  if (!lts_linkage_is_local(def->linkage))
    return def->linkage != LTS_LINKAGE_AVAILABLE_EXTERNALLY &&
           lts_symbol_is_bitcode(index, def->symbol);
  guint64 global = lts_guid_compute(index->symbols[def->symbol].name, NULL);
  return lts_index_find_symbol(index, global) == LTS_NONE;
}

static void search_modules(Search *search, gboolean statics) {
  const LtsIndex *index = search->link->index;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(LtsDropped));
  for (LtsDefId id = 0; id < index->n_defs; id++) {
    const LtsDef *def = &index->defs[id];
    LtsDropped found = {.name = (char *)index->symbols[def->symbol].name,
                        .definer = index->modules[def->module].module->name,
                        .symbol = def->symbol};
    if (lts_linkage_is_local(def->linkage) == statics && could_have_served(index, def) &&
        lts_symbol_get_home(index, def->symbol) == id && judge(search->link, id, &found.kind))
      g_array_append_val(candidates, found);
  }
  keep_wanted(search, candidates);
}

static void add_member(const Search *search, const char *name, const guint8 *data, gsize size,
                       GStringChunk *texts, GArray *candidates) {
  g_autoptr(GBytes) block = lts_bitcode_read_summary(data, size, NULL);
  LtsSummary summary;
  if (!block || !lts_summary_view(block, &summary, NULL))
    return;
  const LtsIndex *index = search->link->index;
  for (const LtsValue *value = summary.values; value < summary.values + summary.n_values; value++) {
    LtsSymbolId symbol = lts_index_find_symbol(index, value->guid);
    LtsDropped found = {LTS_DROPPED_IN_ARCHIVE, .symbol = symbol};
    if ((value->flags & (LTS_VALUE_DEFINED | LTS_VALUE_LOCAL)) != LTS_VALUE_DEFINED ||
        (symbol != LTS_NONE && index->symbols[symbol].first_copy != LTS_NONE))
      continue;
    found.name = g_string_chunk_insert(texts, summary.text + value->name);
    found.definer = g_string_chunk_insert_const(texts, name);
    g_array_append_val(candidates, found);
  }
}

/* The members of a thin archive, and objects after --start-lib, are inputs of their own. */
static void search_archives(Search *search, GPtrArray *inputs, LtsCache *cache) {
  g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(LtsDropped));
  for (guint i = 0; i < inputs->len; i++) {
    const LtsInput *input = inputs->pdata[i];
    g_autoptr(GBytes) file = input->kind == LTS_INPUT_ARCHIVE || input->kind == LTS_INPUT_BITCODE
                                 ? lts_cache_load_file(cache, input->content)
                                 : NULL;
    const guint8 *data = file ? g_bytes_get_data(file, NULL) : NULL;
    if (file && input->kind == LTS_INPUT_BITCODE)
      add_member(search, input->path, data, g_bytes_get_size(file), texts, candidates);
    g_autoptr(GArray) members = file && input->kind == LTS_INPUT_ARCHIVE
                                    ? lts_archive_read_members(file, input->path, NULL)
                                    : NULL;
    for (guint at = 0; members && at < members->len; at++) {
      const LtsMember *member = &g_array_index(members, LtsMember, at);
      g_autofree char *name = g_strdup_printf("%s(%s)", input->path, member->name);
      add_member(search, name, data + member->offset, member->size, texts, candidates);
    }
  }
  keep_wanted(search, candidates);
}

static gboolean is_name_letter(char letter) {
  return g_ascii_isalnum(letter) || letter == '_';
}

static gboolean names(const char *assembly, const char *name) {
  for (const char *at = assembly; (at = strstr(at, name)); at++)
    if ((at == assembly || !is_name_letter(at[-1])) && !is_name_letter(at[strlen(name)]))
      return TRUE;
  return FALSE;
}

static void find_assembly(const LtsIndex *index, const GPtrArray *interfaces, LtsDropped *dropped) {
  gboolean is_static =
      dropped->symbol != LTS_NONE && (index->symbols[dropped->symbol].flags & LTS_SYMBOL_LOCAL);
  for (LtsModuleId module = 0; module < index->n_modules; module++) {
    const GArray *pieces = ((const LtsInterface *)interfaces->pdata[module])->assembly;
    if (is_static && module != lts_symbol_get_module(index, dropped->symbol))
      continue;
    for (guint i = 0; i < pieces->len; i++) {
      const LtsInlineAssembly *piece = &g_array_index(pieces, LtsInlineAssembly, i);
      if (names(piece->text, dropped->name)) {
        dropped->assembly = module;
        dropped->user = lts_index_find_named(index, module, piece->function);
        return;
      }
    }
  }
}

/* A static serves only the assembly of its own module. */
static void forget_unused_statics(LtsDroppedList *list, const LtsIndex *index) {
  for (guint i = list->items->len; i-- > 0;) {
    const LtsDropped *dropped = &g_array_index(list->items, LtsDropped, i);
    if (dropped->symbol != LTS_NONE && (index->symbols[dropped->symbol].flags & LTS_SYMBOL_LOCAL) &&
        dropped->assembly == LTS_NONE) {
      g_array_remove_index(list->items, i);
      list->n_missing++;
    }
  }
}

/* Where the code allows an absolute address, lld does not even fail for such a member. */
static GHashTable *list_null(LtsHash program) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(LtsCache) cache = lts_cache_open(NULL);
  g_autoptr(GBytes) file = cache ? lts_cache_load_file(cache, program) : NULL;
  LtsElf elf;
  if (!file || !lts_elf_open(&elf, g_bytes_get_data(file, NULL), g_bytes_get_size(file)))
    return names;
  g_autoptr(GArray) symbols = lts_elf_list_symbols(&elf, FALSE);
  for (guint i = 0; i < symbols->len; i++) {
    const LtsNativeSymbol *symbol = &g_array_index(symbols, LtsNativeSymbol, i);
    const Elf64_Sym *entry = &symbol->entry;
    if (entry->st_shndx == SHN_ABS && entry->st_value == 0 &&
        (ELF64_ST_BIND(entry->st_info) != STB_LOCAL ||
         ELF64_ST_VISIBILITY(entry->st_other) != STV_DEFAULT))
      g_hash_table_add(names, g_strdup(symbol->name));
  }
  return names;
}

LtsDroppedList *lts_dropped_find(const LtsThinLink *link, GPtrArray *inputs, const LtsRunInfo *info,
                                 gboolean may_read, GCancellable *cancellable) {
  LtsDroppedList *list = g_new0(LtsDroppedList, 1);
  list->items = g_array_new(FALSE, FALSE, sizeof(LtsDropped));
  list->are_null = info->status != LTS_RUN_FAILED;
  g_array_set_clear_func(list->items, clear_dropped);
  if (list->are_null && !may_read)
    return list;
  g_autoptr(GHashTable) wanted =
      list->are_null ? list_null(info->program) : list_undefined(info->message);
  if (g_hash_table_size(wanted) == 0)
    return list;
  Search search = {link, wanted, list, cancellable};
  g_autoptr(LtsCache) cache = may_read ? lts_cache_open(NULL) : NULL;
  if (!list->are_null)
    search_modules(&search, FALSE);
  if (cache && g_hash_table_size(wanted) > 0)
    search_archives(&search, inputs, cache);
  if (!list->are_null && g_hash_table_size(wanted) > 0)
    search_modules(&search, TRUE);
  list->n_missing = g_hash_table_size(wanted);
  g_autoptr(GPtrArray) interfaces =
      cache && list->items->len > 0
          ? lts_modules_inspect(&lts_request_interface, link->index, NULL, cancellable, NULL)
          : NULL;
  list->was_read = interfaces != NULL;
  for (guint i = 0; interfaces && i < list->items->len; i++)
    find_assembly(link->index, interfaces, &g_array_index(list->items, LtsDropped, i));
  forget_unused_statics(list, link->index);
  return list;
}

void lts_dropped_list_free(LtsDroppedList *list) {
  g_array_unref(list->items);
  g_free(list);
}

static const char *get_cause_format(LtsDroppedKind kind) {
  static const char *const formats[] = {
      [LTS_DROPPED_DEAD] = N_("%s defines %s, but LTO dropped it as dead."),
      [LTS_DROPPED_INTERNALIZED] =
          N_("%s defines %s, but LTO internalized it, as no other module seemed to need it."),
      [LTS_DROPPED_PRIVATE_COPY] = N_("%s defines %s, but LTO internalized it, as it seemed to be "
                                      "only read, or only written."),
      [LTS_DROPPED_RENAMED] =
          N_("%s defines the static %s, but LTO renamed it for use in other modules."),
      [LTS_DROPPED_STATIC] = N_("%s defines the static %s, but LTO removed it, or moved the "
                                "assembly to another module."),
      [LTS_DROPPED_UNNEEDED] =
          N_("%s defines %s, but LTO dropped it, as no other module seemed to need it."),
      [LTS_DROPPED_IN_ARCHIVE] = N_("%s defines %s, but was left out: nothing asked for it before "
                                    "LTO ran, and bitcode cannot join the link afterwards."),
  };
  return _(formats[kind]);
}

char *lts_dropped_dup_advice(const LtsDroppedList *list, const LtsDropped *dropped,
                             const LtsIndex *index) {
  GString *text = g_string_new(NULL);
  if (list->are_null) {
    g_string_append_printf(text, _("The link succeeds, but the program has %s at address 0."),
                           dropped->readable);
    g_string_append_c(text, ' ');
  }
  g_string_append_printf(text, get_cause_format(dropped->kind), dropped->definer,
                         dropped->readable);
  g_string_append_c(text, ' ');
  if (dropped->assembly != LTS_NONE)
    g_string_append_printf(text, _("Inline assembly in %s names it, which LTO does not see."),
                           index->modules[dropped->assembly].module->name);
  else if (list->was_read)
    g_string_append(text, _("The need for it arose only after LTO had decided, as when the code "
                            "generator adds a call."));
  g_string_append_c(text, ' ');
  g_autofree char *flag = g_strconcat("-Wl,-u,", dropped->name, NULL);
  g_autofree char *quoted = lts_shell_join((const char *[]){flag, NULL});
  if (dropped->kind == LTS_DROPPED_IN_ARCHIVE)
    g_string_append_printf(text, _("Link with %s."), quoted);
  else if (index->symbols[dropped->symbol].flags & LTS_SYMBOL_LOCAL)
    g_string_append(text, _("Give its definition __attribute__((used))."));
  else
    g_string_append_printf(text, _("Give its definition __attribute__((used)), or link with %s."),
                           quoted);
  return g_string_free(text, FALSE);
}
