#include "core/backend/workers/code-facts.h"

#include "core/base/codec.h"

static const LtsSchema function_schema = LTS_SCHEMA(
    LtsFunctionCode, LTS_MEMBER(LtsFunctionCode, guid), LTS_MEMBER(LtsFunctionCode, name),
    LTS_MEMBER(LtsFunctionCode, culprit), LTS_MEMBER(LtsFunctionCode, stack),
    LTS_MEMBER(LtsFunctionCode, own_locals), LTS_MEMBER(LtsFunctionCode, inlined_locals),
    LTS_MEMBER(LtsFunctionCode, n_vectorized), LTS_MEMBER(LtsFunctionCode, n_scalar));

static const LtsSchema loop_schema =
    LTS_SCHEMA(LtsLoop, LTS_MEMBER(LtsLoop, guid), LTS_MEMBER(LtsLoop, function),
               LTS_MEMBER(LtsLoop, file), LTS_MEMBER(LtsLoop, reason), LTS_MEMBER(LtsLoop, callee),
               LTS_MEMBER(LtsLoop, line), LTS_MEMBER(LtsLoop, column), LTS_MEMBER(LtsLoop, width));

static const LtsSchema node_schema =
    LTS_SCHEMA(LtsInlineNode, LTS_MEMBER(LtsInlineNode, guid), LTS_MEMBER(LtsInlineNode, name),
               LTS_MEMBER(LtsInlineNode, bytes), LTS_MEMBER(LtsInlineNode, own_bytes),
               LTS_MEMBER(LtsInlineNode, depth), LTS_MEMBER(LtsInlineNode, copies),
               LTS_MEMBER(LtsInlineNode, at_link), LTS_MEMBER(LtsInlineNode, in_vector_loop));

static const LtsSchema schema = LTS_SCHEMA(
    LtsCodeFacts, LTS_MEMBER_ARRAY(LtsCodeFacts, functions, LtsFunctionCode, &function_schema),
    LTS_MEMBER_ARRAY(LtsCodeFacts, loops, LtsLoop, &loop_schema),
    LTS_MEMBER_ARRAY(LtsCodeFacts, nodes, LtsInlineNode, &node_schema),
    LTS_MEMBER(LtsCodeFacts, method));

LtsCodeFacts *lts_code_facts_new(void) {
  LtsCodeFacts facts = {g_array_new(FALSE, FALSE, sizeof(LtsFunctionCode)),
                        g_array_new(FALSE, FALSE, sizeof(LtsLoop)),
                        g_array_new(FALSE, FALSE, sizeof(LtsInlineNode)), LTS_TREES_MISSING,
                        g_string_chunk_new(4096)};
  return g_memdup2(&facts, sizeof facts);
}

void lts_code_facts_free(LtsCodeFacts *facts) {
  if (!facts || !facts->text) {
    lts_decoded_free(facts);
    return;
  }
  g_array_unref(facts->functions);
  g_array_unref(facts->loops);
  g_array_unref(facts->nodes);
  g_string_chunk_free(facts->text);
  g_free(facts);
}

GBytes *lts_code_facts_pack(const LtsCodeFacts *facts) {
  return lts_encode(&schema, facts);
}

LtsCodeFacts *lts_code_facts_unpack(GBytes *packed) {
  return lts_decode(&schema, packed);
}

/* Children are cut down to what their parent has left, so a tree adds up whatever it was given. */
void lts_inline_nodes_settle(GArray *nodes) {
  LtsInlineNode *path[LTS_DEEPEST_INLINE + 1] = {NULL};
  for (guint i = 0; i < nodes->len; i++) {
    LtsInlineNode *node = &g_array_index(nodes, LtsInlineNode, i);
    LtsInlineNode *parent = node->depth > 0 ? path[node->depth - 1] : NULL;
    if (parent) {
      node->bytes = MIN(node->bytes, parent->own_bytes);
      parent->own_bytes -= node->bytes;
    }
    node->own_bytes = node->bytes;
    path[node->depth] = node;
  }
}
