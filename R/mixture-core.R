# What fit_gmm() and fit_lca() share in calling the core's EM driver.

default_start_count <- 200L

draw_mixture_starts <- function(x, settings, labels = integer()) {
  c(
    cpp_draw_mixture_starts(nrow(x), settings, length(labels) == 0), list(labels = labels)
  )
}

# Fits every model and G of `settings`. See cpp_fit_mixtures() for the result.
fit_mixtures <- function(x, settings, draws = draw_mixture_starts(x, settings),
                         for_sampling = FALSE) {
  agglomerates <- ncol(x) > 1 && max(settings$G) > 1 &&
    length(c(draws$labels, settings$level_counts, settings$weights)) == 0
  rows <- if (length(draws$subset) > 0) draws$subset else seq_len(nrow(x))
  draws$projection <- if (agglomerates) compute_gmm_projection(x, rows)
  draws$projection <- draws$projection %||% matrix(0, 0, 0)
  cpp_fit_mixtures(x, settings, draws, for_sampling)
}

check_components <- function(G, row_count) {
  G <- check_counts(G)
  if (G[[1]] > row_count) {
    abort(c("too_many_clusters", "no_fit"), c(
      "{.arg G} asks for {G[[1]]} components, and {.arg x} has only {row_count} rows.",
      i = "Ask for fewer."
    ))
  }
  G[G <= row_count]
}

# The `estimate_memory` of define_method().
estimate_mixture_memory <- function(options, points, row_count, k) {
  if (all(k > 0)) options$G <- k
  cpp_estimate_mixture_memory(row_count, points$input$n_features, options, 1L)
}

check_mixture_memory <- function(x, settings, result_bytes, remedy) {
  core_bytes <- cpp_estimate_mixture_memory(
    nrow(x), ncol(x), settings, get_thread_count()
  )
  check_memory(result_bytes + core_bytes, "These mixtures", remedy)
}

check_continuous_columns <- function(x) {
  constant <- cpp_find_constant_columns(x)
  if (length(constant) > 0) {
    abort("redundant", c(
      "{.arg x} is constant in {format_indices('column', constant, colnames(x))}.",
      x = "A mixture's likelihood is infinite there.",
      i = "Leave out constant columns, as {.fn prepare_features} does."
    ), columns = constant)
  }
  extremes <- lapply(cpp_find_extreme_values(x), function(found) sort(unique(found)))
  if (length(extremes$rows) > 0) {
    abort("range", c(
      "{.arg x} has an extreme value in
       {format_indices('row', extremes$rows, rownames(x))},
       {format_indices('column', extremes$columns, colnames(x))}.",
      x = "At over 1e10 times the column's spread, it leaves other rows no precision.",
      i = "If it is a code for a missing value, replace it with {.code NA}."
    ), rows = extremes$rows, columns = extremes$columns)
  }
}

# In the order of the core's statuses, after success.
mixture_failures <- c(
  "singular covariance", "empty component", "collapsed onto a few points",
  "too few distinct rows"
)

get_mixture_failures <- function(candidates) {
  c(NA, mixture_failures)[candidates$status + 1]
}

count_failures <- function(failures) {
  counts <- tabulate(match(failures, mixture_failures), length(mixture_failures))
  paste0(mixture_failures, " (", counts, ")")[counts > 0]
}

suggests_prior <- function(failures, settings) {
  mixture_failures[[1]] %in% failures &&
    is.null(settings$prior %||% settings$level_counts)
}

abort_no_fit <- function(candidates, settings, what = "A mixture") {
  failures <- get_mixture_failures(candidates)
  abort("no_fit", c(
    "{what} could not be fitted to {.arg x}.",
    x = "The fits failed by: {count_failures(failures)}.",
    i = "Try fewer components, or a simpler model.",
    i = if (suggests_prior(failures, settings)) {
      "{.code prior = TRUE} keeps covariances from becoming singular."
    }
  ))
}

warn_not_converged <- function(candidates, settings) {
  count <- sum(candidates$converged == 0, na.rm = TRUE)
  if (count > 0) {
    warn("convergence", c(
      "{count} fit{?s} did not converge in {settings$iter.max} iteration{?s}.",
      i = "Raise `iter.max` or `tol`."
    ))
  }
}

# The model and G of each candidate, in the core's order.
list_candidates <- function(settings) {
  list(
    model = rep(settings$models, each = length(settings$G)),
    G = rep(settings$G, length(settings$models))
  )
}

# The parameters of `fit` in the form that the core reads.
get_components <- function(fit) UseMethod("get_components")

classify_mixture_rows <- function(fit, x) {
  rows <- cpp_predict_mixture(x, get_components(fit))
  if (anyNA(x)) rows$labels[rowSums(is.na(x)) == ncol(x)] <- NA
  dimnames(rows$z) <- list(rownames(x), seq_len(fit$G))
  list(classification = rows$labels, z = rows$z)
}
