// The conjugate prior of Fraley and Raftery (2007), which keeps covariances away from
// singularity. It amounts to extra scatter and extra rows in the M step.
#pragma once

#include <optional>

#include "mixture/data.h"
#include "mixture/expectation.h"
#include "mixture/model.h"

namespace steady::mixture {

// What is empty takes its default from the data.
struct PriorSettings {
  double shrinkage = 0.01;
  std::optional<double> dof;
  Values mean;   // in the data's own coordinates
  Values scale;  // one number, or a matrix
};

// mclust's M step has small differences with a prior when it is called on its own.
enum class StepContext { kWithinEm, kStandalone };

class Prior {
 public:
  Prior(const PriorSettings& settings, const Data& data, Model model,
        std::size_t component_count, StepContext step);

  // Shrinks the means, and adds to the scatter.
  void apply_to_moments(Moments& moments) const;

  // What is added to the number of rows that divides each scatter.
  double get_prior_row_count() const { return prior_row_count_; }

 private:
  void set_scale(const PriorSettings& settings, const Moments& all,
                 double component_count);

  Model model_;
  double shrinkage_;
  double prior_row_count_;
  Values mean_;
  double spherical_scale_ = 0;
  SquareMatrix scale_;
};

}  // namespace steady::mixture
