#include "app/worker/reuse/key.h"

#include "app/worker/llvm/helpers.h"
#include "app/worker/reuse/known.h"
#include "core/formats/promotion.h"

#include <llvm-c/DebugInfo.h>

/* Past these a key would cost more than the function's own size. */
#define MAX_GLOBALS 4096
#define MAX_USES 8192

const char *const lts_key_part_names[] = {"passes",      "module",  "body",         "orders",
                                          "assumptions", "names",   "declarations", "initializers",
                                          "uses",        "analyses"};

struct LtsKeyMaker {
  LtsHash settings;
  gboolean is_merged;
  LtsKeyPart without;
  GString *whole;
  GString *texts;
  unsigned pipeline; /* The module's digest is made anew for each. */
  LtsHash module;
  gboolean knows_module;
};

LtsKeyMaker *lts_key_maker_new(LtsHash settings, gboolean is_merged, LtsKeyPart without) {
  lts_llvm_set_knows(lts_known_has);
  LtsKeyMaker maker = {settings,           is_merged,          without,
                       g_string_new(NULL), g_string_new(NULL), G_MAXUINT};
  return g_memdup2(&maker, sizeof maker);
}

static void add(LtsKeyMaker *maker, LtsKeyPart part, const void *data, gsize size) {
  if (part == maker->without)
    return;
  guint32 frame = (guint32)size;
  g_string_append_len(maker->whole, (const char *)&frame, sizeof frame);
  g_string_append_len(maker->whole, data, (gssize)size);
}

static void add_number(LtsKeyMaker *maker, LtsKeyPart part, guint64 number) {
  add(maker, part, &number, sizeof number);
}

static gboolean add_encoding(LtsKeyMaker *maker, LtsKeyPart part, LtsLlvmEncoding encoding) {
  add(maker, part, encoding.definitions.data, encoding.definitions.size);
  add(maker, part, encoding.text.data, encoding.text.size);
  return encoding.is_known;
}

static LtsHash take_texts(LtsKeyMaker *maker) {
  LtsHash hash = lts_hash_data(maker->texts->str, maker->texts->len);
  g_string_truncate(maker->texts, 0);
  return hash;
}

/* The flag "CG Profile" lists the module's calls, for the linker alone. */
static gboolean describe_flags(LLVMModuleRef module, GString *text) {
  size_t n_flags = 0;
  LLVMModuleFlagEntry *flags = LLVMCopyModuleFlagsMetadata(module, &n_flags);
  LLVMContextRef context = LLVMGetModuleContext(module);
  gboolean is_known = TRUE;
  for (unsigned i = 0; i < n_flags; i++) {
    size_t size = 0;
    const char *name = LLVMModuleFlagEntriesGetKey(flags, i, &size);
    LLVMMetadataRef pair[] = {LLVMMDStringInContext2(context, name, size),
                              LLVMModuleFlagEntriesGetMetadata(flags, i)};
    if (strncmp(name, "CG Profile", size) != 0)
      is_known &=
          lts_llvm_describe_metadata(LLVMMDNodeInContext2(context, pair, 2), lts_llvm_append, text);
  }
  LLVMDisposeModuleFlagsMetadata(flags);
  return is_known;
}

/* The alias analysis by types asks the module which ones `errno` has. */
static gboolean describe_errno(LLVMModuleRef module, GString *text) {
  static const char name[] = "llvm.errno.tbaa";
  unsigned n_types = LLVMGetNamedMetadataNumOperands(module, name);
  g_autofree LLVMValueRef *types = g_new(LLVMValueRef, n_types);
  LLVMGetNamedMetadataOperands(module, name, types);
  gboolean is_known = TRUE;
  for (unsigned i = 0; i < n_types; i++)
    is_known &= lts_llvm_describe_metadata(LLVMValueAsMetadata(types[i]), lts_llvm_append, text);
  return is_known;
}

