/* LLVM orders names with StringRef::compare, which calls the C library's memcmp() on their common
 * length. The dynamic linker prefers the one below, which so sees every such comparison, in
 * whatever pass, and even between globals that are later optimized away.
 *
 * New digits or a new number can change the result only if the first difference lies in them: after
 * a dot, and then nothing but digits.
 */
#include "app/worker/backend/orderings.h"

#include "core/backend/workers/requests.h"
#include "core/formats/promotion.h"

static GArray *noted;
static GHashTable *seen;
static guint64 n_seen;

void lts_orderings_watch(GArray *orderings) {
  seen = g_hash_table_new(g_str_hash, g_str_equal);
  noted = orderings;
}

guint64 lts_orderings_count(void) {
  return n_seen;
}

/* `number` is where the number that decided begins. */
static void note_name(GArray *orderings, const char *data, gsize size, gsize number) {
  g_autofree char *name = g_strndup(data, size);
  g_autofree char *head = g_strndup(data, number);
  const char *promotion = g_strrstr(name, LTS_PROMOTION);
  const char *digits = promotion ? promotion + strlen(LTS_PROMOTION) : "";
  gboolean by_digits = g_str_has_suffix(head, LTS_PROMOTION);
  char *key = g_strdup_printf("%d%.*s", by_digits, (int)strspn(digits, G_CSET_DIGITS), digits);
  if (g_hash_table_contains(seen, key)) {
    g_free(key);
    return;
  }
  g_hash_table_add(seen, key);
  g_array_append_vals(orderings, &(LtsOrdering){key + 1, by_digits}, 1);
}

static void note_difference(const char *left, const char *right, gsize size, gsize at) {
  gsize number = at;
  while (number > 0 && g_ascii_isdigit(left[number - 1]))
    number--;
  if (number == 0 || left[number - 1] != '.' ||
      (number == at && !g_ascii_isdigit(left[at]) && !g_ascii_isdigit(right[at])))
    return;
  /* What follows may compare too. */
  GArray *orderings = g_steal_pointer(&noted);
  note_name(orderings, left, size, number);
  note_name(orderings, right, size, number);
  n_seen++;
  noted = orderings;
}

typedef guint64 __attribute__((aligned(1), may_alias)) Word;

int lts_memcmp(const char *left, const char *right, gsize size) __asm__("memcmp");

/* A sanitizer's start-up calls it too, before its checks can work. */
__attribute__((no_sanitize("address", "undefined"))) int lts_memcmp(const char *left,
                                                                    const char *right, gsize size) {
  gsize at = 0;
  while (at + sizeof(Word) <= size && *(const Word *)(left + at) == *(const Word *)(right + at))
    at += sizeof(Word);
  while (at < size && left[at] == right[at])
    at++;
  if (at == size)
    return 0;
  if (noted && at > 0)
    note_difference(left, right, size, at);
  return (guchar)left[at] - (guchar)right[at];
}
