#include "mixture/start.h"

#include <algorithm>
#include <cmath>

#include "linalg/pca.h"
#include "mixture/agglomeration.h"
#include "mixture/expectation.h"
#include "support/job.h"

namespace steady::mixture {

namespace {

Matrix standardise_columns(MatrixView x) {
  const ColumnSummary summary = summarise_columns(x);
  const auto row_count = static_cast<double>(x.row_count);
  Matrix result(x.row_count, x.col_count);
  for (std::size_t j = 0; j < x.col_count; ++j) {
    const double spread = std::sqrt(summary.variances[j] * row_count / (row_count - 1));
    for (std::size_t i = 0; i < x.row_count; ++i) {
      const double value = (x(i, j) - summary.centre[j]) / spread;
      result(i, j) = std::isfinite(value) ? value : 0;
    }
  }
  return result;
}

// U sqrt(D), where U D V' is the standardised data (Scrucca and Raftery 2015).
Matrix project_rows(MatrixView x) {
  const std::size_t rank = std::min(x.row_count, x.col_count);
  Matrix loadings(x.col_count, rank);
  Matrix scores(x.row_count, rank);
  const Values singular_values =
      compute_principal_components({standardise_columns(x).get_view()}, rank,
                                   loadings.get_column(0), scores.get_column(0));
  for (std::size_t j = 0; j < rank; ++j) {
    const double factor = singular_values[j] > 0 ? 1 / std::sqrt(singular_values[j]) : 0;
    for (std::size_t i = 0; i < x.row_count; ++i) scores(i, j) *= factor;
  }
  return scores;
}

// unique(quantile(sorted, seq(0, 1, length.out = count))), with R's rounding.
Values compute_distinct_quantiles(const Values& sorted, std::size_t count) {
  Values quantiles;
  const double step = 1 / static_cast<double>(count - 1);
  for (std::size_t i = 0; i < count; ++i) {
    const double fraction = i + 1 == count ? 1 : static_cast<double>(i) * step;
    const double position = 1 + static_cast<double>(sorted.size() - 1) * fraction;
    const double remainder = position - std::floor(position);
    const double low = sorted[static_cast<std::size_t>(std::floor(position)) - 1];
    const double high = sorted[static_cast<std::size_t>(std::ceil(position)) - 1];
    const double quantile = low == high ? low : (1 - remainder) * low + remainder * high;
    if (quantiles.empty() || quantile != quantiles.back()) quantiles.push_back(quantile);
  }
  return quantiles;
}

// Tied values need a finer grid of quantiles; the narrowest classes then give way.
Indices classify_by_quantiles(MatrixView x, const Values& sorted,
                              std::size_t component_count) {
  Values distinct = sorted;
  if (static_cast<std::size_t>(std::unique(distinct.begin(), distinct.end()) -
                               distinct.begin()) < component_count) {
    return {};
  }
  Values breaks;
  for (std::size_t count = component_count + 1; breaks.size() <= component_count;
       ++count) {
    check_interrupt();
    if (count > 4 * (component_count + sorted.size())) return {};
    breaks = compute_distinct_quantiles(sorted, count);
  }
  Indices retained = make_index_sequence(breaks.size() - 1);
  std::stable_sort(retained.begin(), retained.end(),
                   [&breaks](std::size_t a, std::size_t b) {
                     return breaks[a + 1] - breaks[a] < breaks[b + 1] - breaks[b];
                   });
  retained.erase(retained.begin(),
                 retained.end() - static_cast<std::ptrdiff_t>(component_count));
  std::sort(retained.begin(), retained.end());
  Indices labels(x.row_count);
  for (std::size_t i = 0; i < x.row_count; ++i) {
    for (std::size_t k = 1; k < component_count && x(i, 0) >= breaks[retained[k]]; ++k)
      labels[i] = k;
  }
  return labels;
}

// The factor between the standard deviations of a narrow and a wide column of a start.
constexpr double kAnisotropy = 10;

// Log-uniform. It sets how sharply the first E step partitions the rows.
double draw_variance_factor(Random& random) {
  constexpr double kMinFactor = 0.05;
  return std::pow(kMinFactor, random.draw_uniform());
}

}  // namespace

DefaultStart compute_default_start(MatrixView x, bool is_spherical,
                                   const Indices& component_counts,
                                   const HostRounding& host) {
  if (x.col_count > 1) {
    return agglomerate(
        host.projection.row_count > 0 ? host.projection : project_rows(x).get_view(),
        is_spherical, component_counts, host.algebra);
  }
  Values sorted(x.data, x.data + x.row_count);
  std::sort(sorted.begin(), sorted.end());
  std::vector<Indices> partitions;
  partitions.reserve(component_counts.size());
  for (const std::size_t count : component_counts) {
    partitions.push_back(classify_by_quantiles(x, sorted, count));
  }
  return {partitions, {}};
}

Parameters draw_start(Random& random, const Data& data, std::size_t component_count) {
  constexpr double kSingleColumnFraction = 1.0 / 3;

  const std::size_t p = data.get_continuous_count();
  Parameters parameters = make_marginal_parameters(data.get_summary(), component_count);
  parameters.volumes.assign(component_count, draw_variance_factor(random));
  if (p > 1 && component_count > 1 && random.draw_uniform() < kSingleColumnFraction) {
    const std::size_t col = random.draw_index(p);
    for (std::size_t i = 0; i < parameters.shapes.size(); ++i) {
      parameters.shapes[i] *= i % p == col ? 1 / kAnisotropy : kAnisotropy * kAnisotropy;
    }
  }
  if (p > 0) {
    const Indices rows = sample_distinct(random, data.get_row_count(), component_count);
    for (std::size_t i = 0; i < parameters.means.size(); ++i) {
      parameters.means[i] = data.get_value(rows[i / p], i % p);
    }
  }
  // Normalised exponential variates are uniform on the simplex.
  Values variates(parameters.probabilities.size());
  for (double& variate : variates) variate = -std::log(random.draw_uniform());
  estimate_probabilities(data.get_summary().items, variates, parameters.probabilities);
  return parameters;
}

Parameters draw_replacement(Random& random, const Data& data, Parameters fitted) {
  const std::size_t component_count = fitted.get_component_count();
  const std::size_t first = random.draw_index(component_count);
  const std::size_t second = random.draw_index(component_count);
  const std::size_t k = fitted.weights[first] < fitted.weights[second] ? first : second;
  Parameters drawn = draw_start(random, data, 1);
  if (drawn.shapes.size() > 1 && random.draw_uniform() < 0.5) {
    drawn.volumes[0] = 1;
    drawn.shapes[random.draw_index(drawn.shapes.size())] /= kAnisotropy * kAnisotropy;
  }
  for (const auto field : {&Parameters::means, &Parameters::probabilities}) {
    const Values& values = drawn.*field;
    std::copy(values.begin(), values.end(), (fitted.*field).data() + k * values.size());
  }
  fitted.weights[k] = 1 / static_cast<double>(component_count);
  const std::size_t p = drawn.shapes.size();
  if (fitted.whiteners.size() == component_count) {
    fitted.whiteners[k].clear();
    for (std::size_t j = 0; j < p; ++j) {
      fitted.whiteners[k](j, j) = 1 / std::sqrt(drawn.volumes[0] * drawn.shapes[j]);
    }
  } else if (p > 0 && fitted.whiteners.empty() && fitted.axes.empty()) {
    fitted.volumes[k] = drawn.volumes[0];
    std::copy_n(drawn.shapes.begin(), p, &fitted.shapes[k * p]);
  }
  return fitted;
}

}  // namespace steady::mixture
