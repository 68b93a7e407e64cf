# The data of a three-step model: a formula's variables, matched to a clustering's rows.

# For the rows that have a cluster and every variable: the model matrix `x`, the
# `response` if any, their `labels` and `sampling`. `classification` is a latent model's
# table, or NULL; it and the clusters' `sizes` are those of all rows. A model that
# `is_joint`, as one of several outcomes is, keeps the rows whose outcomes are missing.
prepare_class_data <- function(fit, formula, data, weights, design, k, has_response,
                               is_joint = FALSE) {
  partition <- as_partition(fit, k, arg = "fit")
  if (length(partition$levels) < 2) {
    abort("size", "{.arg fit} must have at least 2 clusters.")
  }
  frame <- build_model_frame(formula, data, has_response)
  rows <- get_partition_rows(partition)
  data_rows <- match_data_rows(data, fit, rows, "data")
  latent <- align_latent_model(fit, k, partition, rows)
  if (is_string(weights)) {
    column <- find_index(weights, names(data), ncol(data), "weights", "data", "column")
    weights <- data[[column]]
  }
  if (NROW(weights) == nrow(data) && is.null(names(weights))) {
    weights <- weights[data_rows]
  }
  sampling <- resolve_sampling(weights, design, fit, rows) %||%
    inherit_sampling(fit, k, partition, rows)
  codes <- replace(partition$id, partition$id == 0L, NA)
  # A row that `data` lacks has no weight there.
  if (!is.null(weights)) codes[is.na(data_rows)] <- NA
  labels <- exclude_unsampled_rows(new_factor(codes, partition$levels), sampling)
  is_joint <- is_joint || has_response && NCOL(frame[[1]]) > 1
  required <- if (is_joint) replace(frame, 1, TRUE) else frame
  used <- which(!is.na(labels) & stats::complete.cases(required)[data_rows])
  frame <- droplevels(frame[data_rows[used], , drop = FALSE])
  check_class_rows(labels[used])
  labelled <- which(!is.na(labels))
  sizes <- if (is.null(latent)) {
    sum_by_code(sampling$weights[labelled], labels[labelled])
  } else {
    colSums(
      latent$probabilities[labelled, , drop = FALSE] * (sampling$weights[labelled] %||% 1)
    )
  }
  list(
    x = build_model_matrix(frame), response = stats::model.response(frame),
    labels = labels[used], sampling = select_sampling_rows(sampling, used),
    classification = if (!is.null(latent)) {
      check_classification(
        compute_classification_table(latent$probabilities, labels, sampling$weights)
      )
    },
    sizes = sizes, omitted_count = sum(!is.na(labels)) - length(used),
    variable_labels = add_level_labels(collect_variable_labels(data), frame)
  )
}

# Extends the variable `labels` to the terms that model.matrix() names by a column of
# `frame` and one of its levels.
add_level_labels <- function(labels, frame) {
  c(labels, unlist(lapply(intersect(names(labels), names(frame)), function(name) {
    levels <- levels(frame[[name]])
    stats::setNames(
      paste0(labels[[name]], ": ", levels, recycle0 = TRUE),
      paste0(name, levels, recycle0 = TRUE)
    )
  })))
}

build_model_frame <- function(formula, data, has_response) {
  check_supplied(formula, "formula")
  check_supplied(data, "data")
  if (!rlang::is_formula(formula, lhs = has_response)) {
    example <- if (has_response) "score ~ age + sex" else "~ age + sex"
    abort_argument(formula, paste("a formula such as", example), "formula")
  }
  if (!is.data.frame(data)) abort_argument(data, "a data frame", "data")
  responses <- all.vars(rlang::f_lhs(formula))
  variables <- all.vars(stats::terms(formula, data = data))
  for (name in intersect(variables, names(data))) {
    if (inherits(data[[name]], "haven_labelled")) {
      check_declared_codes(data[[name]], name, "data")
      read_column <- if (name %in% responses) get_labelled_codes else read_labelled
      data[[name]] <- read_column(data[[name]])
    }
  }
  # cbind() would replace a factor by its codes.
  factors <- Filter(function(name) is.factor(data[[name]]), list_bound_outcomes(formula))
  if (length(factors) > 0) {
    abort("type", "Outcome {format_list(factors)} must be numeric or logical.")
  }
  frame <- tryCatch(
    stats::model.frame(formula, data, na.action = stats::na.pass),
    error = function(error) {
      abort("argument", c(
        "{.arg formula} cannot be evaluated in {.arg data}.",
        x = "{conditionMessage(error)}"
      ))
    }
  )
  terms <- attr(frame, "terms")
  if (attr(terms, "intercept") == 0 || !is.null(attr(terms, "offset"))) {
    abort("argument", "{.arg formula} must have an intercept, and no offset.")
  }
  if (nrow(frame) != nrow(data)) {
    abort(
      "size",
      "The variables of {.arg formula} must have a value for each row of {.arg data}."
    )
  }
  frame
}

