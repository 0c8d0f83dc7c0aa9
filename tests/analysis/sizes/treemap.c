#include "core/analysis/sizes/sizes.h"

#define N_PIECES 200

static void test_pieces_share_the_whole_by_weight(void) {
  const LtsBox whole = {10, 20, 800, 300};
  double weights[N_PIECES], total = 0;
  for (int i = 0; i < N_PIECES; i++)
    total += weights[i] = 1000.0 / (i + 1);
  LtsBox pieces[N_PIECES];
  lts_treemap_divide(whole, weights, N_PIECES, pieces);
  for (int i = 0; i < N_PIECES; i++) {
    LtsBox piece = pieces[i];
    g_assert_cmpfloat_with_epsilon(piece.width * piece.height, 800 * 300 * weights[i] / total,
                                   1e-3);
    g_assert_cmpfloat(MAX(piece.width / piece.height, piece.height / piece.width), <, 3);
    g_assert_true(lts_box_contains(lts_box_inset(whole, -1e-6),
                                   (LtsXy){piece.x + piece.width, piece.y + piece.height}));
    for (int j = 0; j < N_PIECES; j++)
      g_assert_cmpint(lts_box_contains(pieces[j], lts_box_get_centre(piece)), ==, i == j);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/treemap/pieces-share-the-whole-by-weight",
                  test_pieces_share_the_whole_by_weight);
  return g_test_run();
}
