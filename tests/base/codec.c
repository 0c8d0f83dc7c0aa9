#include "core/base/codec.h"

typedef struct {
  const char *name;
  guint8 age;
} Pet;

typedef struct {
  Pet favourite;
  GArray *pets;
  GArray *numbers;
  const char *const *words;
  GBytes *photo;
  const char *absent;
} Home;

static const LtsSchema pet_schema = LTS_SCHEMA(Pet, LTS_MEMBER(Pet, name), LTS_MEMBER(Pet, age));
static const LtsSchema home_schema = LTS_SCHEMA(
    Home, LTS_MEMBER_STRUCT(Home, favourite, &pet_schema),
    LTS_MEMBER_ARRAY(Home, pets, Pet, &pet_schema), LTS_MEMBER_ARRAY(Home, numbers, guint64, NULL),
    LTS_MEMBER(Home, words), LTS_MEMBER(Home, photo), LTS_MEMBER(Home, absent));

static GBytes *encode_home(void) {
  g_autoptr(GArray) pets = g_array_new(FALSE, FALSE, sizeof(Pet));
  g_array_append_vals(pets, (Pet[]){{"", 1}, {"Rex", 200}}, 2);
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_array_append_vals(numbers, (guint64[]){G_MAXUINT64}, 1);
  g_autoptr(GBytes) photo = g_bytes_new("a\0b", 3);
  Home home = {{"Rex", 3}, pets, numbers, (const char *[]){"\xff", "Rex", NULL}, photo};
  return lts_encode(&home_schema, &home);
}

static void test_values_come_back(void) {
  g_autoptr(GBytes) bytes = encode_home();
  Home *home = lts_decode(&home_schema, bytes);
  g_assert_cmpstr(home->favourite.name, ==, "Rex");
  g_assert_cmpuint(home->pets->len, ==, 2);
  g_assert_cmpstr(g_array_index(home->pets, Pet, 0).name, ==, "");
  g_assert_cmpstr(g_array_index(home->pets, Pet, 1).name, ==, "Rex");
  g_assert_cmpuint(g_array_index(home->pets, Pet, 1).age, ==, 200);
  g_assert_cmpuint(g_array_index(home->numbers, guint64, 0), ==, G_MAXUINT64);
  g_assert_cmpstrv(home->words, ((const char *[]){"\xff", "Rex", NULL}));
  g_assert_cmpmem(g_bytes_get_data(home->photo, NULL), g_bytes_get_size(home->photo), "a\0b", 3);
  g_assert_null(home->absent);
  lts_decoded_free(home);
}

/* A changed byte may give another value, but never a read outside the bytes. */
static void test_damage_is_refused(void) {
  g_autoptr(GBytes) bytes = encode_home();
  gsize size = g_bytes_get_size(bytes);
  for (gsize at = 0; at < size; at++) {
    g_autoptr(GBytes) head = g_bytes_new(g_bytes_get_data(bytes, NULL), at);
    g_assert_null(lts_decode(&home_schema, head));
    for (guint value = 0; value <= G_MAXUINT8; value++) {
      guint8 *copy = g_memdup2(g_bytes_get_data(bytes, NULL), size);
      copy[at] = (guint8)value;
      g_autoptr(GBytes) changed = g_bytes_new_take(copy, size);
      lts_decoded_free(lts_decode(&home_schema, changed));
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/base/codec/values-come-back", test_values_come_back);
  g_test_add_func("/base/codec/damage-is-refused", test_damage_is_refused);
  return g_test_run();
}
