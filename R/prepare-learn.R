# Learns a blueprint's steps from training data. Each learn_*() function takes and returns
# a `state`: the matrix `x` so far, the `blueprint` that produced it, and its `rows`.

# `columns` are the indices of the features in `table`, or NULL for all but `excluded`.
# `weights` are the sampling weights of its rows, for imputation and scaling. The other
# arguments are those of prepare_features().
learn_features <- function(table, columns, layout, top, top_by, center, scale,
                           excluded = NULL, transform = "none", cofactor = 1,
                           adjust_for = NULL, preserve = NULL, weights = NULL) {
  if (!is.null(top)) top <- check_count(top)
  top_by <- check_choice(top_by, c("variance", "mad", "trend"))
  transform <- check_choice(transform, transform_names)
  cofactor <- check_number(cofactor, above = 0)
  covariates <- read_adjustment_data(table, adjust_for, preserve)
  excluded <- union(excluded, covariates$columns)
  if (transform == "none" && is.null(adjust_for)) {
    table$values <- densify_small(table$values)
  }
  # A library size counts every feature of a matrix, whichever are selected.
  selects_late <- transform == "counts" && !is.null(columns) &&
    !is.data.frame(table$values)
  first_columns <- if (selects_late) seq_len(ncol(table$values)) else columns
  state <- c(read_training_data(table, first_columns, layout, excluded), covariates)
  state$weights <- weights
  if (selects_late) {
    check_usable_values(state$x, layout$na)
    state <- keep_columns(learn_transform(state, transform, cofactor), columns)
  }
  state$center <- check_per_column(center, state$x, c("mean", "median"))
  state$scale <- check_per_column(scale, state$x, positive = TRUE)
  state <- learn_blank_cells(state, layout$na)
  if (!table$is_literal && !is_sparse(state$x)) check_no_total_row(state$x)
  if (!selects_late) state <- learn_transform(state, transform, cofactor)
  if (!is.null(top)) state <- learn_top_features(state, top, top_by)
  state <- learn_varying_features(state, layout$na, drop_residue = !table$is_literal)
  state <- learn_imputation(state, layout$na)
  state <- learn_adjustment(state)
  state <- learn_scaling(state)
  new_features(state$x, state$blueprint, state$rows)
}

read_training_data <- function(table, columns, layout, excluded) {
  is_selected <- !is.null(columns)
  columns <- columns %||% setdiff(seq_len(ncol(table$values)), excluded)
  values <- take_columns(table$values, columns)
  if (identical(table$rows$name_source, "id") && !is.null(table$id)) {
    check_unique_ids(table)
  }
  is_trusted <- c(table$is_literal, is_selected, !is.null(table$mark), is_sparse(values))
  if (!any(is_trusted)) {
    check_feature_columns(table$untransposed %||% values)
  }
  x <- drop_blueprint(
    as_features(values, FALSE, 2, is_literal = table$is_literal, keeps_sparse = TRUE)
  )
  if (!identical(rownames(x), table$rows$row_names)) rownames(x) <- table$rows$row_names
  layout["id"] <- list(table$id)
  blueprint <- start_blueprint(table, layout)
  # A matrix column of a data frame spreads over several features.
  blueprint <- if (ncol(x) == length(columns)) {
    add_select_step(blueprint, columns)
  } else {
    new_blueprint(describe_columns(x), layout)
  }
  row_data <- table$row_data[intersect(".library_size", names(table$row_data))]
  list(x = x, blueprint = blueprint, rows = table$rows, row_data = row_data)
}

# A marked table continues the blueprint that produced it.
start_blueprint <- function(table, layout) {
  blueprint <- table$mark$blueprint
  if (is.null(blueprint)) {
    return(new_blueprint(describe_columns(table$values), layout))
  }
  if (!is.null(table$id)) {
    scaling <- get_scaling(blueprint)
    blueprint <- new_blueprint(describe_columns(table$values), layout)
    return(add_scale_step(blueprint, scaling$center, scaling$scale, is_external = TRUE))
  }
  if (blueprint$layout$na %in% c("fail", "keep") && layout$na != "fail") {
    blueprint$layout$na <- layout$na
    blueprint$steps[find_steps(blueprint, "impute")] <- NULL
  }
  blueprint
}

keep_columns <- function(state, indices, description = NULL) {
  state$x <- take_columns(state$x, indices)
  state$blueprint <- add_select_step(state$blueprint, indices, description = description)
  for (name in c("center", "scale")) {
    if (is.numeric(state[[name]])) state[[name]] <- state[[name]][indices]
  }
  state
}

