#include "core/analysis/why/fact.h"

G_STATIC_ASSERT(G_STRUCT_OFFSET(LtsWhyFact, name) ==
                G_STRUCT_OFFSET(LtsWhyFact, module) + sizeof(LtsModuleId));

static const struct {
  const char *name;
  LtsTopic topic;
  const char *cause;
} kinds[] = {
#define X(kind, topic, cause) {#kind, LTS_TOPIC_##topic, cause},
    LTS_WHY_KINDS(X)
#undef X
};

LtsTopic lts_why_kind_get_topic(LtsWhyKind kind) {
  return kinds[kind].topic;
}

char *lts_why_kind_dup_name(LtsWhyKind kind) {
  return g_ascii_strdown(kinds[kind].name, -1);
}

const char *lts_why_kind_get_cause(LtsWhyKind kind) {
  return kinds[kind].cause;
}