static void digest_module(LtsKeyMaker *maker, LLVMModuleRef module) {
  GString *text = maker->texts;
  g_string_printf(text, "%s\n%s\n", LLVMGetTarget(module), LLVMGetDataLayoutStr(module));
  maker->knows_module = describe_flags(module, text) && describe_errno(module, text);
  g_autoptr(GPtrArray) globals = lts_llvm_list_globals(module);
  for (guint i = 0; i < globals->len; i++) {
    const char *name = lts_llvm_get_name(globals->pdata[i]);
    if (lts_llvm_hides_library_function(globals->pdata[i]))
      g_string_append_printf(text, "%s\n", name);
    /* Some passes ask whether any function of the module calls it. */
    if (g_str_has_prefix(name, "llvm.experimental."))
      maker->knows_module &= lts_known_has_intrinsic(name);
  }
  maker->module = take_texts(maker);
}

/* LLVM knows library functions and intrinsics by name, and sorts some terms by the names of
 * globals. The numbers that edits shift are left out, so a step in which one of them decides an
 * order is not kept: see functions.c. */
static void add_name(LtsKeyMaker *maker, const char *name) {
  LtsPromotion promotion;
  gboolean is_promoted = lts_name_find_promotion(name, &promotion);
  gsize stem = is_promoted ? (gsize)promotion.stem_length : strlen(name);
  if (g_str_has_prefix(name, ".str."))
    stem = strlen(".str.");
  add(maker, LTS_KEY_NAMES, name, stem);
  if (is_promoted)
    add(maker, LTS_KEY_NAMES, promotion.rest, strlen(promotion.rest) + 1);
}

static gboolean is_outside(LLVMValueRef user, LLVMValueRef function) {
  return !LLVMIsAInstruction(user) ||
         LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) != function;
}

/* Counts the uses that lead to code or data, up to two. */
static guint count_live_uses(LLVMValueRef value) {
  guint count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && count < 2; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    count += LLVMIsAInstruction(user) || LLVMIsAGlobalValue(user) || count_live_uses(user) > 0;
  }
  return count;
}

/* The unroller spares a loop that calls a static function's only call. With the body's own uses
 * known, it is enough to tell whether that function has one use in all. */
static guint64 digest_calls(LLVMValueRef callee) {
  return LLVMGetLinkage(callee) == LLVMInternalLinkage ? count_live_uses(callee) : 0;
}

/* InstCombine rewrites an address whose base has no other use, and a constant base such as
 * `&table[3]` counts its uses in all functions. So we sum up which of those the others use. */
static gboolean digest_addresses(LLVMValueRef variable, LLVMValueRef function, guint64 *sum) {
  guint n_uses = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef address = LLVMIsAConstantExpr(LLVMGetUser(use));
    LLVMUseRef other = address ? LLVMGetFirstUse(address) : NULL;
    for (; other && !is_outside(LLVMGetUser(other), function); other = LLVMGetNextUse(other))
      n_uses++;
    if (++n_uses > MAX_USES)
      return FALSE;
    guint64 mark[2] = {other ? LLVMGetConstOpcode(address) : 0};
    for (guint i = 1; other && i < (guint)LLVMGetNumOperands(address); i++) {
      LLVMValueRef offset = LLVMIsAConstantInt(LLVMGetOperand(address, i));
      mark[1] = mark[1] * 1000003 + (offset ? LLVMConstIntGetZExtValue(offset) : 0);
    }
    *sum += other ? lts_hash_data(mark, sizeof mark).low : 0;
  }
  return TRUE;
}

static gboolean add_uses(LtsKeyMaker *maker, LtsLlvmStep *step, LLVMValueRef global) {
  LLVMValueRef function = lts_llvm_step_get_function(step);
  guint64 digest = 0;
  if (lts_llvm_step_get_pipeline(step) == 0) {
    /* The code generator asks only whether a static function may be called through a pointer. */
    digest = global == function && lts_llvm_is_local(global) && lts_llvm_is_address_taken(global);
  } else if (LLVMIsAFunction(global)) {
    digest = digest_calls(global);
  } else if (!digest_addresses(global, function, &digest)) {
    return FALSE;
  }
  add_number(maker, LTS_KEY_USES, digest);
  return TRUE;
}

