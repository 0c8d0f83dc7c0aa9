#include "core/backend/workers/requests.h"

#include "core/backend/workers/facts.h"
#include "core/base/i18n.h"
#include "core/summary/resolutions.h"

#define BLOB_SCHEMA LTS_SCHEMA(LtsBlob, LTS_MEMBER(LtsBlob, bytes))
#define NAMES_SCHEMA LTS_SCHEMA(LtsNameList, LTS_MEMBER(LtsNameList, names))

const LtsSchema lts_llvm_config_schema = LTS_SCHEMA(
    LtsLlvmConfig, LTS_MEMBER(LtsLlvmConfig, options), LTS_MEMBER(LtsLlvmConfig, level),
    LTS_MEMBER(LtsLlvmConfig, codegen_level), LTS_MEMBER(LtsLlvmConfig, relocation),
    LTS_MEMBER(LtsLlvmConfig, passes), LTS_MEMBER(LtsLlvmConfig, alias_analyses),
    LTS_MEMBER(LtsLlvmConfig, sample_profile), LTS_MEMBER(LtsLlvmConfig, cs_profile),
    LTS_MEMBER(LtsLlvmConfig, cs_profile_generate), LTS_MEMBER(LtsLlvmConfig, pgo_warn_mismatch),
    LTS_MEMBER(LtsLlvmConfig, block_sections), LTS_MEMBER(LtsLlvmConfig, block_address_map),
    LTS_MEMBER(LtsLlvmConfig, unique_block_section_names), LTS_MEMBER(LtsLlvmConfig, pass_plugins));

static const LtsSchema module_schema =
    LTS_SCHEMA(LtsJobModule, LTS_MEMBER(LtsJobModule, path), LTS_MEMBER(LtsJobModule, file),
               LTS_MEMBER(LtsJobModule, offset), LTS_MEMBER(LtsJobModule, size),
               LTS_MEMBER(LtsJobModule, digits), LTS_MEMBER(LtsJobModule, source_file),
               LTS_MEMBER(LtsJobModule, plan));

const LtsSchema lts_job_file_schema =
    LTS_SCHEMA(LtsJobFile, LTS_MEMBER(LtsJobFile, path), LTS_MEMBER(LtsJobFile, content),
               LTS_MEMBER(LtsJobFile, copy));

const LtsSchema lts_ordering_schema =
    LTS_SCHEMA(LtsOrdering, LTS_MEMBER(LtsOrdering, digits), LTS_MEMBER(LtsOrdering, by_digits));

static const LtsSchema knobs_schema =
    LTS_SCHEMA(LtsSettings, LTS_MEMBER(LtsSettings, is_set), LTS_MEMBER(LtsSettings, values));

const LtsRequestKind lts_request_compile = {
    "compile",
    LTS_SCHEMA(LtsCompileRequest,
               LTS_MEMBER_STRUCT(LtsCompileRequest, config, &lts_llvm_config_schema),
               LTS_MEMBER_ARRAY(LtsCompileRequest, modules, LtsJobModule, &module_schema),
               LTS_MEMBER_ARRAY(LtsCompileRequest, files, LtsJobFile, &lts_job_file_schema),
               LTS_MEMBER(LtsCompileRequest, directory),
               LTS_MEMBER_ARRAY(LtsCompileRequest, overrides, LtsJobOverride, NULL),
               LTS_MEMBER_ARRAY(LtsCompileRequest, merged, guint64, NULL),
               LTS_MEMBER(LtsCompileRequest, dwarf_name), LTS_MEMBER(LtsCompileRequest, reuse),
               LTS_MEMBER(LtsCompileRequest, stop), LTS_MEMBER(LtsCompileRequest, listed_guid),
               LTS_MEMBER(LtsCompileRequest, listing), LTS_MEMBER(LtsCompileRequest, want_product),
               LTS_MEMBER(LtsCompileRequest, want_trace), LTS_MEMBER(LtsCompileRequest, adds_lines),
               LTS_MEMBER_ARRAY(LtsCompileRequest, rulings, LtsCallRuling, NULL),
               LTS_MEMBER(LtsCompileRequest, wants_sites), LTS_MEMBER(LtsCompileRequest, calls),
               LTS_MEMBER_STRUCT(LtsCompileRequest, knobs, &knobs_schema)),
    LTS_SCHEMA(LtsCompileAnswer, LTS_MEMBER(LtsCompileAnswer, product),
               LTS_MEMBER(LtsCompileAnswer, outcome), LTS_MEMBER(LtsCompileAnswer, standing),
               LTS_MEMBER(LtsCompileAnswer, dwarf), LTS_MEMBER(LtsCompileAnswer, trace),
               LTS_MEMBER_ARRAY(LtsCompileAnswer, reads, LtsJobFile, &lts_job_file_schema),
               LTS_MEMBER_ARRAY(LtsCompileAnswer, orderings, LtsOrdering, &lts_ordering_schema),
               LTS_MEMBER(LtsCompileAnswer, n_warnings), LTS_MEMBER(LtsCompileAnswer, steps),
               LTS_MEMBER(LtsCompileAnswer, counts))};

