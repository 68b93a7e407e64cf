#include "selection/components.h"

#include <algorithm>
#include <utility>

#include "linalg/columns.h"
#include "linalg/pca.h"

namespace steady::selection {

Components compute_components(MatrixView x, std::size_t rank) {
  rank = std::min({rank, x.row_count, x.col_count});
  const std::vector<double> means = compute_column_means(x);
  Components components = {Matrix(x.row_count, rank), Matrix(x.col_count, rank), {}};
  components.singular_values = compute_principal_components(
      {x, means.data()}, rank, components.loadings.get_column(0),
      components.scores.get_column(0));
  return components;
}

Matrix whiten_scores(Components components) {
  constexpr double kRankTolerance = 1e-6;
  const std::vector<double>& values = components.singular_values;
  Matrix scores = std::move(components.scores);
  for (std::size_t col = 0; col < scores.get_col_count(); ++col) {
    const double factor = values[col] > kRankTolerance * values[0] ? 1 / values[col] : 0;
    for (std::size_t row = 0; row < scores.get_row_count(); ++row) {
      scores(row, col) *= factor;
    }
  }
  return scores;
}

}  // namespace steady::selection
