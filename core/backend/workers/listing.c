#include "core/backend/workers/listing.h"

static const LtsSchema file_schema =
    LTS_SCHEMA(LtsListedFile, LTS_MEMBER(LtsListedFile, folder), LTS_MEMBER(LtsListedFile, name),
               LTS_MEMBER(LtsListedFile, checksum), LTS_MEMBER(LtsListedFile, text));

static const LtsSchema place_schema = LTS_SCHEMA(
    LtsListedPlace, LTS_MEMBER(LtsListedPlace, function), LTS_MEMBER(LtsListedPlace, first_line),
    LTS_MEMBER(LtsListedPlace, file), LTS_MEMBER(LtsListedPlace, line),
    LTS_MEMBER(LtsListedPlace, column), LTS_MEMBER(LtsListedPlace, outer));

static const LtsSchema line_schema =
    LTS_SCHEMA(LtsListedLine, LTS_MEMBER(LtsListedLine, text), LTS_MEMBER(LtsListedLine, place),
               LTS_MEMBER(LtsListedLine, is_counted), LTS_MEMBER(LtsListedLine, count),
               LTS_MEMBER(LtsListedLine, callee_guid));

const LtsSchema lts_listing_schema =
    LTS_SCHEMA(LtsListing, LTS_MEMBER_ARRAY(LtsListing, files, LtsListedFile, &file_schema),
               LTS_MEMBER_ARRAY(LtsListing, places, LtsListedPlace, &place_schema),
               LTS_MEMBER(LtsListing, start), LTS_MEMBER(LtsListing, module_has_lines),
               LTS_MEMBER_ARRAY(LtsListing, ir, LtsListedLine, &line_schema),
               LTS_MEMBER_ARRAY(LtsListing, assembly, LtsListedLine, &line_schema),
               LTS_MEMBER(LtsListing, outcome),
               LTS_MEMBER_ARRAY(LtsListing, neighbours, LtsListedExtent, NULL));

const LtsRequestKind lts_request_list = {
    "list",
    LTS_SCHEMA(LtsListRequest, LTS_MEMBER(LtsListRequest, bitcode),
               LTS_MEMBER(LtsListRequest, source_file), LTS_MEMBER(LtsListRequest, name)),
    LTS_SCHEMA(LtsBlob, LTS_MEMBER(LtsBlob, bytes))};
