/* Loops. A depth-first walk finds the edges that lead back to a block that is still open: a loop's
 * header. The loop is the header and whatever reaches such an edge without passing it. */
#include "app/worker/inspect/facts.h"

typedef struct {
  LLVMBasicBlockRef block;
  unsigned next_successor;
} Visit;

typedef struct {
  GHashTable *predecessors; /* From each block that is reached to a GPtrArray. */
  GHashTable *latches;      /* From each header to a GPtrArray of the blocks that lead back. */
} Walk;

static void add_to_list(GHashTable *lists, gpointer key, gpointer item) {
  if (!g_hash_table_contains(lists, key))
    g_hash_table_insert(lists, key, g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(lists, key), item);
}

static void walk_blocks(Walk *walk, LLVMBasicBlockRef entry) {
  g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Visit));
  g_array_append_val(path, ((Visit){entry}));
  while (path->len > 0) {
    Visit *visit = &g_array_index(path, Visit, path->len - 1);
    LLVMBasicBlockRef block = visit->block;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!end || visit->next_successor == LLVMGetNumSuccessors(end)) {
      g_hash_table_remove(open, block);
      g_array_set_size(path, path->len - 1);
      continue;
    }
    LLVMBasicBlockRef successor = LLVMGetSuccessor(end, visit->next_successor++);
    gboolean is_new = !g_hash_table_contains(walk->predecessors, successor);
    add_to_list(walk->predecessors, successor, block);
    if (g_hash_table_contains(open, successor)) {
      add_to_list(walk->latches, successor, block);
    } else if (is_new) {
      g_hash_table_add(open, successor);
      g_array_append_val(path, ((Visit){successor}));
    }
  }
}

static void count_loop(const Walk *walk, gpointer header, GPtrArray *pending, GHashTable *depths) {
  g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
  g_hash_table_add(members, header);
  while (pending->len > 0) {
    gpointer block = g_ptr_array_steal_index(pending, pending->len - 1);
    GPtrArray *predecessors = g_hash_table_lookup(walk->predecessors, block);
    /* Only a loop with a second entry leads back to the function's. Its extent is unclear. */
    if (!predecessors)
      return;
    if (g_hash_table_add(members, block))
      g_ptr_array_extend(pending, predecessors, NULL, NULL);
  }
  GHashTableIter all;
  g_hash_table_iter_init(&all, members);
  for (gpointer block; g_hash_table_iter_next(&all, &block, NULL);)
    g_hash_table_insert(depths, block,
                        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(depths, block)) + 1));
}

GHashTable *lts_find_loop_depths(LLVMValueRef function) {
  const GDestroyNotify free_list = (GDestroyNotify)g_ptr_array_unref;
  g_autoptr(GHashTable) predecessors = g_hash_table_new_full(NULL, NULL, NULL, free_list);
  g_autoptr(GHashTable) latches = g_hash_table_new_full(NULL, NULL, NULL, free_list);
  Walk walk = {predecessors, latches};
  walk_blocks(&walk, LLVMGetEntryBasicBlock(function));
  GHashTable *depths = g_hash_table_new(NULL, NULL);
  GHashTableIter all;
  g_hash_table_iter_init(&all, latches);
  for (gpointer header, list; g_hash_table_iter_next(&all, &header, &list);)
    count_loop(&walk, header, list, depths);
  return depths;
}
