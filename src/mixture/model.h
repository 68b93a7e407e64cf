// Covariance models, after Celeux and Govaert (1995): component k has the covariance
// volume * axes' diag(shape) axes, where the shape's entries multiply to 1.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mixture/columns.h"
#include "mixture/square.h"

namespace steady::mixture {

// The values are the letters of the models' names.
enum class Constraint : char { kEqual = 'E', kVarying = 'V', kIdentity = 'I' };

// The entries that the otherwise unconstrained matrices of VVV have in common.
enum class TiedEntries { kNone, kCovariances, kVariances };

struct Model {
  Constraint volume = Constraint::kEqual;
  Constraint shape = Constraint::kIdentity;
  Constraint axes = Constraint::kIdentity;
  TiedEntries tied = TiedEntries::kNone;

  // "EII" to "VVV", or tidyLPA's models "LPA4" and "LPA5". The univariate "E" and "V" are
  // the spherical models.
  static Model parse_name(const std::string& name);
  std::string get_name() const;

  bool is_full() const { return axes != Constraint::kIdentity; }
  // EEE, VVV and the tied models, which store covariance matrices and no decomposition.
  bool is_unstructured() const { return volume == axes && shape == axes; }

  // With one component nothing can differ, which leaves three distinct models.
  Model simplify(std::size_t component_count) const;
  std::size_t count_parameters(const ColumnSummary& summary,
                               std::size_t component_count) const;
};

// A field that the model does not use is empty. Vectors hold one component after another,
// and a list of matrices has one entry if all components share it.
struct Parameters {
  Values weights;
  Values means;  // relative to ColumnSummary::centre
  Values volumes;
  Values shapes;
  std::vector<SquareMatrix> axes;  // as rows
  std::vector<SquareMatrix> covariances;
  std::vector<SquareMatrix>
      whiteners;         // the inverses of the covariances' Cholesky factors
  Values probabilities;  // of each level of each item

  std::size_t get_component_count() const { return weights.size(); }
  std::size_t get_continuous_count() const { return means.size() / weights.size(); }
};

// Frees the matrices that restore_derived_matrices() recomputes exactly.
void drop_derived_matrices(Parameters& parameters);
// Returns false if a covariance matrix is not positive definite.
bool restore_derived_matrices(Parameters& parameters);

// Renumbers the components by decreasing weight.
void sort_components(Parameters& parameters);

enum class Status { kFitted, kSingular, kEmpty, kDegenerate, kTooFewRows };

}  // namespace steady::mixture
