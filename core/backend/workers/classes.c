#include "core/backend/workers/classes.h"

static const LtsSchema tag_schema =
    LTS_SCHEMA(LtsClassTag, LTS_MEMBER(LtsClassTag, id), LTS_MEMBER(LtsClassTag, name),
               LTS_MEMBER(LtsClassTag, offset), LTS_MEMBER(LtsClassTag, evidence));

const LtsSchema lts_dispatch_schema =
    LTS_SCHEMA(LtsDispatch, LTS_MEMBER(LtsDispatch, signature), LTS_MEMBER(LtsDispatch, guess),
               LTS_MEMBER(LtsDispatch, likeliest), LTS_MEMBER(LtsDispatch, n_likeliest),
               LTS_MEMBER(LtsDispatch, n_profiled), LTS_MEMBER(LtsDispatch, offset),
               LTS_MEMBER_ARRAY(LtsDispatch, classes, LtsClassTag, &tag_schema),
               LTS_MEMBER_ARRAY(LtsDispatch, arguments, guint64, NULL),
               LTS_MEMBER(LtsDispatch, parameter), LTS_MEMBER(LtsDispatch, has_vtables_flag));

static const LtsSchema prototype_schema =
    LTS_SCHEMA(LtsPrototype, LTS_MEMBER(LtsPrototype, name), LTS_MEMBER(LtsPrototype, signature),
               LTS_MEMBER(LtsPrototype, offset), LTS_MEMBER(LtsPrototype, slot_offset));

static const LtsSchema vtable_schema = LTS_SCHEMA(
    LtsVtableFacts, LTS_MEMBER(LtsVtableFacts, name), LTS_MEMBER(LtsVtableFacts, class_name),
    LTS_MEMBER_ARRAY(LtsVtableFacts, entries, LtsPrototype, &prototype_schema),
    LTS_MEMBER_ARRAY(LtsVtableFacts, classes, LtsClassTag, &tag_schema),
    LTS_MEMBER(LtsVtableFacts, is_public), LTS_MEMBER(LtsVtableFacts, has_vtables_flag));

const LtsRequestKind lts_request_classes = {
    "classes", LTS_SCHEMA(LtsBlob, LTS_MEMBER(LtsBlob, bytes)),
    LTS_SCHEMA(LtsClassFacts,
               LTS_MEMBER_ARRAY(LtsClassFacts, vtables, LtsVtableFacts, &vtable_schema),
               LTS_MEMBER_ARRAY(LtsClassFacts, functions, LtsPrototype, &prototype_schema))};
