/* Pieces are laid in strips along the shorter side of what is left. A strip takes one more piece
 * for as long as that makes its most oblong piece squarer, so pieces are easy to compare and label.
 */
#include "core/analysis/sizes/sizes.h"

/* The worst ratio of sides in a strip of this length, given areas. */
static double oblongness(double length, double total, double largest, double smallest) {
  double thickness = total / length;
  double square = thickness * thickness;
  return MAX(largest / square, square / smallest);
}

/* How many of the weights the next strip takes. `scale` turns a weight into an area. */
static guint fill_strip(const double *weights, guint n_weights, double scale, double length,
                        double *sum) {
  double best = G_MAXDOUBLE;
  guint count = 0;
  for (*sum = 0; count < n_weights; count++) {
    double ratio = oblongness(length, (*sum + weights[count]) * scale, weights[0] * scale,
                              weights[count] * scale);
    if (count > 0 && ratio > best)
      break;
    best = ratio;
    *sum += weights[count];
  }
  return count;
}

void lts_treemap_divide(LtsBox whole, const double *weights, guint n_weights, LtsBox *pieces) {
  double left = 0;
  for (guint i = 0; i < n_weights; i++)
    left += weights[i];
  for (guint first = 0; first < n_weights;) {
    gboolean upright = whole.width >= whole.height;
    double length = upright ? whole.height : whole.width;
    double sum;
    guint count = fill_strip(weights + first, n_weights - first, whole.width * whole.height / left,
                             length, &sum);
    double thickness = (upright ? whole.width : whole.height) * MIN(sum / left, 1);
    double offset = 0;
    for (guint i = first; i < first + count; i++) {
      double share = length * weights[i] / sum;
      pieces[i] = upright ? (LtsBox){whole.x, whole.y + offset, thickness, share}
                          : (LtsBox){whole.x + offset, whole.y, share, thickness};
      offset += share;
    }
    whole = upright ? (LtsBox){whole.x + thickness, whole.y, whole.width - thickness, whole.height}
                    : (LtsBox){whole.x, whole.y + thickness, whole.width, whole.height - thickness};
    left -= sum;
    first += count;
  }
}
