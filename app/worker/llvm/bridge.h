/* What LLVM's C API lacks. Only the worker links this.
 *
 * Functions that can fail return NULL, or a message to release with free().
 */
#pragma once

#include "core/backend/workers/llvm-config.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*LtsLlvmSink)(const char *data, size_t size, void *user);

/* Registers the x86 target and the code generator's options. */
void lts_llvm_initialize(void);
/* Sets LLVM's process-wide options. It prints what is wrong with a bad one. */
bool lts_llvm_set_options(const char *const *options);

/* A piece of text that is not terminated. */
typedef struct {
  const char *data;
  size_t size;
} LtsLlvmText;

typedef struct {
  LtsLlvmText key;
  LtsLlvmText value;
} LtsLlvmArgument;

/* What a pass says of its work. What it lacks is empty. */
typedef struct {
  LtsLlvmText pass;
  LtsLlvmText name;
  LtsLlvmText function;
  LtsLlvmText file;
  unsigned line;
  unsigned column;
  const LtsLlvmArgument *arguments; /* Their values, joined, are LLVM's message. */
  size_t n_arguments;
} LtsLlvmRemark;

typedef struct {
  void (*remark)(const LtsLlvmRemark *remark, void *user); /* NULL while none is wanted. */
  const char *const *passes;                               /* Whose remarks are wanted. */
  void *user;
  unsigned n_warnings;
  bool failed; /* An error was printed. */
} LtsLlvmListener;

/* A context set up as lld's are. It prints warnings and errors to standard error. Its remarks are
 * a side effect only: the inliner decides as it does when nobody listens. */
LLVMContextRef lts_llvm_create_context(LtsLlvmListener *listener);

typedef struct {
  bool assembly;          /* Generate text, not an object. */
  const char *dwarf_name; /* What the object calls its .dwo, or NULL. */
  const char *dwarf_path; /* Where that is written, or NULL. */
} LtsLlvmOutput;

/* Bitcode in memory, under the path that a plan has for it. */
typedef struct {
  const char *path;
  const void *data;
  size_t size;
} LtsLlvmFile;

char *lts_llvm_load(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module);
/* For what lts_llvm_write_exactly() wrote, whose debug info needs no verifying. */
char *lts_llvm_load_again(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module);

typedef struct LtsLlvmStep LtsLlvmStep;

typedef struct {
  /* Each returns whether to go on. */
  bool (*imported)(LLVMModuleRef module, void *user);
  bool (*optimized)(LLVMModuleRef module, void *user);
  LtsLlvmSink generated;
  void *user;
  /* Unless it is NULL, this has to run or restore each step of step.h. */
  void (*take)(LtsLlvmStep *step, void *user);
} LtsLlvmSteps;

/* lto::thinBackend: applies the plan, imports from `sources`, optimizes and generates code. */
char *lts_llvm_run_backend(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                           LLVMModuleRef module, const LtsLlvmFile *plan,
                           const LtsLlvmFile *sources, size_t n_sources, const LtsLlvmSteps *steps);
/* Its steps after importing, for a module that lts_llvm_load_again() has read. */
char *lts_llvm_resume_backend(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                              LLVMModuleRef module, const LtsLlvmFile *plan,
                              const LtsLlvmSteps *steps);
/* lto::backend: optimizes a merged module as full LTO does, and generates code. */
char *lts_llvm_run_merged(const LtsLlvmConfig *config, const LtsLlvmOutput *output,
                          LLVMModuleRef module, const LtsLlvmSteps *steps);
/* The module as an importer sees it: with its bodies unread, and without the lists of its debug
 * info that importing leaves behind. */
char *lts_llvm_load_source(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module);

/* Moves one definition of such a module into a new one, with declarations of all that it names. */
char *lts_llvm_extract(LLVMValueRef definition, LLVMModuleRef *part);

/* A new module with all of it that belongs to no global: flags, named metadata and assembly. */
LLVMModuleRef lts_llvm_extract_rest(LLVMModuleRef source);

/* Bitcode that also records the order of every use list. */
void lts_llvm_write_exactly(LLVMModuleRef module, LtsLlvmSink sink, void *user);

void lts_llvm_start_trace(unsigned granularity_microseconds);
void lts_llvm_write_trace(LtsLlvmSink sink, void *user);

/* A name that is not mangled comes back as it is. */

typedef struct {
  size_t max_bytes;     /* Printing stops soon after it has passed this, in time as in length. */
  bool elide_templates; /* Their arguments are printed as `<…>`. */
} LtsLlvmDemangling;

/* Writes nothing if the name is not C++. Returns false if it had to stop. */
bool lts_llvm_demangle(const char *name, LtsLlvmDemangling how, LtsLlvmSink sink, void *user);
void lts_llvm_list_libcalls(const char *triple, LtsLlvmSink sink, void *user);

#ifdef __cplusplus
}
#endif
