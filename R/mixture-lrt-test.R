# One bootstrap likelihood-ratio test, of a mixture against one with a component more.

check_unweighted <- function(settings) {
  if (!is.null(settings$weights)) {
    abort("argument", c(
      "The bootstrap test simulates a simple random sample, so it cannot use weights.",
      i = "{.code fit_table(fit, vlmr = TRUE)} gives tests that can."
    ))
  }
}

# What a test needs of one fit. `core_parameters` is from the core.
new_tested_mixture <- function(core_parameters, candidates, index, settings) {
  mixture <- list(loglik = candidates$loglik[[index]], df = candidates$df[[index]])
  if (!is.null(settings$level_counts)) {
    components <- as_lca_components(core_parameters, settings$level_counts)
    return(c(mixture, list(components = components, roots = sqrt(components$variances))))
  }
  name <- get_fitted_model_name(settings$models, length(core_parameters$weights))
  parameters <- build_mclust_parameters(core_parameters, name, NULL)
  c(mixture, list(
    components = as_core_components(parameters),
    roots = compute_covariance_roots(parameters, core_parameters$factors)
  ))
}

# Fits the single model of `settings`. Element G of `mixtures` is the tested mixture with
# G components, or NULL.
fit_mixture_series <- function(x, settings) {
  core <- fit_mixtures(x, settings, for_sampling = TRUE)
  mixtures <- vector("list", max(settings$G))
  for (index in which(lengths(core$winners) > 0)) {
    mixtures[[settings$G[[index]]]] <-
      new_tested_mixture(core$winners[[index]], core$cells, index, settings)
  }
  list(mixtures = mixtures, candidates = core$cells, settings = settings)
}

# As fit_mixture_series() at `counts`, but with the solutions that `fit` has from many
# starts.
get_mixture_series <- function(fit, model, counts) {
  settings <- fit$settings
  candidates <- list_candidates(settings)
  is_searched <- settings$nstart > 1 && !is.null(fit[["states"]])
  stored <- which(is_searched & candidates$model == model & candidates$G %in% counts)
  if (settings$nstart == 1) settings$nstart <- default_start_count
  settings$tol <- min(settings$tol, search_tolerance)
  settings[c("models", "G")] <- list(model, setdiff(counts, candidates$G[stored]))
  mixtures <- list()
  if (length(settings$G) > 0) mixtures <- fit_mixture_series(fit$data, settings)$mixtures
  for (index in stored[fit$fits$status[stored] == 0]) {
    restored <- cpp_restore_mixture(fit$data, settings, fit$states[[index]])
    mixtures[[candidates$G[[index]]]] <-
      new_tested_mixture(restored$parameters, fit$fits, index, settings)
  }
  length(mixtures) <- max(counts)
  list(mixtures = mixtures, candidates = fit$fits, settings = settings)
}

# `pair` holds the smaller and the larger tested mixture.
run_ratio_test <- function(x, settings, pair, reps) {
  boot <- cpp_bootstrap_ratios(
    x, settings, reps, pair[[1]]$components, pair[[2]]$components, pair[[1]]$roots,
    by_inversion = RNGkind()[[2]] == "Inversion"
  )
  warn_few_replicates(length(boot$values), reps, boot$failed)
  observed <- 2 * (pair[[2]]$loglik - pair[[1]]$loglik)
  # The smaller mixture is a special case of the larger.
  if (settings$nstart > 1) observed <- max(observed, 0)
  list(
    observed = observed, boot = boot$values[seq_len(reps)], failed = boot$failed,
    p = compute_bootstrap_p(boot$values, observed)
  )
}

compute_bootstrap_p <- function(boot, observed) {
  boot <- boot[!is.na(boot)]
  if (length(boot) > 0) (1 + sum(boot >= observed)) / (length(boot) + 1) else NA_real_
}

# A p-value at or below `bound` is shown as less than the bound.
format_bounded_p <- function(p, bound) {
  text <- formatC(pmax(p, bound), digits = 3, format = "fg", width = 1)
  ifelse(is.na(p), "", paste0(ifelse(p <= bound, "< ", ""), text))
}

warn_few_replicates <- function(fitted_count, reps, failure_count) {
  if (fitted_count < reps) {
    warn("replicates", c(
      "Only {fitted_count} of {reps} bootstrap samples could be fitted, and
       {failure_count} failed.",
      i = "Try fewer components, a simpler model, or `prior = TRUE`."
    ))
  }
}
