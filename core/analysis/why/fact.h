/* The facts that an answer of `why` is made of. kinds.h lists their kinds. */
#pragma once

#include "core/settings/settings.h"
#include "core/summary/index.h"

typedef enum {
#define TOPIC(topic) LTS_TOPIC_##topic,
#define FACT(kind) LTS_WHY_##kind,
#define CAUSE(kind, cause) FACT(kind)
#include "core/analysis/why/kinds.h"
#undef TOPIC
#undef FACT
#undef CAUSE
  LTS_N_WHY_KINDS
} LtsWhyKind;

/* What a fact is about: a heading among the kinds. */
typedef LtsWhyKind LtsTopic;

/* Who gave a function or a call an attribute. Its remedy has to go there. */
typedef enum {
  LTS_ORIGIN_UNKNOWN,
  LTS_ORIGIN_SOURCE,
  LTS_ORIGIN_LIBRARY,  /* The source of the language's standard library. */
  LTS_ORIGIN_COMPILER, /* Unasked. */
  LTS_ORIGIN_FLAG,
  LTS_ORIGIN_FLAG_OR_SOURCE, /* Both give the same bitcode. */
  LTS_ORIGIN_LINKER,
  LTS_ORIGIN_WHAT_IF,
} LtsOrigin;

typedef enum {
  LTS_LANGUAGE_UNKNOWN,
  LTS_LANGUAGE_C, /* Or C++. */
  LTS_LANGUAGE_RUST,
} LtsLanguage;

LtsLanguage lts_module_get_language(const LtsIndex *index, LtsModuleId module);

/* The most symbols that are kept of a path. A longer one keeps half as many at each end. */
#define LTS_WHY_PATH_MOST 16

typedef struct {
  guint length; /* Of the whole. */
  LtsSymbolId symbols[LTS_WHY_PATH_MOST];
  guint factors[LTS_N_KNOBS]; /* Of an import's: how often each knob multiplies the threshold. */
} LtsWhyPath;

/* Which members count depends on the kind: those that its sentence names. It has no padding and its
 * texts are interned, so equal facts have equal bytes. */
typedef struct {
  LtsWhyKind kind;
  LtsOrigin origin;
  LtsLanguage language;
  LtsKnob knob;
  LtsSymbolId symbol;
  LtsModuleId module;
  const char *name;      /* In place of `symbol`: a linker's name that the index may lack. */
  const char *attribute; /* LLVM's name for it, or that of a what-if. */
  const char *value;     /* Words that are not ours: a linkage, a feature, a tool's message. */
  const char *old_value;
  const char *file;
  const char *boundary; /* Of a gain: the word for what stood in its way, or NULL. */
  const char *class_name;
  const LtsWhyPath *path;
  const GArray *symbols; /* LtsSymbolId */
  gint64 line;
  gint64 count;
  gint64 size; /* In instructions. */
  gint64 bytes;
  gint64 cost;
  gint64 threshold;
  gint64 bonus;
  gint64 before;
  gint64 after;
} LtsWhyFact;

/* A row of kinds.h. */
typedef struct {
  const char *name;
  const char *cause;
  gboolean is_topic;
} LtsWhyKindInfo;

extern const LtsWhyKindInfo lts_why_kinds[LTS_N_WHY_KINDS];
LtsTopic lts_why_kind_get_topic(LtsWhyKind kind);
