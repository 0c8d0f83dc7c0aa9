/* Trials: do two copies of a function do the same?
 *
 * Their instructions cannot tell, since each module has inlined and optimized in its own way. But
 * optimizing keeps what a function does. So each copy is interpreted on the same made-up arguments
 * and memory, and what can be seen from outside is noted: its calls into other modules, its result
 * and its stores. A trial ends, and notes no more, at whatever is undefined, unknown to this module
 * or open to the optimizer. Nothing of the user's code is executed.
 */
#pragma once

#include "core/backend/workers/interfaces.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

/* LTS_N_TRIALS of LtsTrial. */
GBytes *lts_run_trials(LLVMValueRef function, LLVMTargetDataRef layout);

static inline guint64 lts_mix(guint64 digest, guint64 value) {
  digest = (digest ^ (digest >> 29) ^ value) * 0x9e3779b97f4a7c15U + 0x632be59bd9b4e019U;
  return digest ^ (digest >> 32);
}

/* __FILE__ goes by the flags, so of a header's path only the end counts. Never 0. */
static inline guint64 lts_digest_text(const char *text) {
  const char *slash = strrchr(text, '/');
  const char *tail = slash && strchr(slash, '.') ? slash + 1 : text;
  return lts_hash_data(tail, strlen(tail)).low | 1;
}

/* An integer, a pointer or a number's bits. Anything else, and whatever is undefined, is unknown.
 */
typedef struct {
  guint64 bits;
  gboolean is_known;
} LtsScalar;

#define LTS_UNKNOWN ((LtsScalar){0})

static inline LtsScalar lts_scalar(guint64 bits, unsigned width) {
  return (LtsScalar){width < 64 ? bits & ((G_GUINT64_CONSTANT(1) << width) - 1) : bits, width > 0};
}

static inline gint64 lts_scalar_extend(LtsScalar value, unsigned width) {
  return (gint64)(value.bits << (64 - width)) >> (64 - width);
}

/* trial-values.c */

/* In bits; 0 for a type whose values are unknown. */
unsigned lts_scalar_get_width(LLVMTypeRef type);
LtsScalar lts_scalar_from_real(double value, LLVMTypeRef type);
/* The result of an instruction that depends on nothing but its first two operands, all known. */
LtsScalar lts_scalar_compute(LLVMValueRef instruction, LtsScalar a, LtsScalar b);
/* The same for the call of an intrinsic with that name. */
LtsScalar lts_scalar_compute_intrinsic(const char *name, unsigned width, LtsScalar a, LtsScalar b);

/* trial-memory.c. Memory that the function did not allocate holds the same in every module. */
typedef struct LtsTrialMemory LtsTrialMemory;

LtsTrialMemory *lts_trial_memory_new(guint trial, LLVMTargetDataRef layout);
void lts_trial_memory_free(LtsTrialMemory *memory);
/* A block on the stack or the heap. Its address means nothing outside this one trial. */
LtsScalar lts_trial_memory_allocate(LtsTrialMemory *memory);
LtsScalar lts_trial_memory_locate(LtsTrialMemory *memory, LLVMValueRef global);
/* Both take up to 8 bytes, and fail for a place that the trial has to keep away from. */
gboolean lts_trial_memory_load(LtsTrialMemory *memory, guint64 address, guint size,
                               LtsScalar *value);
gboolean lts_trial_memory_store(LtsTrialMemory *memory, guint64 address, guint size,
                                LtsScalar value);
/* What stands for a value in any module: a string for its address, say. */
guint64 lts_trial_memory_digest_value(LtsTrialMemory *memory, guint64 value);
void lts_trial_memory_list_stores(LtsTrialMemory *memory, LtsTrial *trial);