static LLVMValueRef get_contents(LLVMValueRef global) {
  if (LLVMIsAGlobalAlias(global))
    return LLVMAliasGetAliasee(global);
  return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) ? LLVMGetInitializer(global)
                                                                       : NULL;
}

static gboolean add_global(LtsKeyMaker *maker, LtsLlvmStep *step, LLVMValueRef global) {
  const char *name = lts_llvm_get_name(global);
  if (g_str_has_prefix(name, "llvm.") && !lts_known_has_intrinsic(name))
    return FALSE;
  add_name(maker, name);
  LtsLlvmEncoding declaration = lts_llvm_step_encode_global(step, global);
  lts_llvm_append(declaration.text.data, declaration.text.size, maker->texts);
  LLVMValueRef contents = get_contents(global);
  return add_encoding(maker, LTS_KEY_DECLARATIONS, declaration) && add_uses(maker, step, global) &&
         (!contents ||
          add_encoding(maker, LTS_KEY_INITIALIZERS, lts_llvm_step_encode_constant(step, contents)));
}

static void add_analysis(const char *name, size_t size, void *sum) {
  if (!lts_known_is_stateless((LtsLlvmText){name, size}))
    *(guint64 *)sum += lts_hash_data(name, size).low;
}

gboolean lts_key_make(LtsKeyMaker *maker, LtsLlvmStep *step, LtsKey *key) {
  unsigned pipeline = lts_llvm_step_get_pipeline(step);
  if (pipeline != maker->pipeline)
    digest_module(maker, LLVMGetGlobalParent(lts_llvm_step_get_function(step)));
  maker->pipeline = pipeline;
  g_string_truncate(maker->whole, 0);
  g_string_truncate(maker->texts, 0);
  add(maker, LTS_KEY_PASSES, &maker->settings, sizeof maker->settings);
  add_number(maker, LTS_KEY_PASSES, pipeline);
  add_number(maker, LTS_KEY_PASSES, pipeline > 0 && maker->is_merged);
  add(maker, LTS_KEY_MODULE, &maker->module, sizeof maker->module);
  guint64 analyses = 0;
  lts_llvm_step_list_analyses(step, add_analysis, &analyses);
  add_number(maker, LTS_KEY_ANALYSES, analyses);

  gboolean is_known = maker->knows_module;
  for (LtsLlvmPiece piece = 0; is_known && piece < LTS_LLVM_N_PIECES; piece++) {
    LtsLlvmEncoding encoding = lts_llvm_step_encode(step, piece);
    if (piece <= LTS_LLVM_ORDERS)
      lts_llvm_append(encoding.text.data, encoding.text.size, maker->texts);
    is_known = add_encoding(maker, LTS_KEY_BODY + piece, encoding);
  }
  key->body = take_texts(maker);
  for (gsize i = 0; is_known && i < lts_llvm_step_count_globals(step); i++)
    is_known = i < MAX_GLOBALS && add_global(maker, step, lts_llvm_step_get_global(step, i));
  key->declarations = take_texts(maker);
  key->n_globals = lts_llvm_step_count_globals(step);
  if (!is_known || !add_encoding(maker, LTS_KEY_ANALYSES, lts_llvm_step_encode_surroundings(step)))
    return FALSE;
  key->whole = lts_hash_data(maker->whole->str, maker->whole->len);
  return TRUE;
}

gboolean lts_key_holds_still(LtsKeyMaker *maker, LtsLlvmStep *step, const LtsKey *key) {
  gboolean is_known = TRUE;
  for (gsize i = 0; i < key->n_globals; i++) {
    LtsLlvmEncoding now = lts_llvm_step_encode_global(step, lts_llvm_step_get_global(step, i));
    lts_llvm_append(now.text.data, now.text.size, maker->texts);
    is_known &= now.is_known && now.definitions.size == 0;
  }
  return lts_hash_equal(take_texts(maker), key->declarations) && is_known;
}
