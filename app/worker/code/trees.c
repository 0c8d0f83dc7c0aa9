/* Debug info has every inlined call, with its place and its code, but not when it was inlined. It
 * was at the link if the inliner decided so at that place, in the function itself or in one of
 * those through which it came. That decision also has the callee's symbol, which line tables lack.
 */
#include "app/worker/code/trees.h"

#include "app/worker/llvm/dwarf.h"
#include "core/base/order.h"

#include <string.h>

typedef struct Node {
  LtsInlineNode facts;
  GSList *children;
} Node;

typedef struct {
  LtsRecorder *recorder;
  GHashTable *vector_sites;
  GHashTable *functions; /* From a section and an offset to a symbol's name. */
  GHashTable
      *decisions;    /* From lts_site_key() to a GSList of the LtsInline that were done there. */
  GHashTable *nodes; /* From a parent and a callee to their Node. */
  GPtrArray *roots;
  Node *path[LTS_DEEPEST_INLINE + 1]; /* The first is NULL within a function without a symbol. */
} Reader;

static gpointer make_place(guint64 section, guint64 offset) {
  return GSIZE_TO_POINTER(section << 40 ^ offset);
}

/* Of aliases, the one that the section is named after has the code in the inliner's eyes. */
static void list_functions(Reader *reader, const LtsElf *elf, const Elf64_Shdr *table) {
  Elf64_Shdr names = lts_elf_get_section(elf, table->sh_link), numbers;
  gboolean has_numbers = lts_elf_find_section(elf, ".symtab_shndx", &numbers);
  for (guint64 i = 0; i < table->sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym symbol;
    memcpy(&symbol, elf->data + table->sh_offset + i * sizeof symbol, sizeof symbol);
    guint32 section = symbol.st_shndx;
    if (section == SHN_XINDEX && has_numbers)
      memcpy(&section, elf->data + numbers.sh_offset + i * sizeof section, sizeof section);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || section >= elf->n_sections)
      continue;
    const char *name = lts_elf_get_string(elf, &names, symbol.st_name);
    const char *own =
        lts_elf_get_string(elf, &elf->names, lts_elf_get_section(elf, section).sh_name);
    gpointer place = make_place(section, symbol.st_value);
    if (!g_hash_table_contains(reader->functions, place) || g_str_has_suffix(own, name))
      g_hash_table_insert(reader->functions, place, (gpointer)name);
  }
}

static void list_decisions(Reader *reader) {
  GArray *all = lts_recorder_get_outcome(reader->recorder)->inlines;
  for (guint i = 0; i < all->len; i++) {
    LtsInline *call = &g_array_index(all, LtsInline, i);
    gpointer key = lts_site_key(call->caller_guid, call->line, call->column);
    GSList *others = g_hash_table_lookup(reader->decisions, key);
    if (lts_inline_is_done(call) &&
        (!others || ((const LtsInline *)others->data)->callee_guid != call->callee_guid))
      g_hash_table_insert(reader->decisions, key, g_slist_prepend(others, call));
  }
}

/* A macro can have several calls at one place. A mangled name has the plain one in it, unless that
 * is of an operator or a closure. */
static gboolean may_be(const LtsInline *call, const LtsLlvmScope *scope, const char *symbol) {
  if (g_str_equal(call->callee, symbol))
    return TRUE;
  gsize length = strlen(symbol);
  if (strncmp(call->callee, symbol, length) == 0 && call->callee[length] == '.')
    return TRUE;
  if (scope->linkage_name || call->callee[0] != '_')
    return FALSE;
  g_autofree char *stem =
      g_strndup(symbol + (*symbol == '~'), strcspn(symbol + (*symbol == '~'), "<"));
  return g_str_has_prefix(stem, "operator") || *stem == '{' || strstr(call->callee, stem) ||
         g_str_has_prefix(call->callee, "_ZNS");
}