# The bare column names in the response `cbind(...)` of `formula`.
list_bound_outcomes <- function(formula) {
  response <- rlang::f_lhs(formula)
  if (rlang::is_call(response, "cbind")) {
    as.character(Filter(is.name, as.list(response)[-1]))
  }
}

check_class_rows <- function(labels) {
  empty <- levels(labels)[tabulate(labels, nlevels(labels)) == 0]
  if (length(empty) > 0) {
    abort("missing", paste(
      "No row of {format_indices('cluster', seq_along(empty), empty)} has every variable",
      "of {.arg formula}."
    ))
  }
}

check_classification <- function(table) {
  if (is.null(compute_bch_weights(table))) {
    abort("fit", c(
      "The classification table of {.arg fit} is singular.", i = "Try fewer classes."
    ))
  }
  table
}

build_model_matrix <- function(frame) {
  covariates <- frame[setdiff(seq_along(frame), attr(attr(frame, "terms"), "response"))]
  value_counts <- vapply(covariates, function(column) NROW(unique(column)), 0L)
  if (any(value_counts < 2)) {
    constant <- names(covariates)[value_counts < 2]
    abort("argument", "{format_list(constant)} in {.arg formula} does not vary.")
  }
  is_identifier <- value_counts > 100 &
    vapply(covariates, function(column) is.factor(column) || is.character(column), NA)
  if (any(is_identifier)) {
    abort("type", c(
      "{format_list(names(covariates)[is_identifier])} in {.arg formula}
       has over 100 categories.",
      i = "Leave out identifiers, and convert numbers that were read as text."
    ))
  }
  x <- stats::model.matrix(attr(frame, "terms"), frame)
  is_infinite <- colSums(!is.finite(x)) > 0
  if (any(is_infinite)) {
    abort(
      "missing",
      "{format_list(colnames(x)[is_infinite])} in {.arg formula} has infinite values."
    )
  }
  decomposition <- qr(x)
  if (decomposition$rank < ncol(x)) {
    abort("argument", paste(
      "{format_list(colnames(x)[decomposition$pivot[-seq_len(decomposition$rank)]])} in",
      "{.arg formula} is a linear combination of other terms."
    ))
  }
  x
}

# The columns of broom's tidy() for `estimates` with standard errors `se`. `df` is that of
# the t distribution.
tabulate_coefficients <- function(estimates, se, df, level = 0.95) {
  estimates <- as.vector(estimates)
  margin <- stats::qt((1 + level) / 2, df) * se
  list(
    estimate = estimates, std.error = se, statistic = estimates / se,
    p.value = 2 * stats::pt(-abs(estimates / se), df), conf.low = estimates - margin,
    conf.high = estimates + margin
  )
}

# The fields that both kinds of model have.
describe_class_data <- function(prepared, formula) {
  list(
    n = length(prepared$labels), omitted_count = prepared$omitted_count,
    formula = paste(deparse(formula), collapse = " "),
    df_residual = prepared$sampling$df %||% Inf,
    classification = prepared$classification,
    is_latent = !is.null(prepared$classification),
    is_weighted = !is.null(prepared$sampling), variable_labels = prepared$variable_labels
  )
}

format_class_data <- function(model) {
  paste0(
    format_count(model$n, if (model$is_weighted) "weighted row" else "row"),
    if (model$omitted_count > 0) {
      paste0("; ", format_integers(model$omitted_count), " with missing values left out")
    },
    if (model$is_latent) "; corrected for misclassification",
    if (model$is_latent && identical(model$method, "ml")) " by maximum likelihood", "."
  )
}
