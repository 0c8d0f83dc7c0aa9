/* One definition's IR or assembly, with where debug info says that each line comes from. */
#pragma once

#include "core/backend/workers/requests.h"

typedef struct {
  const char *folder;
  const char *name;
  const char *checksum; /* In hexadecimal; empty if debug info has none. */
  const char *text;     /* What -gembed-source put there; else empty. */
} LtsListedFile;

typedef struct {
  const char *function; /* As a site of call-rules.h names it. */
  guint32 first_line;   /* Of that function. */
  guint32 file;
  guint32 line; /* 0 for code that was merged from several lines. */
  guint32 column;
  guint32 outer; /* The place of the call at which the function was inlined, or 0. */
} LtsListedPlace;

typedef struct {
  const char *text;
  guint32 place;
  gboolean is_counted;
  guint64 count;       /* How often it runs, as LLVM reckons from the profile that it was given. */
  guint64 callee_guid; /* Of a direct call, or 0. */
} LtsListedLine;

/* The lines of a function, up to the last that has code. */
typedef struct {
  guint64 guid;
  guint32 first;
  guint32 last;
} LtsListedExtent;

typedef struct {
  GArray *files;      /* LtsListedFile, numbered from 0. */
  GArray *places;     /* LtsListedPlace, numbered from 1. The outer ones come first. */
  guint32 start;      /* The place where the definition begins; 0 without debug info. */
  GArray *ir;         /* LtsListedLine. Empty if the module has no body for it. */
  GArray *assembly;   /* The same; NULL unless the backend went as far. */
  GBytes *outcome;    /* With the assembly: the backend's, with the site of each decision. */
  GArray *neighbours; /* From "list": an LtsListedExtent for each function of the same file. */
  gboolean module_has_lines;
} LtsListing;

/* The product of a "compile" with a `listing`. Its IR is that of the last point that has any. */
extern const LtsSchema lts_listing_schema;

/* "list": to an LtsBlob with the LtsListing of a definition as the compiler wrote it. */
extern const LtsRequestKind lts_request_list;

typedef struct {
  GBytes *bitcode;
  const char *source_file;
  const char *name;
} LtsListRequest;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtsListing, lts_decoded_free)
