# Sampling weights and survey designs, and the covariance of weighted totals.
#
# A `sampling` is NULL for a simple random sample. Otherwise it has `weights`,
# the `variance_factor` of their sandwich estimator and, for a survey design, the
# `design`, its `df`, and the `design_rows` that the weights belong to.

# The sampling of `rows`, an input record. `weights` and `design` are the user's, and
# default to those that a latent model `fit` was fitted with. A weight is 0 for a row that
# is outside the sample, and callers leave those rows out.
resolve_sampling <- function(weights, design, fit, rows) {
  if (!is.null(weights) && !is.null(design)) {
    abort(
      "argument", "Give {.arg weights} or {.arg design}: a design has its own weights."
    )
  }
  if (!is.null(design)) {
    return(resolve_design(design, fit, rows))
  }
  if (is.null(weights)) {
    return(NULL)
  }
  if (!is.numeric(weights) || NCOL(weights) > 1) {
    abort_argument(weights, "a number for each row, or the name of a column", "weights")
  }
  rows <- add_fit_omissions(rows, fit)
  weights <- align_columns(list(weights), fit, rows, "weights")[[1]]
  new_weighted_sampling(as.double(as_plain_doubles(weights)))
}

new_weighted_sampling <- function(weights) {
  list(
    weights = weights,
    variance_factor = 1 + 1 / max(sum(weights > 0, na.rm = TRUE) - 1, 1)
  )
}

resolve_design <- function(design, fit, rows) {
  if (!inherits(design, c("survey.design", "svyrep.design"))) {
    abort_argument(design, "a design from survey::svydesign() or svrepdesign()", "design")
  }
  check_installed("survey", "to use a survey design")
  loadNamespace("survey")
  design_rows <- match_data_rows(stats::model.frame(design), fit, rows, "design")
  weights <- unlist(stats::weights(design, "sampling"), use.names = FALSE)[design_rows]
  list(
    weights = replace(weights, is.na(design_rows), 0), design = design,
    design_rows = design_rows, df = max(survey::degf(design), 1)
  )
}

# For each of `rows`, its index in the data frame `data`, or NA.
match_data_rows <- function(data, fit, rows, arg) {
  data[[".row_index"]] <- seq_len(nrow(data))
  align_columns(data, fit, add_fit_omissions(rows, fit), arg)[[".row_index"]]
}

# `labels`, with NA where the weight is 0. Every other labelled row needs a valid weight.
# `omitted` has the rows of the user's table that `labels` lacks.
exclude_unsampled_rows <- function(labels, sampling, omitted = NULL) {
  if (is.null(sampling)) {
    return(labels)
  }
  weights <- sampling$weights
  is_invalid <- !is.na(labels) & !(is.finite(weights) & weights >= 0)
  if (any(is_invalid)) {
    abort("argument", c(
      "{.arg weights} is missing, negative or infinite in
       {format_indices('row', which(pad_omitted(is_invalid, omitted)))}.",
      i = "A weight of 0 leaves a row out."
    ))
  }
  labels[weights %in% 0] <- NA
  if (all(is.na(labels))) abort("argument", "{.arg weights} is 0 in every labelled row.")
  labels
}

select_sampling_rows <- function(sampling, rows) {
  if (!is.null(sampling)) {
    sampling$weights <- sampling$weights[rows]
    sampling$design_rows <- sampling$design_rows[rows]
  }
  sampling
}

# Sums of `values` for each code from 1 to `code_count`. NULL `values` are all 1.
sum_by_code <- function(values, codes, code_count = nlevels(codes)) {
  if (is.null(values)) {
    return(as.double(tabulate(codes, code_count)))
  }
  found <- rowsum(values, as.integer(codes))
  replace(double(code_count), as.integer(rownames(found)), found)
}

# For each cluster: its row count `n`, the `total` of its weights and of their squares,
# Kish's `effective_size`, and the `df` of a mean.
compute_cluster_base <- function(labels, sampling, n = sum_by_code(NULL, labels)) {
  n <- as.vector(n)
  weights <- sampling$weights
  total <- if (is.null(weights)) n else sum_by_code(weights, labels)
  square_total <- if (is.null(weights)) n else sum_by_code(weights^2, labels)
  effective_size <- ifelse(n > 1, total^2 / square_total, replace(n, n == 0, NA))
  list(
    n = n, total = total, square_total = square_total, effective_size = effective_size,
    is_weighted = !is.null(weights),
    df = pmax(pmin(effective_size - 1, sampling$df %||% Inf), 1)
  )
}

# The sandwich variance of a mean is too small by one effective row.
correct_variance <- function(variance, base, sampling) {
  factor <- divide_or_na(base$effective_size, base$effective_size - 1)
  variance * factor / (sampling$variance_factor %||% 1)
}

# The covariance of two totals in each cluster: of weighted `residuals`, and of weights.
# Without a design the clusters are independent, and three vectors describe it.
compute_total_covariance <- function(residuals, labels, sampling, base) {
  if (is.null(sampling$design)) {
    if (is.null(sampling)) {
      return(new_total_covariance(sum_by_code(residuals^2, labels), 0, base, NULL))
    }
    weighted <- sampling$weights^2 * residuals
    return(new_total_covariance(
      sum_by_code(weighted * residuals, labels), sum_by_code(weighted, labels), base,
      sampling
    ))
  }
  clusters <- seq_len(nlevels(labels))
  membership <- build_indicators(labels, nlevels(labels))
  full <- compute_score_covariance(cbind(residuals * membership, membership), sampling)
  list(residual = diag(full)[clusters], full = full, df = sampling$df)
}

new_total_covariance <- function(residual, cross, base, sampling) {
  factor <- sampling$variance_factor %||% 1
  list(
    residual = factor * residual, cross = factor * cross,
    size = factor * base$square_total
  )
}

# The covariance as one matrix: the totals of residuals first, then those of weights.
expand_total_covariance <- function(covariance) {
  count <- length(covariance$residual)
  as_block <- function(values) diag(replace(values, is.na(values), 0), count)
  covariance$full %||% rbind(
    cbind(as_block(covariance$residual), as_block(covariance$cross)),
    cbind(as_block(covariance$cross), as_block(covariance$size))
  )
}

# The covariance of the totals of weights in the cells of a table.
compute_cell_covariance <- function(cells, squares, sampling) {
  if (is.null(sampling$design)) {
    return(diag(sampling$variance_factor * as.vector(squares)))
  }
  compute_score_covariance(build_indicators(cells, length(squares)), sampling)
}

build_indicators <- function(codes, code_count) {
  check_memory(
    48 * length(codes) * code_count, "Standard errors under the survey design",
    "Merge some of the clusters or categories."
  )
  diag(code_count)[codes, , drop = FALSE]
}

# The covariance of the weighted column totals of `scores`. Rows of a design that are
# not analysed score 0, as in domain estimation.
compute_score_covariance <- function(scores, sampling) {
  if (is.null(sampling$design)) {
    weighted <- scores * (sampling$weights %||% 1)
    return((sampling$variance_factor %||% 1) * crossprod(weighted))
  }
  design_scores <- matrix(0, nrow(sampling$design), ncol(scores))
  design_scores[sampling$design_rows, ] <- scores
  covariance <- stats::vcov(survey::svytotal(design_scores, sampling$design))
  matrix(covariance, ncol(scores))
}
