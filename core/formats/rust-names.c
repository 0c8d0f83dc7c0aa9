#include "core/formats/rust-names.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

typedef struct {
  GString *text;
  jmp_buf full; /* The demangler has no other way to be stopped. */
} Output;

static void append(const char *part, size_t size, void *data) {
  Output *output = data;
  g_string_append_len(output->text, part, (gssize)size);
  if (output->text->len > LTS_MAX_DEMANGLED_BYTES)
    longjmp(output->full, 1);
}

static gboolean demangle_into(Output *output, const char *name) {
  if (setjmp(output->full))
    return TRUE;
  return rust_demangle_callback(name, 0, append, output);
}

char *lts_name_demangle_rust(const char *name) {
  Output output = {.text = g_string_new(NULL)};
  gboolean is_rust = demangle_into(&output, name);
  lts_demangled_bound(output.text);
  return g_string_free(output.text, !is_rust);
}

void lts_demangled_bound(GString *text) {
  if (text->len <= LTS_MAX_DEMANGLED_BYTES)
    return;
  const char *cut =
      g_utf8_find_prev_char(text->str, text->str + LTS_MAX_DEMANGLED_BYTES - strlen("…") + 1);
  g_string_append(g_string_truncate(text, cut ? (gsize)(cut - text->str) : 0), "…");
}
