#include "mixture/model.h"

#include <algorithm>
#include <utility>

namespace steady::mixture {

Model Model::parse_name(const std::string& name) {
  if (name == "LPA4" || name == "LPA5") {
    return {Constraint::kVarying, Constraint::kVarying, Constraint::kVarying,
            name == "LPA4" ? TiedEntries::kCovariances : TiedEntries::kVariances};
  }
  const std::string letters = name + "II";
  return {Constraint{letters[0]}, Constraint{letters[1]}, Constraint{letters[2]}};
}

std::string Model::get_name() const {
  if (tied != TiedEntries::kNone) {
    return tied == TiedEntries::kCovariances ? "LPA4" : "LPA5";
  }
  return {static_cast<char>(volume), static_cast<char>(shape), static_cast<char>(axes)};
}

Model Model::simplify(std::size_t component_count) const {
  if (component_count > 1) return *this;
  const auto relax = [](Constraint constraint) {
    return constraint == Constraint::kEqual ? Constraint::kVarying : constraint;
  };
  return {relax(volume), relax(shape), relax(axes)};
}

std::size_t Model::count_parameters(const ColumnSummary& summary,
                                    std::size_t component_count) const {
  const std::size_t p = summary.continuous_columns.size();
  const std::size_t count =
      component_count * (1 + p + summary.get_level_count() - summary.items.size()) - 1;
  if (p == 0) return count;
  const std::size_t pair_count = p * (p - 1) / 2;
  if (tied == TiedEntries::kCovariances) return count + component_count * p + pair_count;
  if (tied == TiedEntries::kVariances) return count + p + component_count * pair_count;
  const auto count_copies = [component_count](Constraint constraint) -> std::size_t {
    if (constraint == Constraint::kVarying) return component_count;
    return constraint == Constraint::kEqual ? 1 : 0;
  };
  return count + count_copies(volume) + count_copies(shape) * (p - 1) +
         count_copies(axes) * pair_count;
}

void drop_derived_matrices(Parameters& parameters) {
  parameters.whiteners.clear();
  if (!parameters.axes.empty()) parameters.covariances.clear();
}

bool restore_derived_matrices(Parameters& parameters) {
  const std::size_t p = parameters.get_continuous_count();
  if (parameters.axes.size() > 1) {
    Decomposer decomposer(p);
    Values variances(p);
    parameters.covariances.assign(parameters.axes.size(), SquareMatrix(p));
    for (std::size_t k = 0; k < parameters.axes.size(); ++k) {
      for (std::size_t j = 0; j < p; ++j) {
        variances[j] = parameters.volumes[k] * parameters.shapes[k * p + j];
      }
      decomposer.compose_matrix(parameters.axes[k], variances.data(),
                                parameters.covariances[k]);
    }
  }
  parameters.whiteners.clear();
  return std::all_of(parameters.covariances.begin(), parameters.covariances.end(),
                     [&](const SquareMatrix& covariance) {
                       return invert_cholesky(covariance,
                                              parameters.whiteners.emplace_back(p));
                     });
}

void sort_components(Parameters& parameters) {
  Indices order = make_index_sequence(parameters.get_component_count());
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return parameters.weights[a] > parameters.weights[b];
  });
  // A field with fewer entries than components is shared or unused.
  const auto permute = [&order](auto& field) {
    const std::size_t width = field.size() / order.size();
    auto source = field;
    for (std::size_t i = 0; i < width * order.size(); ++i) {
      field[i] = std::move(source[order[i / width] * width + i % width]);
    }
  };
  for (Values* field : {&parameters.weights, &parameters.means, &parameters.volumes,
                        &parameters.shapes, &parameters.probabilities}) {
    permute(*field);
  }
  for (std::vector<SquareMatrix>* field :
       {&parameters.axes, &parameters.covariances, &parameters.whiteners}) {
    permute(*field);
  }
}

}  // namespace steady::mixture
