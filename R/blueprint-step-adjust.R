# The adjust step, which regresses batches and covariates out of each column, as
# limma::removeBatchEffect() does.

# The names, among `available`, that `adjust_for` or `preserve` refers to, if it is names.
find_covariate_names <- function(value, available, row_count, arg) {
  if (!is.character(value) || !is.null(dim(value))) {
    return(NULL)
  }
  if (length(value) > 0 && all(value %in% available)) {
    return(unique(value))
  }
  if (length(value) != row_count && is.null(names(value))) {
    abort("argument", c(
      "{.arg {arg}} must name columns of the sample data, or have a value for each of the
       {row_count} observations.",
      i = if (length(available) > 0) "The columns are {format_list(available)}."
    ))
  }
}

# A named list with a vector for each covariate, in the order of the rows of `table`.
read_covariates <- function(value, table, arg) {
  if (is.null(value)) {
    return(list())
  }
  available <- names(table$row_data)
  columns <- find_covariate_names(value, available, table$rows$n, arg)
  if (!is.null(columns)) {
    return(table$row_data[columns])
  }
  if (isS4(value) || is.matrix(value)) value <- as.data.frame(value)
  if (is.atomic(value)) {
    return(stats::setNames(align_columns(list(value), NULL, table$rows, arg), arg))
  }
  if (!is.list(value) || length(value) == 0) {
    abort_argument(value, "a vector, a data frame, a matrix or column names", arg)
  }
  names(value) <- get_display_names(names(value), length(value))
  align_columns(value, NULL, table$rows, arg)
}

# The fields of the learning state, and the `columns` of `table` that are not features.
read_adjustment_data <- function(table, adjust_for, preserve) {
  if (is.null(adjust_for) && !is.null(preserve)) {
    abort("argument", "{.arg preserve} applies only with {.arg adjust_for}.")
  }
  find_names <- function(value, arg) {
    find_covariate_names(value, names(table$row_data), table$rows$n, arg)
  }
  stored <- find_names(adjust_for, "adjust_for")
  list(
    adjust_for = read_covariates(adjust_for, table, "adjust_for"),
    preserve = read_covariates(preserve, table, "preserve"),
    has_stored_covariates = !is.null(stored),
    columns = if (is.data.frame(table$values)) {
      match(c(stored, find_names(preserve, "preserve")), names(table$values))
    }
  )
}

# `table` with the values of `adjust_for` for the adjust step of `blueprint`.
supply_covariates <- function(table, blueprint, adjust_for) {
  steps <- blueprint$steps[find_steps(blueprint, "adjust")]
  if (length(steps) == 0) {
    abort("argument", "{.arg like} was not adjusted, so omit {.arg adjust_for}.")
  }
  expected <- steps[[1]]$row_columns
  covariates <- read_covariates(adjust_for, table, "adjust_for")
  if (length(covariates) == 1 && length(expected) == 1) names(covariates) <- expected
  if (!setequal(names(covariates), expected)) {
    abort("argument", "{.arg adjust_for} must have the columns {format_list(expected)}.")
  }
  table$row_data[expected] <- covariates[expected]
  table
}

# A batch has its `levels`, and a numeric covariate its `center`.
learn_covariate_rule <- function(column) {
  is_quantity <- is.numeric(column) || inherits(column, c("Date", "POSIXct", "difftime"))
  if (is_quantity && !are_group_codes(column)) {
    list(center = mean(as.double(column)))
  } else {
    list(levels = if (is.atomic(column)) unique(as.character(sort(column))))
  }
}

# Labelled codes, or consecutive integers from 0 or 1 that repeat, such as batches 1 to 3.
are_group_codes <- function(column) {
  if (is.object(column)) {
    return(inherits(column, "haven_labelled"))
  }
  codes <- sort(unique(column))
  isTRUE(codes[1] %in% 0:1) && all(diff(codes) == 1) &&
    length(codes) <= length(column) / 2
}

# Batches have sum-to-zero contrasts, so the adjusted values keep the mean of the batches.
encode_covariates <- function(covariates, rules, row_count, arg) {
  columns <- Map(function(column, rule, name) {
    source <- if (name == arg) "{.arg {arg}}" else "{.val {name}} of {.arg {arg}}"
    is_valid <- is.atomic(column) && NCOL(column) == 1 &&
      (!is.null(rule$levels) || !is.character(column) && !is.factor(column))
    if (!is_valid) abort("type", paste(source, "must be one vector, of the fitted type."))
    missing <- which(is.na(column) | is.infinite(column))
    if (length(missing) > 0) {
      abort("missing", paste(
        source, "is missing or infinite in {format_indices('row', missing)}."
      ), rows = missing)
    }
    if (is.null(rule$levels)) {
      as.double(column) - rule$center
    } else {
      encode_batch(column, rule$levels, name)
    }
  }, covariates, rules, names(rules))
  matrix(as.double(unlist(columns, use.names = FALSE)), row_count)
}

encode_batch <- function(column, levels, name) {
  codes <- match(as.character(column), levels)
  unseen <- unique(as.character(column[is.na(codes)]))
  if (length(unseen) > 0) {
    abort("type", c(
      "{.val {name}} has batches with no estimated effect: {format_list(unseen)}.",
      i = "The fit's data had {format_list(levels)}. Prepare all batches together."
    ))
  }
  if (length(levels) > 1) stats::contr.sum(length(levels))[codes, ]
}

