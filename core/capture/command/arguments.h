/* A linker's arguments, split as lld splits them, each with the part that it plays for us. */
#pragma once

#include "core/base/error.h"

typedef enum {
  LTS_ARGUMENT_PLAIN,     /* lld's business. It is passed on as it is. */
  LTS_ARGUMENT_INPUT,     /* An object, a library or a script, named without an option. */
  LTS_ARGUMENT_SCRIPT,    /* The value is a linker script, perhaps in a library folder. */
  LTS_ARGUMENT_FILE,      /* The value is another file that lld reads. */
  LTS_ARGUMENT_LTO_FILE,  /* The value is a file that LLVM reads, unknown to lld. */
  LTS_ARGUMENT_LIBRARY,   /* -l */
  LTS_ARGUMENT_FOLDER,    /* -L */
  LTS_ARGUMENT_OUTPUT,    /* -o */
  LTS_ARGUMENT_REPORT,    /* Asks for a side output, such as a map. */
  LTS_ARGUMENT_NO_EFFECT, /* Caches, job counts, lld's own account of its LTO: left out. */
  LTS_ARGUMENT_LLVM,      /* The value is an option of LLVM's. */
  LTS_ARGUMENT_KNOB,      /* One of lld's own options that is a knob. */
  LTS_ARGUMENT_REFUSED,   /* Changes the code in a way that ltoscope does not follow. */
} LtsArgumentRole;

/* Its text is borrowed from the words that were split. */
typedef struct {
  LtsArgumentRole role;
  const char *name;      /* One spelling for all aliases, without dashes; "" if we have no use. */
  const char *word;      /* As written. */
  const char *next_word; /* The second word, if it has two. */
  const char *value;     /* The tail of its last word; NULL for a flag. */
  gboolean is_off;       /* It takes a flag back, as --no-pie does. */
} LtsArgument;

/* Returns an array of LtsArgument. After its end comes one without a `word`. */
GArray *lts_arguments_split(const char *const *words, GError **error);

static inline const LtsArgument *lts_arguments_begin(const GArray *arguments) {
  return (const LtsArgument *)arguments->data;
}

/* The value of the last option of that name, or NULL. */
const char *lts_arguments_get_last(GArray *arguments, const char *name);
/* Whether the last flag of that name turns it on; `usual` if there is none. */
gboolean lts_arguments_get_flag(GArray *arguments, const char *name, gboolean usual);
const char *lts_arguments_get_output(GArray *arguments);

/* The tail of the argument that may name a file that the link reads, or NULL. */
const char *lts_argument_get_path(const LtsArgument *argument);

/* Whether it only says where outputs go, or how to go about the work. */
gboolean lts_argument_is_incidental(const LtsArgument *argument);

/* The argument as it was written. */
char *lts_argument_dup_text(const LtsArgument *argument);

/* Replaces each `@FILE`, relative to `directory`, as lld does, and each `-mllvm=@FILE` with an
 * `-mllvm=` for each option in it. `is_whole` says whether all of those files were there. */
GStrv lts_response_files_expand(const char *const *words, const char *directory, gboolean *is_whole,
                                GError **error);

/* Splits text at white space, with quotes and backslashes as GNU tools read them. */
GStrv lts_response_file_split(const char *text, gsize size);

/* If the command is too long for the kernel, moves its arguments into a response file in
 * `folder`. Takes `command`. */
GStrv lts_response_file_shorten(GStrv command, const char *folder, GError **error);
