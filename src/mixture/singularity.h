// The two ways in which a fit's covariances can be invalid.
#pragma once

#include "mixture/model.h"

namespace steady::mixture {

// The test of singularity, for every model: true if rounding error alone could account
// for a component's variance in some direction. Such a fit's likelihood depends on the
// instruction set and not on the data.
bool has_singular_covariance(const Parameters& parameters);

// The same test of one matrix, whose component has the mean `mean`. If it passes,
// `whitener` is the inverse of its Cholesky factor.
bool is_singular_matrix(const SquareMatrix& covariance, const double* mean,
                        SquareMatrix& whitener);

// The likelihood rises without bound as a component with its own covariance converges to
// a few rows or to tied values, and enough random starts will find such a spurious
// maximum. `counts` holds the components' sizes. The help page of fit_gmm() states the
// rule.
bool is_degenerate(const Parameters& parameters, const Values& counts, Model model);

// Whether the covariance matrices differ between components.
bool has_varying_covariances(Model model);

}  // namespace steady::mixture