static const LtsInline *find_decision(const Reader *reader, const LtsLlvmScope *scope,
                                      const char *symbol) {
  for (guint depth = scope->depth; depth-- > 0;) {
    const LtsInlineNode *outer = &reader->path[depth]->facts;
    if (depth > 0 && !outer->at_link)
      continue;
    gpointer key = lts_site_key(outer->guid, scope->line, scope->column);
    for (const GSList *call = g_hash_table_lookup(reader->decisions, key); call; call = call->next)
      if (may_be(call->data, scope, symbol))
        return call->data;
  }
  return NULL;
}

static Node *new_node(LtsInlineNode facts) {
  return g_memdup2(&(Node){facts}, sizeof(Node));
}

static void add_function(Reader *reader, const LtsLlvmScope *scope) {
  const char *name =
      g_hash_table_lookup(reader->functions, make_place(scope->section, scope->offset));
  const LtsOriginal *own = name ? lts_recorder_identify(reader->recorder, name) : NULL;
  reader->path[0] =
      own ? new_node((LtsInlineNode){own->guid, own->name, scope->bytes, .copies = 1}) : NULL;
  if (own)
    g_ptr_array_add(reader->roots, reader->path[0]);
}

static void add_call(Reader *reader, const LtsLlvmScope *scope) {
  const char *written = scope->linkage_name ? scope->linkage_name : scope->name;
  LtsOriginal callee = *lts_recorder_identify(reader->recorder, written ? written : "");
  const LtsInline *decision = find_decision(reader, scope, callee.name);
  if (decision)
    callee = (LtsOriginal){decision->callee_guid, decision->callee};
  Node *parent = reader->path[scope->depth - 1];
  gpointer key = GSIZE_TO_POINTER(callee.guid + GPOINTER_TO_SIZE(parent) + (decision != NULL));
  Node *node = g_hash_table_lookup(reader->nodes, key);
  if (!node) {
    node = new_node((LtsInlineNode){callee.guid, callee.name, .depth = scope->depth,
                                    .at_link = decision != NULL});
    g_hash_table_insert(reader->nodes, key, node);
    parent->children = g_slist_prepend(parent->children, node);
  }
  node->facts.copies++;
  node->facts.bytes += scope->bytes;
  node->facts.in_vector_loop |= g_hash_table_contains(
      reader->vector_sites, lts_site_key(reader->path[0]->facts.guid, scope->line, scope->column));
  reader->path[scope->depth] = node;
}

static void add_scope(const LtsLlvmScope *scope, void *data) {
  Reader *reader = data;
  if (scope->depth == 0)
    add_function(reader, scope);
  else if (reader->path[0])
    add_call(reader, scope);
}

static int largest_first(gconstpointer a, gconstpointer b) {
  return LTS_COMPARE(((const Node *)b)->facts.bytes, ((const Node *)a)->facts.bytes);
}

static void flatten(Node *node, GArray *nodes) {
  g_array_append_val(nodes, node->facts);
  for (GSList *child = g_slist_sort(node->children, largest_first); child; child = child->next)
    flatten(child->data, nodes);
}

void lts_trees_read(const LtsElf *object, LtsRecorder *recorder, GHashTable *vector_sites,
                    LtsCodeFacts *facts) {
  Reader reader = {recorder,
                   vector_sites,
                   g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL),
                   g_hash_table_new(NULL, NULL),
                   g_ptr_array_new()};
  for (guint i = 0; i < object->n_sections; i++) {
    Elf64_Shdr section = lts_elf_get_section(object, i);
    if (section.sh_type == SHT_SYMTAB)
      list_functions(&reader, object, &section);
  }
  list_decisions(&reader);
  lts_llvm_list_scopes(object->data, object->size, LTS_DEEPEST_INLINE, add_scope, &reader);
  for (guint i = 0; i < reader.roots->len; i++)
    if (((Node *)reader.roots->pdata[i])->children)
      flatten(reader.roots->pdata[i], facts->nodes);
  lts_inline_nodes_settle(facts->nodes);
}
