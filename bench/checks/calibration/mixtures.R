# Simulated mixtures for the studies of BCH and of the three-step models.

# Spherical classes, each displaced along an indicator of its own so that their means are
# `separation` apart, with the fitted mixture and its `components` in the order of the
# true `classes`.
fit_simulated_mixture <- function(row_count, shares, separation) {
  class_count <- length(shares)
  classes <- sample.int(class_count, row_count, TRUE, shares)
  x <- diag(class_count)[classes, ] * separation / sqrt(2) +
    stats::rnorm(row_count * class_count)
  fit <- suppressWarnings(fit_gmm(x, class_count, "EII"))
  components <- max.col(fit$parameters$mean, "first")
  list(x = x, classes = classes, fit = fit, components = components)
}

# A function that gives any of 1,000 mixtures by its index. Fitting takes most of a
# study's time, so designs share the mixtures and draw only their outcomes anew.
new_mixture_source <- function(...) {
  mixtures <- vector("list", 1000)
  function(index) {
    if (is.null(mixtures[[index]])) {
      mixtures[[index]] <<- withr::with_seed(index, fit_simulated_mixture(...))
    }
    mixtures[[index]]
  }
}

mixture_sources <- list(
  `500 rows, 45/30/19/6%` = new_mixture_source(500, c(0.45, 0.3, 0.19, 0.06), 3.6),
  `600 rows, 50/30/20%` = new_mixture_source(600, c(0.5, 0.3, 0.2), 2.8)
)

# For each design, a function that gives the mixtures of `source` in a cycle.
cycle_mixtures <- function(source) {
  index <- 0
  function() {
    index <<- index %% 1000 + 1
    source(index)
  }
}

cross_mixture_designs <- function(sources, types, simulate, ...) {
  unlist(recursive = FALSE, lapply(types, function(type) {
    cross_designs(lapply(sources, cycle_mixtures), type, simulate, ...)
  }))
}
