/* What the worker does to IR through LLVM's C API. */
#pragma once

#include "app/worker/backend/recorder.h"

gboolean lts_passes_verify(LLVMModuleRef module, GError **error);

/* Runs a pipeline, such as "lto<O2>", for the module's target. */
gboolean lts_passes_run(LLVMModuleRef module, const LtsLlvmConfig *config, const char *pipeline,
                        GError **error);

/* Makes the function alwaysinline, or else noinline. */
void lts_passes_set_inlining(LLVMValueRef function, gboolean force);

/* Gives functions the attribute that their what-if stands for. `overrides` is LtsJobOverride. */
void lts_passes_apply_overrides(LLVMModuleRef module, const GArray *overrides,
                                LtsRecorder *recorder);

/* Marks the statics of a module that is about to be merged with `.llvm.IDENTITY`, so that merging
 * need not rename any, and each can still be told from its namesakes. */
void lts_passes_mark_statics(LLVMModuleRef module, guint64 digits, LtsRecorder *recorder);

/* Drops what the compiler inferred from the bodies of functions that are now weak. The linker puts
 * another body in the place of one that --wrap names, and merging would show its attributes to
 * callers that knew only a declaration. */
void lts_passes_distrust_weak(LLVMModuleRef module);

/* Makes statics of the definitions with these GUIDs. */
void lts_passes_internalize(LLVMModuleRef module, const GArray *guids);
