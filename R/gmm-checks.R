# The checks of fit_gmm()'s data.

# The points to fit, without the rows that `na` omits, and with their `sampling`.
mold_gmm <- function(x, na, weights = NULL) {
  split <- split_weight_column(x, weights)
  x <- split$x
  na <- check_choice(na, gmm_na_choices)
  points <- rlang::try_fetch(
    mold_features(x, finite = na == "fail", min_rows = 2),
    steadyclust_error_missing = function(error) {
      hint <- 'A mixture can also use incomplete rows as they are: `na = "fiml"`.'
      if (isTRUE(grepl("missing", error$what))) error$body <- c(error$body, i = hint)
      rlang::cnd_signal(error)
    }
  )
  x <- points$values <- drop_blueprint(points$values)
  if (na != "fail") check_usable_values(x, na)
  dropped <- if (anyNA(x)) which(rowSums(is.na(x)) >= if (na == "omit") 1 else ncol(x))
  if (length(dropped) > 0) {
    inform("omitted", paste(
      "Left out {format_indices('row', dropped, rownames(x))}, with",
      if (na == "omit") "missing values." else "no values at all."
    ))
    check_enough_rows(nrow(x) - length(dropped), 2, "x")
  }
  points <- omit_rows(points, unname(dropped))
  points$sampling <- resolve_mixture_sampling(split$weights, NULL, points$input)
  points
}

check_gmm_columns <- function(x, models) {
  check_continuous_columns(x)
  if (any(is_full_model(models))) check_independent_columns(x)
}

check_independent_columns <- function(x) {
  scaling <- compute_column_scaling(x, TRUE, TRUE)
  decompose_rows <- function(rows) {
    sample <- standardise_columns(x[rows, , drop = FALSE], scaling$center, scaling$scale)
    qr(cbind(1, sample), tol = 1e-7)
  }
  rows <- if (anyNA(x)) which(stats::complete.cases(x)) else seq_len(nrow(x))
  sample_size <- 10 * ncol(x)
  has_few_rows <- length(rows) <= if (length(rows) < nrow(x)) sample_size else ncol(x)
  # If a sample of the rows has full rank, so have all.
  if (has_few_rows || decompose_rows(utils::head(rows, sample_size))$rank > ncol(x)) {
    return(invisible())
  }
  decomposition <- decompose_rows(rows)
  redundant <- sort(decomposition$pivot[-seq_len(decomposition$rank)]) - 1L
  if (length(redundant) > 0) {
    abort("redundant", c(
      "The other columns of {.arg x} determine
       {format_indices('column', redundant, colnames(x))}.",
      x = "A total, or shares that add up to 1, makes every covariance matrix singular.",
      i = paste(
        "Leave {cli::qty(length(redundant))}{?it/them} out, or ask only for models",
        'without covariances, such as {.code modelNames = "VVI"}.'
      )
    ), columns = redundant)
  }
}

check_gmm_memory <- function(x, settings) {
  # The result holds a covariance matrix for each component, whatever the model.
  check_mixture_memory(
    x, settings, 16 * max(settings$G) * ncol(x)^2,
    "Use fewer components, or fewer columns, such as the scores of fit_pca()."
  )
}

# Columns like rating-scale items: a few distinct values, each repeated.
find_discrete_columns <- function(x) {
  max_count <- min(11, nrow(x) / 4)
  is_discrete <- function(values) length(unique(values[!is.na(values)])) <= max_count
  first_rows <- seq_len(min(nrow(x), 50))
  which(vapply(
    seq_len(ncol(x)), function(j) is_discrete(x[first_rows, j]) && is_discrete(x[, j]), NA
  ))
}

warn_discrete_columns <- function(fit) {
  columns <- find_discrete_columns(fit$data)
  if (length(columns) > 0) {
    failure_count <- sum(fit$fits$status > 0)
    small_classes <- describe_small_classes(fit)
    warn("few_values", c(
      "`x` has few distinct values in
       {format_indices('column', columns, fit$input$features)}.",
      "!" = "A Gaussian mixture can take the values themselves for classes.",
      "!" = if (!is.null(small_classes)) "{small_classes}",
      "!" = if (failure_count > 0) "{failure_count} of {length(fit$BIC)} fits failed.",
      i = "Fit them as categories with `fit_lca()`, or average them into scale scores."
    ))
  }
}
