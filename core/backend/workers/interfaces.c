#include "core/backend/workers/interfaces.h"

static const LtsSchema use_schema = LTS_SCHEMA(
    LtsUse, LTS_MEMBER(LtsUse, name), LTS_MEMBER(LtsUse, kind), LTS_MEMBER(LtsUse, flags),
    LTS_MEMBER(LtsUse, type), LTS_MEMBER(LtsUse, size), LTS_MEMBER(LtsUse, caller),
    LTS_MEMBER(LtsUse, file), LTS_MEMBER(LtsUse, line), LTS_MEMBER(LtsUse, shape),
    LTS_MEMBER(LtsUse, constants), LTS_MEMBER(LtsUse, style), LTS_MEMBER(LtsUse, trials));
static const LtsSchema assembly_schema =
    LTS_SCHEMA(LtsInlineAssembly, LTS_MEMBER(LtsInlineAssembly, function),
               LTS_MEMBER(LtsInlineAssembly, text));

const LtsRequestKind lts_request_interface = {
    "interface", LTS_SCHEMA(LtsBlob, LTS_MEMBER(LtsBlob, bytes)),
    LTS_SCHEMA(LtsInterface, LTS_MEMBER_ARRAY(LtsInterface, uses, LtsUse, &use_schema),
               LTS_MEMBER_ARRAY(LtsInterface, assembly, LtsInlineAssembly, &assembly_schema))};