drop_rows <- function(state, indices) {
  if (length(indices) > 0) {
    state$x <- state$x[-indices, , drop = FALSE]
    state$weights <- state$weights[-indices]
    for (name in c("row_data", "adjust_for", "preserve")) {
      state[[name]] <- lapply(state[[name]], `[`, -indices)
    }
  }
  state$rows <- omit_input_rows(state$rows, indices)
  state
}

learn_blank_cells <- function(state, na) {
  if (anyNA(state$x)) {
    blank <- find_blank_cells(state$x, state$rows)
    state <- keep_columns(state, setdiff(seq_len(ncol(state$x)), blank$columns))
    if (na != "keep") state <- drop_rows(state, blank$rows)
    check_enough_rows(nrow(state$x), 2, "x")
  }
  check_usable_values(state$x, na)
  state
}

# Constant columns are found before rows are omitted, so that a nearly empty column does
# not remove every row, and after, since a column may vary only in the omitted rows.
learn_varying_features <- function(state, na, drop_residue) {
  all <- seq_len(ncol(state$x))
  constant <- find_constant_columns(state$x)
  if (drop_residue && !is_sparse(state$x)) {
    constant <- union(constant, find_residue_columns(state$x))
  }
  varying <- setdiff(all, constant)
  if (length(varying) > 0) {
    omitted <- handle_missing_values(take_columns(state$x, varying), na, min_rows = 2)
    state <- drop_rows(state, omitted)
    if (length(omitted) > 0) {
      varying <- setdiff(varying, cpp_find_constant_columns(state$x))
    }
  }
  if (length(varying) == 0) {
    abort("constant", "Every feature of {.arg x} is constant, so it cannot be clustered.")
  }
  dropped <- setdiff(all, varying)
  if (length(dropped) > 0) {
    warn("constant", paste(
      "Dropped {format_count(length(dropped), 'feature')}, constant up to rounding:",
      "{format_indices('column', dropped, colnames(state$x))}."
    ))
  }
  keep_columns(state, varying, describe_constant_features(length(dropped)))
}

# Columns of the size of the rounding error of the largest. The first rows suffice to
# exclude nearly every column.
find_residue_columns <- function(x) {
  compute_sizes <- function(x) sqrt(colMeans(x^2, na.rm = TRUE))
  head_sizes <- compute_sizes(x[seq_len(min(nrow(x), 8)), , drop = FALSE])
  candidates <- which(!head_sizes > 1e-13 & head_sizes > 0)
  sizes <- compute_sizes(x[, candidates, drop = FALSE])
  ratios <- sizes / max(head_sizes, 0, na.rm = TRUE)
  unname(candidates[which(sizes < 1e-13 & ratios > 1e-20 & ratios < 1e-13)])
}

learn_imputation <- function(state, na) {
  is_median <- identical(state$center, "median")
  fill <- compute_weighted_centres(state$x, state$weights, is_median)
  state$blueprint <- add_impute_step(
    state$blueprint, fill, if (is_median) "median" else "mean"
  )
  if (na == "impute") state <- run_last_step(state)
  state
}

learn_scaling <- function(state) {
  scaling <- compute_column_scaling(state$x, state$center, state$scale, state$weights)
  if (is.null(scaling$center %||% scaling$scale)) {
    return(state)
  }
  state$blueprint <- add_scale_step(
    state$blueprint, scaling$center, scaling$scale,
    describe_scaling(state$center, state$scale)
  )
  run_last_step(state)
}

run_last_step <- function(state) {
  steps <- bind_row_data(utils::tail(state$blueprint$steps, 1), state$row_data)
  state$x <- apply_step(steps[[1]], state$x)
  state
}

describe_constant_features <- function(count) {
  if (count > 0) paste("cleared of", format_count(count, "constant one"))
}

describe_scaling <- function(center, scale) {
  is_estimated <- !is.numeric(center) && !isFALSE(center)
  statistic <- if (identical(center, "median")) "median" else "mean"
  spread <- if (is_estimated && statistic == "mean") "variance" else "root mean square"
  c(
    if (is.numeric(center)) "centred on given values",
    if (is_estimated) paste0("centred on their ", statistic, "s"),
    if (is.numeric(scale)) "divided by given values",
    if (isTRUE(scale)) paste("scaled to unit", spread)
  )
}
