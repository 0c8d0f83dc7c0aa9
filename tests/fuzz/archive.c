/* Archives, and the ELF objects in and out of them. */
#include "core/formats/archive.h"
#include "core/capture/command/input.h"
#include "core/capture/snapshot/survey.h"
#include "tests/fuzz/target.h"

static void check_bitcode_is_inside(const uint8_t *data, guint64 offset, guint64 size) {
  guint64 end = offset + size;
  lts_input_narrow_to_bitcode(data, &offset, &size);
  g_assert_true(offset <= end && size <= end - offset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
  g_auto(LtsSurvey) survey = {0};
  lts_survey_add(&survey, "input", bytes);
  check_bitcode_is_inside(data, 0, size);
  lts_input_compute_outline(bytes, (LtsHash){0});

  g_autoptr(GArray) members = lts_archive_read_members(bytes, "input", NULL);
  gboolean is_thin = lts_input_identify(data, size) == LTS_INPUT_THIN_ARCHIVE;
  for (guint i = 0; members && !is_thin && i < members->len; i++) {
    const LtsMember *member = &g_array_index(members, LtsMember, i);
    g_assert_cmpuint(member->offset + member->size, <=, size);
    check_bitcode_is_inside(data, member->offset, member->size);
  }
  return 0;
}
