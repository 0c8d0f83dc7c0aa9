/* A step's result is kept only if all that it did lies in that result: a new body, declarations
 * that it added, and remarks. We look at all else that a step can change, and keep nothing if it
 * did.
 *
 * A result can name a function that its input does not, such as the `puts` that stands for a
 * `printf`. No key could have covered that, so the result says how it found the function, and
 * serves only where it is found so again.
 */
#include "app/worker/reuse/functions.h"

#include "app/worker/llvm/helpers.h"
#include "app/worker/reuse/key.h"
#include "app/worker/reuse/remarks.h"

struct LtsFunctionReuse {
  LtsKept *kept;
  LtsLlvmListener *listener;
  LtsStepCounts *counts;
  LtsKeyMaker *keys;
};

typedef struct {
  const char *name;
  GBytes *description;
  gboolean is_added;
} Declaration;

typedef struct {
  GBytes *definitions; /* These five are as in LtsLlvmResult. */
  GBytes *body;
  GBytes *assumptions;
  GBytes *code;
  gboolean changed;
  const char *const *globals;
  GArray *remarks;      /* LtsKeptRemark */
  GArray *declarations; /* Those that it added come in their order. */
} Result;

static const LtsSchema declaration_schema =
    LTS_SCHEMA(Declaration, LTS_MEMBER(Declaration, name), LTS_MEMBER(Declaration, description),
               LTS_MEMBER(Declaration, is_added));

static const LtsSchema result_schema =
    LTS_SCHEMA(Result, LTS_MEMBER(Result, definitions), LTS_MEMBER(Result, body),
               LTS_MEMBER(Result, assumptions), LTS_MEMBER(Result, code),
               LTS_MEMBER(Result, changed), LTS_MEMBER(Result, globals),
               LTS_MEMBER_ARRAY(Result, remarks, LtsKeptRemark, &lts_kept_remark_schema),
               LTS_MEMBER_ARRAY(Result, declarations, Declaration, &declaration_schema));

/* What a step could change outside its function and the globals that it names. */
typedef struct {
  guint64 n_side_effects;
  guint64 name_counter;
  LLVMValueRef last_variable;
  LLVMValueRef last_alias;
  LLVMNamedMDNodeRef last_metadata;
} Outside;

LtsFunctionReuse *lts_function_reuse_new(LtsKept *kept, gboolean is_merged,
                                         LtsLlvmListener *listener, LtsStepCounts *counts) {
  LtsKeyPart without = 0;
  while (without < LTS_N_KEY_PARTS &&
         g_strcmp0(lts_key_part_names[without], g_getenv("LTOSCOPE_KEY_WITHOUT")) != 0)
    without++;
  LtsFunctionReuse reuse = {
      kept, listener, counts,
      lts_key_maker_new(lts_kept_get_rules(kept)->settings, is_merged, without)};
  return g_memdup2(&reuse, sizeof reuse);
}

static LLVMModuleRef get_module(const LtsLlvmStep *step) {
  return LLVMGetGlobalParent(lts_llvm_step_get_function(step));
}

static Outside look_outside(const LtsFunctionReuse *reuse, LLVMModuleRef module) {
  return (Outside){lts_kept_count_side_effects(reuse->kept), *lts_llvm_get_name_counter(module),
                   LLVMGetLastGlobal(module), LLVMGetLastGlobalAlias(module),
                   LLVMGetLastNamedMetadata(module)};
}

/* NULL if it has something that is not known. */
static GBytes *describe(LLVMValueRef function) {
  g_autoptr(GString) text = g_string_new(NULL);
  return lts_llvm_describe_function(function, lts_llvm_append, text)
             ? g_string_free_to_bytes(g_steal_pointer(&text))
             : NULL;
}

