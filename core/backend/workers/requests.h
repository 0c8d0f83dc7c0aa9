/* All that a worker can be asked, and what it answers: a struct for each.
 *
 * A new kind of request gets its structs here, their schemas in requests.c, and a function in
 * app/worker/requests.h that main.c there lists.
 */
#pragma once

#include "core/backend/workers/llvm-config.h"
#include "core/backend/workers/thresholds.h"
#include "core/base/codec.h"
#include "core/base/usage.h"
#include "core/capture/snapshot/snapshot.h"

typedef struct {
  const char *name;
  LtsSchema request;
  LtsSchema answer;
} LtsRequestKind;

/* "compile": one backend. */
extern const LtsRequestKind lts_request_compile;

typedef enum {
  LTS_STEP_IMPORT,
  LTS_STEP_OPTIMIZE,
  LTS_STEP_CODEGEN,
  LTS_N_STEPS,
} LtsStep;

/* The word that the `phases` view uses. It is not translated. */
const char *lts_step_get_name(LtsStep step);

typedef enum {
  LTS_POINT_IMPORTED,
  LTS_POINT_OPTIMIZED,
  LTS_POINT_ASSEMBLY,
  LTS_POINT_OBJECT,
} LtsPoint;

typedef struct {
  const char *path; /* In the plans. */
  const char *file; /* That has its bitcode, in the stretch below. */
  guint64 offset;
  guint64 size;
  guint64 digits; /* The N of its statics' `.llvm.N`. */
  const char *source_file;
  GBytes *plan; /* NULL if it is only imported from. */
} LtsJobModule;

/* A file that LLVM may open by itself: a profile, a plugin, what assembly includes. */
typedef struct {
  const char *path; /* As LLVM names it. */
  LtsHash content;  /* Zero if there is no such file. */
  const char *copy; /* In a request: what to open in its place. */
} LtsJobFile;

typedef enum {
  LTS_JOB_NOINLINE,
  LTS_JOB_ALWAYS_INLINE,
  LTS_JOB_OPTNONE,
} LtsJobAttribute;

/* A what-if about one function. */
typedef struct {
  guint64 guid;
  guint64 attribute; /* LtsJobAttribute */
} LtsJobOverride;

/* An inlining what-if about single calls, as LtsInline describes them. A zero in a member matches
 * anything. Only what LLVM would refuse for its cost can be forced, and a call of an
 * always_inline function never gets to the advisor. */
typedef struct {
  guint64 caller_guid;
  guint64 callee_guid;
  guint32 ordinal;
  guint32 line;
  guint32 column;
  gboolean inlines;
} LtsCallRuling;

/* How a backend reuses what others have made of its functions: see app/worker/reuse/. */
typedef struct {
  LtsHash settings;      /* Zero to reuse and keep nothing. */
  guint64 build;         /* The same for all backends of one build, and for no others. */
  gboolean checks;       /* Reuse nothing, but fail if that would have given something else. */
  gboolean keeps_import; /* Keep the module as it is after importing. */
} LtsReuseRules;

/* Returns FALSE. */
gboolean lts_fail_wrong_hit(GError **error, const char *name);

typedef struct {
  LtsLlvmConfig config;
  GArray *modules;        /* LtsJobModule: those with plans first, in link order. */
  GArray *files;          /* LtsJobFile */
  const char *directory;  /* Where to find other files. NULL on a host: see LTS_EXIT_LACKS_FILE. */
  GArray *overrides;      /* LtsJobOverride */
  GArray *merged;         /* If not NULL: merge the modules, and internalize these GUIDs. */
  const char *dwarf_name; /* What the object calls its .dwo; NULL without -gsplit-dwarf. */
  LtsReuseRules reuse;
  LtsPoint stop;
  const char *listing; /* A definition's name. The product is then as listing.h says. */
  guint64 listed_guid; /* Which of its namesakes; 0 for any. */
  gboolean want_product;
  gboolean want_trace;
  gboolean adds_lines;  /* Give each function a line table, so that its trees can be read. */
  GArray *rulings;      /* LtsCallRuling. The first that matches counts. */
  gboolean wants_sites; /* Record each decision's site, and follow these rules of call-rules.h: */
  const char *const *calls;
  LtsSettings knobs; /* Only which knobs are set, and their values. */
} LtsCompileRequest;

