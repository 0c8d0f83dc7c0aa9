/* A step: one function, about to go through one function pipeline or through the code generator.
 *
 * The bridge can write down what a step starts from and what it makes, and can put the latter back.
 * What is written, and when it is put back, is decided in app/worker/reuse/.
 *
 * Everything that is not part of the body (a type, a constant, a node of metadata) is *defined*
 * once in a step, and is then named by its number. So are lines, by when they first occur: no pass
 * reads more of a line than whether it is 0 or equal to another. A result thus fits any function
 * that gives the same encoding, in whatever module and at whatever place in its source.
 */
#pragma once

#include "app/worker/llvm/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both texts last until the step's next encoding. */
typedef struct {
  bool is_known; /* Else it met something that it cannot write down, and so will all later ones. */
  LtsLlvmText definitions;
  LtsLlvmText text;
} LtsLlvmEncoding;

/* What has a meaning only by its name. */
typedef enum {
  LTS_LLVM_ATTRIBUTE,
  LTS_LLVM_METADATA_KIND,
  LTS_LLVM_BUNDLE,
} LtsLlvmNamed;

typedef bool (*LtsLlvmKnows)(LtsLlvmNamed what, LtsLlvmText name, LtsLlvmText value);

/* Call this before any encoding. */
void lts_llvm_set_knows(LtsLlvmKnows function);

LLVMValueRef lts_llvm_step_get_function(const LtsLlvmStep *step);
/* Which of the module's function pipelines it is, from 1; 0 for the code generator. */
unsigned lts_llvm_step_get_pipeline(const LtsLlvmStep *step);

typedef enum {
  LTS_LLVM_BODY,   /* Instructions, debug records, and the function's attributes and metadata. */
  LTS_LLVM_ORDERS, /* Of uses, of the blocks' numbers and of the debug info's atoms. */
  LTS_LLVM_ASSUMPTIONS, /* The cache of llvm.assume, which no pass ever makes anew. */
  LTS_LLVM_N_PIECES,
} LtsLlvmPiece;

/* The pieces are to be asked for in their order. */
LtsLlvmEncoding lts_llvm_step_encode(LtsLlvmStep *step, LtsLlvmPiece piece);

/* The globals that the encodings have named so far. The first is the function itself. */
size_t lts_llvm_step_count_globals(const LtsLlvmStep *step);
LLVMValueRef lts_llvm_step_get_global(const LtsLlvmStep *step, size_t position);

/* All that a declaration would say of it, but its name. */
LtsLlvmEncoding lts_llvm_step_encode_global(LtsLlvmStep *step, LLVMValueRef global);
LtsLlvmEncoding lts_llvm_step_encode_constant(LtsLlvmStep *step, LLVMValueRef constant);
/* What GlobalsAA says of those globals; for the code generator, the target's changing options and
 * whether the module has debug info. */
LtsLlvmEncoding lts_llvm_step_encode_surroundings(LtsLlvmStep *step);
/* The name of each analysis of the function whose result is cached. */
void lts_llvm_step_list_analyses(const LtsLlvmStep *step, LtsLlvmSink sink, void *user);

bool lts_llvm_step_is_in_walk(const LtsLlvmStep *step);
/* Whether a call of the function has become direct while the inliner's walk watches it. */
bool lts_llvm_step_is_devirtualized(const LtsLlvmStep *step);

/* Of what an object can show of the function's IR: its attributes and metadata, and which globals
 * it calls or takes the address of. The number means something only in this process. */
uint64_t lts_llvm_step_digest_traces(const LtsLlvmStep *step);
/* Whether a global that the function no longer names has a use in a dead constant, as after a
 * memcmp() with it was expanded. That use alone lists the global in .llvm_addrsig. */
bool lts_llvm_step_leaves_dead_use(const LtsLlvmStep *step);

/* Has LLVM take the step. Returns whether it reports a change. Later encodings are of results: they
 * may define only what can be made again. */
bool lts_llvm_step_run(LtsLlvmStep *step);
/* After the code generator's step: the machine function, as the assembly printer will read it. */
LtsLlvmEncoding lts_llvm_step_encode_code(LtsLlvmStep *step);

typedef struct {
  LtsLlvmText definitions;     /* Of all its encodings, joined. */
  LtsLlvmText body;            /* With its orders; empty to leave the function as it is. */
  LtsLlvmText assumptions;     /* Empty for the code generator, */
  LtsLlvmText code;            /* and this for a pipeline. */
  const LLVMValueRef *globals; /* What it names beyond the input's globals. */
  bool changed;
} LtsLlvmResult;

/* Makes the stack frame of a result's code. False if that cannot be; the step is then to be run. */
bool lts_llvm_step_prepare(LtsLlvmStep *step, LtsLlvmResult *result);
/* Then this takes the step, by putting the result back. */
void lts_llvm_step_restore(LtsLlvmStep *step, const LtsLlvmResult *result);

/* A remark's file and line as numbers of the step, and back. */
typedef struct {
  uint32_t file;
  uint32_t line;
} LtsLlvmPlace;

bool lts_llvm_step_number_place(const LtsLlvmStep *step, const LtsLlvmRemark *remark,
                                LtsLlvmPlace *place);
void lts_llvm_step_set_place(const LtsLlvmStep *step, LtsLlvmPlace place, LtsLlvmRemark *remark);

/* Outside any step, so that each stands alone. They return false for what is not known. */
bool lts_llvm_describe_function(LLVMValueRef function, LtsLlvmSink sink, void *user);
bool lts_llvm_describe_metadata(LLVMMetadataRef node, LtsLlvmSink sink, void *user);
LLVMValueRef lts_llvm_declare(LLVMModuleRef module, const char *name, LtsLlvmText description);

bool lts_llvm_is_address_taken(LLVMValueRef function);

/* Whether it has the name of a library function, so that LLVM cannot emit a call of that. */
bool lts_llvm_hides_library_function(LLVMValueRef global);

/* The counter from which the module numbers a name that is taken. Bitcode does not keep it. */
uint32_t *lts_llvm_get_name_counter(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
