#include "selection/discriminant.h"

#include <cmath>
#include <numeric>

#include "linalg/product.h"
#include "selection/scatter.h"

namespace steady::selection {

namespace {

// Whitened products of a point's residual r and the line d between the centres.
struct Products {
  double residual_line;
  double residual_residual;
  double line_line;
};

// How far along the line a point is from its centre, had it been left out. The centre
// then moves away from it, and the scatter loses a term of rank one (Sherman and
// Morrison).
double compute_held_out_offset(const Products& products, double side,
                               std::size_t core_size) {
  const double shift = 1 / (static_cast<double>(core_size) - 1);
  const double leverage = products.residual_residual;
  const double gain = (1 + shift) / (1 - (1 + shift) * leverage);
  const double along = products.residual_line - side * shift * leverage;
  const double length = products.line_line - 2 * side * shift * products.residual_line +
                        shift * shift * leverage;
  return gain * along / (length + gain * along * along);
}

}  // namespace

Projection project_on_discriminant(Points points, const Group& first,
                                   const Group& second) {
  const std::size_t p = points.row_count;
  const Residuals residuals(points, {&first, &second});
  const Scatter scatter(residuals);
  const Matrix whitener = scatter.compute_whitener();
  if (whitener.get_row_count() == 0) return {};

  std::vector<double> line(p);
  for (std::size_t j = 0; j < p; ++j) {
    for (std::size_t i = j; i < p; ++i) {
      line[i] += whitener.get_view()(i, j) * (second.centre[j] - first.centre[j]);
    }
  }
  const Matrix whitened = compute_inner_products(
      view_rows(whitener.get_view()), view_columns(residuals.values.get_view()));
  const double line_line =
      std::inner_product(line.begin(), line.end(), line.begin(), 0.0);

  Projection projection = {{}, scatter.compute_effective_dimensions()};
  for (const std::size_t column : residuals.member_columns) {
    const bool is_first = projection.coordinates.size() < first.size();
    const double side = is_first ? -1 : 1;
    const double* const residual = whitened.get_view().get_column(column);
    Products products = {0, 0, line_line};
    for (std::size_t j = 0; j < p; ++j) {
      products.residual_line += residual[j] * line[j];
      products.residual_residual += residual[j] * residual[j];
    }
    const double offset = column < residuals.core_size
                              ? compute_held_out_offset(
                                    products, side, (is_first ? first : second).core_size)
                              : products.residual_line / line_line;
    if (!std::isfinite(offset)) return {};
    projection.coordinates.push_back(side / 2 + offset);
  }
  return projection;
}

}  // namespace steady::selection
