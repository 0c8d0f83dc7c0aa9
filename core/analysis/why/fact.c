#include "core/analysis/why/fact.h"

#include "core/base/i18n.h"

G_STATIC_ASSERT(G_STRUCT_OFFSET(LtsWhyFact, name) ==
                G_STRUCT_OFFSET(LtsWhyFact, module) + sizeof(LtsModuleId));

const LtsWhyKindInfo lts_why_kinds[] = {
#define KIND(kind, topic, ...) {#kind, LTS_TOPIC_##topic, __VA_ARGS__},
#include "core/analysis/why/kinds.h"
#undef KIND
};
