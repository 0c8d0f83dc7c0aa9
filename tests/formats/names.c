/* Demangled names, and their shorter forms. */
#include "core/formats/name-forms.h"

#include <string.h>

static void test_a_name_is_stripped_to_its_scopes(void) {
  static const char *const cases[][2] = {
      {"Plan::Finish(Edge*, std::string const&) const", "Plan::Finish"},
      {"void std::vector<int, std::allocator<int>>::insert<int>(int&&)", "std::vector::insert"},
      {"(anonymous namespace)::run(int (*)(int))", "run"},
      {"Big::operator<(Big const&)", "Big::operator<"},
      {"bool operator<<<int>(A<int>&, int)", "operator<<"},
      {"Ptr<A>::operator->() const", "Ptr::operator->"},
      {"Less::operator()(int, int) const", "Less::operator()"},
      {"operator new(unsigned long)", "operator new"},
      {"name[abi:cxx11](int)", "name"},
      {"f(int) const::counter", "f::counter"},
      {"vtable for Shape", "vtable for Shape"},
      {"non-virtual thunk to Shape::area() const", "non-virtual thunk to Shape::area"},
      {"<a::List<T> as a::Walk<u8>>::next", "<a::List as a::Walk>::next"},
      {"<a::List<u8>>::new", "a::List::new"},
      {"<u32 as core::fmt::Debug>::fmt", "<u32 as core::fmt::Debug>::fmt"},
      {"core::ptr::drop_in_place::<alloc::string::String>", "core::ptr::drop_in_place"},
      {"unclosed(<", "unclosed"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strdup(cases[i][0]);
    lts_name_strip(name, FALSE);
    g_assert_cmpstr(name, ==, cases[i][1]);
  }
}

static void test_a_long_name_gives_up_the_least_telling_part_first(void) {
  const char *cxx = "std::vector<std::pair<int, Edge*>>::push_back(std::pair<int, Edge*> const&)";
  const char *rust = "<app::cache::Table<K> as core::ops::Drop>::drop";
  const struct {
    const char *name;
    int width;
    const char *expected;
  } cases[] = {
      {cxx, 80, cxx},
      {cxx, 60, "std::vector<std::pair<…>>::push_back(std::pair<…> const&)"},
      {cxx, 30, "std::vector<…>::push_back(…)"},
      {cxx, 22, "std::vector::push_back"},
      {cxx, 15, "…::push_back"},
      {cxx, 9, "std…_back"},
      {rust, 30, "<Table as Drop>::drop"},
      {rust, 12, "…::drop"},
      {"Big::operator<(Big const&)", 20, "Big::operator<(…)"},
      {"一二三四五六七八", 9, "一二…七八"},
      {"not\xff UTF-8 at all", 9, "not…t all"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = lts_name_shorten(cases[i].name, cases[i].width);
    g_assert_cmpstr(name, ==, cases[i].expected);
  }
}

static void test_rust_names_read_as_rust_in_both_schemes(void) {
  static const char *const cases[][2] = {
      {"_ZN4shop4cart5total17h0123456789abcdefE", "shop::cart::total"},
      {"_ZN50_$LT$shop..Cart$LT$T$GT$$u20$as$u20$shop..Sums$GT$3sum17h0123456789abcdefE",
       "<shop::Cart<T> as shop::Sums>::sum"},
      {"_RINvCs1a2b_4shop4sortmEB2_", "shop::sort::<u32>"},
      {"_ZN4shop4cartEi", NULL},
      {"_Rhino", NULL},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = lts_name_demangle_rust(cases[i][0]);
    g_assert_cmpstr(name, ==, cases[i][1]);
  }
}

/* Each tuple holds the one before it twice, so the whole name would have 2^60 members. */
static void test_a_rust_name_that_doubles_is_cut(void) {
  static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  g_autoptr(GString) mangled = g_string_new("_RINvC1a1f");
  gsize previous = mangled->len;
  g_string_append(mangled, "TmmE");
  for (int level = 0; level < 60; level++) {
    /* A reference counts from after `_R`, and is written less one. */
    gsize number = previous - 3;
    previous = mangled->len;
    g_autofree char *reference =
        g_strdup_printf("B%c%c_", digits[number / 62], digits[number % 62]);
    g_string_append_printf(mangled, "T%s%sE", reference, reference);
  }
  g_autofree char *name = lts_name_demangle_rust(g_string_append_c(mangled, 'E')->str);
  g_assert_true(g_str_has_prefix(name, "a::f::<(u32, u32), ((u32, u32), (u32, u32)), "));
  g_assert_true(g_str_has_suffix(name, "…"));
  g_assert_cmpuint(strlen(name), ==, LTS_MAX_DEMANGLED_BYTES);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/names/a-name-is-stripped-to-its-scopes", test_a_name_is_stripped_to_its_scopes);
  g_test_add_func("/names/a-long-name-gives-up-the-least-telling-part-first",
                  test_a_long_name_gives_up_the_least_telling_part_first);
  g_test_add_func("/names/rust-names-read-as-rust-in-both-schemes",
                  test_rust_names_read_as_rust_in_both_schemes);
  g_test_add_func("/names/a-rust-name-that-doubles-is-cut", test_a_rust_name_that_doubles_is_cut);
  return g_test_run();
}
