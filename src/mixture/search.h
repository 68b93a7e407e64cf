// The multi-start search for the maximum of one model's likelihood: short EM runs from
// many random starts, of which the best continue to convergence (Biernacki, Celeux and
// Govaert 2003).
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "mixture/em.h"
#include "support/matrix.h"

namespace steady::mixture {

struct SearchOptions {
  EmOptions em;
  // With 1 start, EM is mclust's: not accelerated, and a degenerate fit is accepted.
  std::size_t start_count = 1;
  // Whether `start_count` further starts each replace one component of the best fit. If
  // not, a model whose covariances vary still gets a few such starts.
  bool replace_components = true;

  EmOptions get_em_options() const {
    EmOptions options = em;
    options.accelerate = start_count > 1 && !em.prior;
    return options;
  }
};

struct SearchProblem {
  MatrixView x;
  const Data& data;  // rows of `x`
  Model model;
  std::size_t component_count;
};

// Runs the start that is not random. It always continues to convergence.
using FirstStart = std::function<Fit(EmDriver& driver)>;

struct SearchResult {
  Fit fit;
  bool is_first_start = false;
  std::size_t completed_count = 0;    // starts that converged to a valid fit
  std::size_t replication_count = 0;  // those that reached the fit's log-likelihood
};

// If `first_start` is empty, every start is random. The random starts depend only on
// `seed` and `problem.component_count`.
SearchResult search_optimum(const SearchProblem& problem, const SearchOptions& options,
                            std::uint64_t seed, const FirstStart& first_start);

}  // namespace steady::mixture