const LtsRequestKind lts_request_fingerprint = {
    "fingerprint",
    LTS_SCHEMA(LtsFingerprintRequest, LTS_MEMBER(LtsFingerprintRequest, file),
               LTS_MEMBER(LtsFingerprintRequest, bitcode),
               LTS_MEMBER_ARRAY(LtsFingerprintRequest, guids, guint64, NULL)),
    LTS_SCHEMA(LtsFingerprintAnswer,
               LTS_MEMBER_ARRAY(LtsFingerprintAnswer, fingerprints, LtsFingerprint, NULL),
               LTS_MEMBER(LtsFingerprintAnswer, common), LTS_MEMBER(LtsFingerprintAnswer, checksum),
               LTS_MEMBER(LtsFingerprintAnswer, usage))};

static const LtsSchema function_schema = LTS_SCHEMA(
    LtsFunctionFacts, LTS_MEMBER(LtsFunctionFacts, name), LTS_MEMBER(LtsFunctionFacts, signature),
    LTS_MEMBER(LtsFunctionFacts, attributes), LTS_MEMBER(LtsFunctionFacts, culprit),
    LTS_MEMBER(LtsFunctionFacts, flags), LTS_MEMBER(LtsFunctionFacts, obstacle));

static const LtsSchema site_schema =
    LTS_SCHEMA(LtsSiteFacts, LTS_MEMBER(LtsSiteFacts, caller), LTS_MEMBER(LtsSiteFacts, callee),
               LTS_MEMBER(LtsSiteFacts, within), LTS_MEMBER(LtsSiteFacts, file),
               LTS_MEMBER(LtsSiteFacts, line), LTS_MEMBER(LtsSiteFacts, column),
               LTS_MEMBER(LtsSiteFacts, loop_depth), LTS_MEMBER(LtsSiteFacts, kind),
               LTS_MEMBER_STRUCT(LtsSiteFacts, dispatch, &lts_dispatch_schema));

const LtsRequestKind lts_request_facts = {
    "facts", BLOB_SCHEMA,
    LTS_SCHEMA(LtsFacts, LTS_MEMBER_ARRAY(LtsFacts, functions, LtsFunctionFacts, &function_schema),
               LTS_MEMBER_ARRAY(LtsFacts, sites, LtsSiteFacts, &site_schema),
               LTS_MEMBER(LtsFacts, profile_count), LTS_MEMBER(LtsFacts, profile_functions))};

const LtsRequestKind lts_request_costs = {
    "costs",
    LTS_SCHEMA(LtsCostsRequest, LTS_MEMBER(LtsCostsRequest, bitcode),
               LTS_MEMBER(LtsCostsRequest, caller_names), LTS_MEMBER(LtsCostsRequest, callee_names),
               LTS_MEMBER(LtsCostsRequest, line), LTS_MEMBER(LtsCostsRequest, column),
               LTS_MEMBER(LtsCostsRequest, ordinal), LTS_MEMBER(LtsCostsRequest, level),
               LTS_MEMBER(LtsCostsRequest, options)),
    LTS_SCHEMA(LtsCostsAnswer, LTS_MEMBER(LtsCostsAnswer, callee),
               LTS_MEMBER(LtsCostsAnswer, position))};

const LtsRequestKind lts_request_remarks = {
    "remarks", LTS_SCHEMA(LtsRemarksRequest, LTS_MEMBER(LtsRemarksRequest, path)),
    LTS_SCHEMA(LtsRemarksAnswer, LTS_MEMBER(LtsRemarksAnswer, outcome),
               LTS_MEMBER_ARRAY(LtsRemarksAnswer, devirtualized, LtsRemarkedCall, NULL))};

const LtsRequestKind lts_request_demangle = {"demangle", NAMES_SCHEMA, NAMES_SCHEMA};

const LtsRequestKind lts_request_layout = {"layout",
                                           LTS_SCHEMA(LtsLayoutRequest,
                                                      LTS_MEMBER(LtsLayoutRequest, dot),
                                                      LTS_MEMBER(LtsLayoutRequest, format)),
                                           BLOB_SCHEMA};

const char *lts_step_get_name(LtsStep step) {
  static const char *const names[] = {"import", "optimize", "codegen"};
  return names[step];
}

gboolean lts_fail_wrong_hit(GError **error, const char *name) {
  return lts_fail(error, LTS_ERROR_TOOL,
                  _("%s: reuse would have given something else than LLVM makes. This is a fault in "
                    "ltoscope; “ltoscope build --repeat 1” builds without reuse"),
                  name);
}