static LtsLlvmText to_text(GBytes *bytes) {
  return (LtsLlvmText){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

/* An intrinsic is the same whoever declared it, and leaves no trace in the object. */
static gboolean fits(const Result *result, LLVMModuleRef module) {
  for (guint i = 0; i < result->declarations->len; i++) {
    const Declaration *wanted = &g_array_index(result->declarations, Declaration, i);
    LLVMValueRef found = LLVMGetNamedFunction(module, wanted->name);
    g_autoptr(GBytes) description = found ? describe(found) : NULL;
    if ((found && !(description && g_bytes_equal(description, wanted->description))) ||
        (!g_str_has_prefix(wanted->name, "llvm.") && wanted->is_added != !found))
      return FALSE;
  }
  return TRUE;
}

static gboolean restore(const LtsFunctionReuse *reuse, LtsLlvmStep *step, const Result *result) {
  LtsLlvmResult parts = {to_text(result->definitions), to_text(result->body),
                         to_text(result->assumptions), to_text(result->code),
                         .changed = result->changed};
  if (!lts_llvm_step_prepare(step, &parts))
    return FALSE;
  LLVMModuleRef module = get_module(step);
  for (guint i = 0; i < result->declarations->len; i++) {
    const Declaration *wanted = &g_array_index(result->declarations, Declaration, i);
    if (!LLVMGetNamedFunction(module, wanted->name))
      lts_llvm_declare(module, wanted->name, to_text(wanted->description));
  }
  g_autoptr(GPtrArray) globals = g_ptr_array_new();
  for (const char *const *name = result->globals; *name; name++)
    g_ptr_array_add(globals, LLVMGetNamedFunction(module, *name));
  parts.globals = (const LLVMValueRef *)globals->pdata;
  lts_llvm_step_restore(step, &parts);
  lts_remarks_replay(result->remarks, step, reuse->listener);
  return TRUE;
}

static void clear_declaration(gpointer declaration) {
  g_bytes_unref(((Declaration *)declaration)->description);
}

static void clear_result(Result *result) {
  g_bytes_unref(result->definitions);
  g_bytes_unref(result->body);
  g_bytes_unref(result->assumptions);
  g_bytes_unref(result->code);
  g_free((gpointer)result->globals);
  g_clear_pointer(&result->remarks, g_array_unref);
  g_clear_pointer(&result->declarations, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, clear_result)

static gboolean add_declaration(Result *result, LLVMValueRef function, gboolean is_added) {
  Declaration declaration = {lts_llvm_get_name(function), NULL, is_added};
  for (guint i = 0; i < result->declarations->len; i++)
    if (g_array_index(result->declarations, Declaration, i).name == declaration.name)
      return TRUE;
  if (!LLVMIsAFunction(function) || !(declaration.description = describe(function)))
    return FALSE;
  g_array_append_val(result->declarations, declaration);
  return !is_added ||
         (LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
          LLVMGetVisibility(function) == LLVMDefaultVisibility);
}

static gboolean note_declarations(Result *result, LtsLlvmStep *step, const LtsKey *key,
                                  LLVMValueRef last_function) {
  result->declarations = g_array_new(FALSE, FALSE, sizeof(Declaration));
  g_array_set_clear_func(result->declarations, clear_declaration);
  gsize n_more = lts_llvm_step_count_globals(step) - key->n_globals;
  const char **names = g_new0(const char *, n_more + 1);
  result->globals = names;
  for (LLVMValueRef next = last_function; (next = LLVMGetNextFunction(next));)
    if (!add_declaration(result, next, TRUE))
      return FALSE;
  for (gsize i = 0; i < n_more; i++) {
    LLVMValueRef global = lts_llvm_step_get_global(step, key->n_globals + i);
    names[i] = lts_llvm_get_name(global);
    if (!add_declaration(result, global, FALSE))
      return FALSE;
  }
  return TRUE;
}

static gboolean append(LtsLlvmEncoding encoding, GString *definitions, GString *text) {
  lts_llvm_append(encoding.definitions.data, encoding.definitions.size, definitions);
  lts_llvm_append(encoding.text.data, encoding.text.size, text);
  return encoding.is_known;
}

static gboolean note_function(Result *result, LtsLlvmStep *step, const LtsKey *key,
                              gboolean with_body) {
  GString *definitions = g_string_new(NULL);
  GString *body = g_string_new(NULL);
  GString *assumptions = g_string_new(NULL);
  GString *code = g_string_new(NULL);
  gboolean is_known = TRUE;
  for (LtsLlvmPiece piece = 0; with_body && piece <= LTS_LLVM_ORDERS; piece++)
    is_known &= append(lts_llvm_step_encode(step, piece), definitions, body);
  if (definitions->len == 0 && lts_hash_equal(lts_hash_data(body->str, body->len), key->body))
    g_string_truncate(body, 0);
  if (lts_llvm_step_get_pipeline(step) == 0)
    is_known &= append(lts_llvm_step_encode_code(step), definitions, code);
  else
    is_known &= append(lts_llvm_step_encode(step, LTS_LLVM_ASSUMPTIONS), definitions, assumptions);
  result->definitions = g_string_free_to_bytes(definitions);
  result->body = g_string_free_to_bytes(body);
  result->assumptions = g_string_free_to_bytes(assumptions);
  result->code = g_string_free_to_bytes(code);
  return is_known;
}

/* Has LLVM take the step. FALSE if `result` does not tell all that it did. */
static gboolean run(LtsFunctionReuse *reuse, LtsLlvmStep *step, const LtsKey *key, Result *result) {
  LLVMModuleRef module = get_module(step);
  gboolean generates = lts_llvm_step_get_pipeline(step) == 0;
  Outside before = look_outside(reuse, module);
  LLVMValueRef last_function = LLVMGetLastFunction(module);
  guint64 traces = generates ? lts_llvm_step_digest_traces(step) : 0;
  LtsRemarkWatch *watch = lts_remark_watch_new(step, reuse->listener);
  result->changed = lts_llvm_step_run(step);
  result->remarks = lts_remark_watch_finish(watch);
  Outside after = look_outside(reuse, module);
  /* The code generator changes the IR too, of which the object shows only some traces. */
  gboolean with_body = !generates || lts_llvm_step_digest_traces(step) != traces;
  return result->remarks && memcmp(&before, &after, sizeof after) == 0 &&
         !(generates && with_body && lts_llvm_step_leaves_dead_use(step)) &&
         !lts_llvm_step_is_devirtualized(step) && lts_key_holds_still(reuse->keys, step, key) &&
         note_function(result, step, key, with_body) &&
         note_declarations(result, step, key, last_function);
}

/* Which intrinsics a step has to declare depends on the module, and on nothing that it decides. */
static gboolean are_alike(Result kept, Result made) {
  kept.declarations = made.declarations = NULL;
  g_autoptr(GBytes) one = lts_encode(&result_schema, &kept);
  g_autoptr(GBytes) other = lts_encode(&result_schema, &made);
  return g_bytes_equal(one, other);
}

void lts_function_reuse_take(LtsFunctionReuse *reuse, LtsLlvmStep *step) {
  gboolean generates = lts_llvm_step_get_pipeline(step) == 0;
  /* Full LTO at levels 0 and 1 leaves such copies in the module. They get no code. */
  if (generates &&
      LLVMGetLinkage(lts_llvm_step_get_function(step)) == LLVMAvailableExternallyLinkage) {
    lts_llvm_step_run(step);
    return;
  }
  LtsStepCount *count = generates ? &reuse->counts->generated : &reuse->counts->optimized;
  count->all++;
  /* The inliner's walk holds on to a call that has become direct, and goes round again for it. */
  LtsKey key;
  if (lts_llvm_step_is_devirtualized(step) || !lts_key_make(reuse->keys, step, &key)) {
    lts_llvm_step_run(step);
    return;
  }
  gboolean is_earlier = FALSE;
  Result *kept = lts_kept_load(reuse->kept, key.whole, &result_schema, &is_earlier);
  gboolean is_hit = kept && fits(kept, get_module(step));
  if (is_hit && !lts_kept_get_rules(reuse->kept)->checks && !restore(reuse, step, kept))
    is_hit = FALSE;
  count->reused += (guint32)(is_hit && is_earlier);
  g_auto(Result) made = {0};
  if (!is_hit) {
    /* A body that is put back tells the walk of its calls only by a reported change. */
    if (run(reuse, step, &key, &made) &&
        (made.changed || g_bytes_get_size(made.body) == 0 || !lts_llvm_step_is_in_walk(step)))
      lts_kept_add(reuse->kept, key.whole, &result_schema, &made);
  } else if (lts_kept_get_rules(reuse->kept)->checks &&
             !(run(reuse, step, &key, &made) && are_alike(*kept, made))) {
    lts_kept_report_wrong(reuse->kept, lts_llvm_get_name(lts_llvm_step_get_function(step)));
  }
  lts_decoded_free(kept);
}