# The encoded `design` of `adjust_for`, and the `weights` that map a column of features to
# its coefficients.
plan_adjustment <- function(adjust_for, preserve, row_count) {
  rules <- lapply(adjust_for, learn_covariate_rule)
  design <- encode_covariates(adjust_for, rules, row_count, "adjust_for")
  kept <- cbind(1, encode_covariates(
    preserve, lapply(preserve, learn_covariate_rule), row_count, "preserve"
  ))
  full <- qr(cbind(kept, design))
  if (full$rank < qr(kept)$rank + qr(cbind(1, design))$rank - 1) {
    abort("confounded", c(
      "{.arg adjust_for} and {.arg preserve} are confounded.",
      x = "Some of the effect to remove cannot be told from the effect to keep.",
      i = "Tabulate one against the other: each batch needs more than one group."
    ))
  }
  if (full$rank >= row_count) {
    abort("confounded", c(
      "{.arg adjust_for} and {.arg preserve} have a parameter for each observation.",
      i = "A batch must have several observations. Give a number as numeric, not as text."
    ))
  }
  # A column that repeats earlier ones is pivoted past the rank, and gets no coefficient.
  used <- seq_len(full$rank)
  weights <- matrix(0, row_count, ncol(full$qr))
  weights[, full$pivot[used]] <- t(backsolve(
    qr.R(full)[used, used, drop = FALSE], t(qr.Q(full)[, used, drop = FALSE])
  ))
  list(
    rules = rules, design = design,
    weights = weights[, -seq_len(ncol(kept)), drop = FALSE]
  )
}

# A row for each column of `x`.
estimate_coefficients <- function(x, adjustment) {
  if (is_sparse(x)) {
    cpp_multiply_sparse_features(x, adjustment$weights, TRUE)
  } else {
    multiply_features(t(x), adjustment$weights)
  }
}

subtract_effects <- function(x, design, coefficients) {
  x <- drop_blueprint(x)
  if (is_sparse(x)) {
    subtract_terms(x, design, coefficients)
  } else {
    x - multiply_features(design, t(coefficients))
  }
}

# NULL if there is nothing to remove, as with one batch.
plan_state_adjustment <- function(state) {
  if (length(state$adjust_for) > 0) {
    adjustment <- plan_adjustment(state$adjust_for, state$preserve, nrow(state$x))
    if (ncol(adjustment$design) > 0) adjustment
  }
}

learn_adjustment <- function(state) {
  adjustment <- plan_state_adjustment(state)
  if (is.null(adjustment)) {
    return(state)
  }
  if (anyNA(state$x)) {
    abort("missing", '{.arg adjust_for} needs every value: use {.code na = "impute"}.')
  }
  coefficients <- estimate_coefficients(state$x, adjustment)
  names <- names(adjustment$rules)
  # Covariates that are not part of the table are kept, so that its rows are recognised.
  known_rows <- if (!state$has_stored_covariates) {
    list(hashes = hash_projected_rows(state$x), design = adjustment$design)
  }
  state$blueprint <- add_step(
    state$blueprint, "adjust",
    as_column_list(coefficients, paste0("V", seq_len(ncol(coefficients)))),
    rules = adjustment$rules, known_rows = known_rows, row_columns = names,
    description = paste(
      "adjusted for",
      join_with_and(replace(names, names == "adjust_for", "the given covariate"))
    )
  )
  state$x <- subtract_effects(state$x, adjustment$design, coefficients)
  state
}

#' @export
apply_step.steady_step_adjust <- function(step, x) {
  names <- names(step$rules)
  design <- if (all(names %in% names(step[["row_data"]]))) {
    encode_covariates(step$row_data[names], step$rules, nrow(x), "adjust_for")
  } else {
    look_up_design(step$known_rows, x, names)
  }
  subtract_effects(x, design, do.call(cbind, step$parameters))
}

# One product reads a sparse matrix without making it dense.
hash_projected_rows <- function(x) {
  cpp_hash_rows(multiply_features(x, matrix(2 + sin(seq_len(ncol(x))))), 1L)
}

look_up_design <- function(known_rows, x, names) {
  hashes <- hash_projected_rows(x)
  if (identical(hashes, known_rows$hashes)) {
    return(known_rows$design)
  }
  rows <- match(hashes, known_rows$hashes)
  if (anyNA(rows) || any(hashes %in% find_ambiguous_hashes(known_rows))) {
    abort("columns", c(
      "The fit's features were adjusted for covariates that the new rows lack.",
      i = if (is.null(known_rows)) "Include {format_list(names)} in their sample data.",
      i = "Give them with {.code prepare_features(new, like = fit, adjust_for = )}."
    ))
  }
  known_rows$design[rows, , drop = FALSE]
}

# Those of equal rows whose covariates differ.
find_ambiguous_hashes <- function(known_rows) {
  hashes <- known_rows$hashes
  design <- known_rows$design
  hashes[rowSums(design != design[match(hashes, hashes), , drop = FALSE]) > 0]
}
