# A value, and the state in which computing it from `seed` leaves the generator.
run_seeded <- function(seed, code) {
  withr::local_seed(seed)
  list(value = code, state = globalenv()$.Random.seed)
}

# ConsensusClusterPlus with its plots left out, which take most of its time.
run_reference_consensus <- function(x, ..., seed) {
  run <- ConsensusClusterPlus::ConsensusClusterPlus
  skipped <- c("heatmap", "legend", "CDF", "clusterTrackingPlot")
  environment(run) <- list2env(
    sapply(skipped, function(name) function(...) NULL),
    parent = environment(run)
  )
  run_seeded(seed, suppressWarnings(suppressMessages(
    run(if (inherits(x, "dist")) x else t(x), ..., seed = seed)
  )))
}

# Consensus as it is defined, from a matrix of labels with a column for each resample.
compute_naive_consensus <- function(labels) {
  drawn <- tcrossprod(!is.na(labels))
  together <- Reduce(`+`, lapply(seq_len(ncol(labels)), function(rep) {
    id <- labels[, rep]
    outer(id, id, function(a, b) !is.na(a + b) & a == b & a > 0)
  }))
  diag(together) <- diag(drawn)
  together / replace(drawn, drawn == 0, NA)
}

# A result without the fields that describe how it was asked for, and without the wording
# of failures, which for a function called from R is that of its own error.
extract_figures <- function(result) {
  result <- unclass(result)
  result$failures$reason <- NULL
  method_fields <- c("method", "call", "FUNcluster", "fit", "refit", "unconverged")
  result[setdiff(names(result), method_fields)]
}
