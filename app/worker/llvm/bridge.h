/* What LLVM's C API lacks. Only the worker links this.
 *
 * Functions that can fail return NULL, or a message to release with free().
 */
#pragma once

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
/* Sets one of LLVM's process-wide options. It prints what is wrong with a bad one. */
bool lts_llvm_set_option(const char *option);

/* A piece of text that is not terminated. */
typedef struct {
  const char *data;
  size_t size;
} LtsLlvmText;

/* A remark of an inliner. What it lacks is empty. */
typedef struct {
  LtsLlvmText name;
  LtsLlvmText caller;
  LtsLlvmText callee;
  LtsLlvmText cost;
  LtsLlvmText threshold;
  LtsLlvmText reason;
  LtsLlvmText file;
  unsigned line;
  unsigned column;
} LtsLlvmRemark;

typedef struct {
  void (*remark)(const LtsLlvmRemark *remark, void *user); /* NULL while none is wanted. */
  void *user;
  bool failed; /* An error was printed. */
} LtsLlvmListener;

/* A context set up as lld's are. It prints warnings and errors to standard error. Its remarks are
 * a side effect only: the inliner decides as it does when nobody listens. */
LLVMContextRef lts_llvm_create_context(LtsLlvmListener *listener);

typedef enum {
  LTS_LLVM_RELOCATION_OF_MODULE,
  LTS_LLVM_RELOCATION_STATIC,
  LTS_LLVM_RELOCATION_PIC,
} LtsLlvmRelocation;

/* The fields of lto::Config that lld's options set. No text is NULL. */
typedef struct {
  unsigned level;
  unsigned codegen_level;
  LtsLlvmRelocation relocation;
  const char *passes;
  const char *alias_analyses;
  const char *sample_profile;
  const char *cs_profile;
  bool cs_profile_generate;
  bool pgo_warn_mismatch;
  const char *dwarf_name; /* What the object calls its .dwo. */
  const char *dwarf_path; /* Where that is written. */
  const char *block_sections;
  bool block_address_map;
  bool unique_block_section_names;
  const char *const *pass_plugins;
  bool assembly; /* Generate text, not an object. */
} LtsLlvmConfig;

/* Bitcode in memory, under the path that a plan has for it. */
typedef struct {
  const char *path;
  const void *data;
  size_t size;
} LtsLlvmFile;

char *lts_llvm_load(LLVMContextRef context, const LtsLlvmFile *file, LLVMModuleRef *module);

typedef struct {
  /* Each returns whether to go on. */
  bool (*imported)(LLVMModuleRef module, void *user);
  bool (*optimized)(LLVMModuleRef module, void *user);
  LtsLlvmSink generated;
  void *user;
} LtsLlvmSteps;

/* lto::thinBackend: applies the plan, imports from `sources`, optimizes and generates code. */
char *lts_llvm_run_backend(const LtsLlvmConfig *config, LLVMModuleRef module,
                           const LtsLlvmFile *plan, const LtsLlvmFile *sources, size_t n_sources,
                           const LtsLlvmSteps *steps);
/* Its last step alone. */
char *lts_llvm_generate(const LtsLlvmConfig *config, LLVMModuleRef module, LtsLlvmSink generated,
                        void *user);
/* Imports one definition, as a backend would. */
char *lts_llvm_import(LLVMModuleRef module, const LtsLlvmFile *source, uint64_t guid);

/* Moves a function to the end of its module. */
void lts_llvm_move_last(LLVMValueRef function);

/* Bitcode that also records the order of every use list. */
void lts_llvm_write_exactly(LLVMModuleRef module, LtsLlvmSink sink, void *user);

void lts_llvm_start_trace(unsigned granularity_microseconds);
void lts_llvm_write_trace(LtsLlvmSink sink, void *user);

/* A name that is not mangled comes back as it is. */
void lts_llvm_demangle(const char *name, LtsLlvmSink sink, void *user);
void lts_llvm_list_libcalls(const char *triple, LtsLlvmSink sink, void *user);

#ifdef __cplusplus
}
#endif