/* The exit status of a backend without a `directory` that opens a file which its request lacks. */
#define LTS_EXIT_LACKS_FILE 66

/* LLVM has ordered a name by one of the numbers in it. */
typedef struct {
  const char *digits; /* As much of its `.llvm.N` as was compared, which may be nothing. */
  gboolean by_digits; /* Else by an earlier number, such as the 5 of `.str.5`. */
} LtsOrdering;

typedef struct {
  guint32 all;
  guint32 reused; /* From earlier builds. */
} LtsStepCount;

/* They are zero if the backend was to reuse nothing. */
typedef struct {
  LtsStepCount optimized; /* Runs of a function pipeline. */
  LtsStepCount generated; /* Functions. */
} LtsStepCounts;

typedef struct {
  GBytes *product;      /* The object; at an earlier point, assembly or bitcode. */
  GBytes *outcome;      /* See outcome.h. */
  LtsStanding standing; /* The outcome's. */
  GBytes *dwarf;
  GBytes *trace;
  GArray *reads;     /* LtsJobFile */
  GArray *orderings; /* LtsOrdering */
  guint32 n_warnings;
  LtsUsage steps[LTS_N_STEPS];
  LtsStepCounts counts;
} LtsCompileAnswer;

extern const LtsSchema lts_llvm_config_schema, lts_job_file_schema, lts_ordering_schema;

/* "fingerprint": see core/backend/reuse/fingerprints.h. */
extern const LtsRequestKind lts_request_fingerprint;

typedef struct {
  const char *file;
  LtsBitcode bitcode;
  GArray *guids;
} LtsFingerprintRequest;

typedef struct {
  guint64 guid;
  LtsHash exact;
  LtsHash unnumbered;    /* With each literal named after what it holds. */
  guint64 names_statics; /* So its importers have the module's digits. */
} LtsFingerprint;

/* The MD5 that debug info has of a module's source file, in hexadecimal; zeros if it has none. */
typedef struct {
  char digits[32];
} LtsChecksum;

typedef struct {
  GArray *fingerprints; /* LtsFingerprint. NULL if the bitcode is no longer in the cache. */
  LtsHash common;       /* What comes along with any import: flags, named metadata, assembly. */
  LtsChecksum checksum;
  LtsUsage usage;
} LtsFingerprintAnswer;

typedef struct {
  GBytes *bytes;
} LtsBlob;

/* "facts": from an LtsBlob of bitcode to the LtsFacts of facts.h. */
extern const LtsRequestKind lts_request_facts;

/* "costs": has LLVM print, to the reply's messages, the cost of each call in one function. */
extern const LtsRequestKind lts_request_costs;

typedef struct {
  GBytes *bitcode;                 /* After importing. */
  const char *const *caller_names; /* What each may be called, the likeliest first. */
  const char *const *callee_names;
  guint32 line;
  guint32 column;
  guint32 ordinal; /* Among the calls at that place. */
  guint32 level;
  const char *const *options;
} LtsCostsRequest;

typedef struct {
  const char *callee; /* Its name in those messages. */
  guint32 position;   /* Of the call, among those of the callee; or G_MAXUINT32. */
} LtsCostsAnswer;

/* "remarks": reads a file of the remarks of the inliner and of devirtualization. */
extern const LtsRequestKind lts_request_remarks;

typedef struct {
  const char *path;
} LtsRemarksRequest;

typedef struct {
  GBytes *outcome;       /* See outcome.h. */
  GArray *devirtualized; /* LtsRemarkedCall */
} LtsRemarksAnswer;

/* "demangle": from names to names. */
extern const LtsRequestKind lts_request_demangle;

typedef struct {
  const char *const *names;
} LtsNameList;

/* "layout": Graphviz. The answer is an LtsBlob. */
extern const LtsRequestKind lts_request_layout;

typedef struct {
  const char *dot;
  const char *format;
} LtsLayoutRequest;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsCompileRequest, lts_decoded_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsFingerprintAnswer, lts_decoded_free)
