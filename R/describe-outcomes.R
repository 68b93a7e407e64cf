# The tables of all outcomes.

# `labels` is NA for noise and for rows that are left out. `probabilities` are a latent
# model's, or NULL for no correction. `x` and `fit_features` reveal circular outcomes.
describe_outcomes <- function(outcomes, labels, probabilities, sampling, x,
                              fit_features) {
  is_timed <- vapply(outcomes, inherits, NA, "Surv")
  classification <- bch_weights <- NULL
  if (!all(is_timed) && NCOL(probabilities) > 1) {
    classification <- compute_classification_table(
      probabilities, labels, sampling$weights
    )
    bch_weights <- compute_bch_weights(classification)
    if (is.null(bch_weights)) {
      classification <- NULL
      warn("bch", c(
        "The outcomes are not corrected for misclassification.",
        i = "Some class is the likeliest for no row. Try fewer classes."
      ))
    }
  }
  described <- Map(function(values, name) {
    tables <- describe_observed_rows(values, name, labels, bch_weights, sampling)
    if (name %in% fit_features || is_feature(values, x)) {
      tables <- remove_tests(tables, name)
    }
    lapply(Filter(length, tables), function(table) {
      c(list(outcome = rep(name, length(table[[1]]))), table)
    })
  }, outcomes, names(outcomes))
  table_names <- c("outcomes", "totals", "contrasts", "tests", "survival", "curves")
  stacked <- lapply(stats::setNames(nm = table_names), function(table_name) {
    tables <- Filter(length, lapply(described, `[[`, table_name))
    if (length(tables) > 0) list2DF(lapply(stack_columns(tables), unname))
  })
  c(stacked, list(classification = classification))
}

describe_observed_rows <- function(values, name, labels, bch_weights, sampling) {
  if (anyNA(values) || anyNA(unclass(labels))) {
    rows <- which(!is.na(values) & !is.na(labels))
    if (length(rows) == 0) {
      abort(
        "missing", "Outcome {.val {name}} is missing in every row that is in a cluster."
      )
    }
    values <- values[rows]
    labels <- labels[rows]
    sampling <- select_sampling_rows(sampling, rows)
  }
  if (inherits(values, "Surv")) {
    describe_survival(values, labels, sampling)
  } else {
    describe_outcome(values, labels, bch_weights, sampling)
  }
}

remove_tests <- function(tables, name) {
  warn("circular", c(
    "Outcome {format_list(name)} is one of the features, so it is not tested.",
    i = "Clusters differ on the features that made them, even in pure noise."
  ))
  tables$tests <- new_test_row(
    "none: it is a feature", effect_size = tables$tests$effect_size
  )
  tables$contrasts <- NULL
  tables
}

# Whether a column of `x` holds these values, in any units.
is_feature <- function(values, x) {
  if (is.factor(values) && nlevels(values) == 2) values <- as.integer(values)
  if (is.object(values) || length(values) < 4) {
    return(FALSE)
  }
  find_collinear <- function(values, x, otherwise) {
    x <- as_dense_matrix(x, "x")
    use <- if (anyNA(x) || anyNA(values)) "pairwise.complete.obs" else "everything"
    is_collinear <- abs(suppressWarnings(stats::cor(values, x, use = use))) > 1 - 1e-10
    which(replace(is_collinear, is.na(is_collinear), otherwise))
  }
  # A few rows rule out most columns.
  rows <- space_indices(length(values), 100)
  candidates <- find_collinear(values[rows], x[rows, , drop = FALSE], !is_sparse(x))
  x <- x[, candidates, drop = FALSE]
  if (ncol(x) == 0) {
    return(FALSE)
  }
  # Any two rows lie on a line, so a column with few values in common shows nothing.
  collinear <- x[!is.na(values), find_collinear(values, x, FALSE), drop = FALSE]
  any(colSums(!is.na(collinear)) >= 4)
}
