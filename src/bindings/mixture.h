#pragma once

#include "bindings/support.h"
#include "mixture/grid.h"

namespace steady::r {

// The settings of a Gaussian mixture or a latent class model. `G`, `level_counts` and
// `weights` are optional.
mixture::GridOptions parse_mixture_options(const Rcpp::List& settings);

// The result of get_components(), relative to `summary.centre`.
mixture::Parameters parse_components(const Rcpp::List& components,
                                     const mixture::ColumnSummary& summary);

// A candidate's parameters as an R list from which parse_state() recovers every bit.
Rcpp::List serialise_state(const mixture::ModelFit& candidate);
mixture::ModelFit parse_state(const Rcpp::List& state);

// Empty if the element is absent or NULL.
Indices get_counts(const Rcpp::List& list, const char* name);

// The rows of one matrix after another.
mixture::Values flatten_matrices(const std::vector<mixture::SquareMatrix>& matrices);

}  // namespace steady::r
