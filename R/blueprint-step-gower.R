# The step that encodes mixed columns for the Gower distance, by one rule per column.

# In the order of the core's GowerKind.
gower_kinds <- c("interval", "category", "presence")

mold_gower <- function(x, finite, min_rows, arg) {
  x <- as_gower_table(x)
  if (is.data.frame(x)) {
    if (ncol(x) == 0) abort("size", "{.arg {arg}} has no columns.")
    check_enough_rows(nrow(x), min_rows, arg)
    rows <- list(name_source = get_name_source(x))
    blueprint <- new_blueprint(describe_columns(x))
  } else {
    points <- mold_features(x, finite = FALSE, min_rows, arg)
    x <- points$values
    rows <- points$input
    blueprint <- rows$blueprint
  }
  columns <- read_gower_columns(x, arg)
  rules <- lapply(columns, learn_gower_rule)
  check_no_name_column(columns, rules, arg)
  blueprint <- add_gower_step(blueprint, rules)
  values <- encode_gower_columns(x, rules, arg, columns)
  if (finite) check_enough_answers(values, arg)
  rows$hashes <- hash_rows(values, blueprint)
  as_gower_points(new_points(values, new_input(values, blueprint, rows)))
}

as_gower_table <- function(x) {
  is_categorical <- is.factor(x) || (is.atomic(x) && (is.character(x) || is.logical(x)))
  if (is_categorical) as_plain_frame(x) else x
}

add_gower_step <- function(blueprint, rules) {
  add_step(blueprint, "gower", list(rules = rules), stage = "clustered")
}

#' @export
apply_step.steady_step_gower <- function(step, x) {
  encode_gower_columns(x, step$parameters$rules, "newdata")
}

get_gower_rules <- function(blueprint) {
  blueprint$steps[[find_steps(blueprint, "gower")]]$parameters$rules
}

# Adds the fields that the core reads to points whose values are already encoded.
as_gower_points <- function(points, blueprint = points$input$blueprint) {
  kinds <- vapply(get_gower_rules(blueprint), `[[`, "", "kind")
  points[c("metric", "kinds", "weights")] <- list(
    "gower", match(kinds, gower_kinds) - 1L, rep(1, length(kinds))
  )
  points
}

check_no_name_column <- function(columns, rules, arg) {
  is_name <- mapply(function(column, rule) {
    is.character(column) && length(column) > 10 && length(rule$levels) == length(column)
  }, columns, rules, USE.NAMES = FALSE)
  if (any(is_name)) {
    abort("type", c(
      "{.arg {arg}} has different text in every row of
       {format_indices('column', which(is_name), names(columns))}.",
      i = "If it names the rows, remove it or make it the row names.",
      i = "If it is a feature, make it a factor."
    ), columns = which(is_name))
  }
}

# A nearly empty row is at distance 0 from many rows, and so becomes their medoid.
check_enough_answers <- function(values, arg) {
  rows <- if (anyNA(values)) unname(which(rowSums(!is.na(values)) <= ncol(values) / 4))
  if (length(rows) > 0) {
    abort("missing", c(
      "{.arg {arg}} is nearly empty in {format_indices('row', rows, rownames(values))}.",
      x = "A row with at most a quarter of its values has no reliable Gower distance.",
      i = "Remove those rows."
    ), rows = rows)
  }
}

# The columns of a data frame or a matrix, as plain vectors and factors.
read_gower_columns <- function(x, arg) {
  if (!is.data.frame(x)) {
    return(lapply(as_column_list(x, colnames(x)), unname))
  }
  columns <- as.list(x)
  invalid <- which(!vapply(columns, function(column) {
    NCOL(column) == 1 &&
      (is_numeric_column(column) || is.factor(column) || is.character(column))
  }, NA, USE.NAMES = FALSE))
  if (length(invalid) > 0) {
    abort("type", c(
      "{.arg {arg}} cannot have {format_indices('column', invalid, names(columns))}.",
      i = "Each column must be one vector of numbers, categories or logical values."
    ), columns = invalid)
  }
  Map(function(column, name) {
    check_declared_codes(column, name, arg)
    if (inherits(column, "haven_labelled")) column <- read_labelled(column)
    is_number <- is_numeric_column(column) && !is.logical(column)
    if (is_number) as_plain_doubles(column) else column
  }, columns, names(columns))
}

learn_gower_rule <- function(column) {
  if (is.logical(column)) {
    return(list(kind = "presence"))
  }
  if (!is_numeric_column(column) && !is.ordered(column)) {
    return(list(kind = "category", levels = unique(as.character(column[!is.na(column)]))))
  }
  learn_interval_rule(column)
}

learn_interval_rule <- function(column) {
  extent <- cpp_compute_range(as.double(column))
  span <- extent$highest - extent$lowest
  # A huge span encodes a column that is constant up to rounding as 0.
  is_constant <- length(cpp_find_constant_columns(matrix(as.double(column)))) > 0
  if (is_constant && isTRUE(span > 0)) span <- 1e300
  list(
    kind = "interval", levels = levels(column),
    lowest = if (span >= 0 && is.finite(span)) extent$lowest else 0,
    span = if (!isTRUE(span > 0) || !is.finite(span)) 1 else span
  )
}

# NULL if `column` is not of the rule's kind.
encode_gower_column <- function(column, rule, name, arg) {
  if (rule$kind == "presence") {
    return(
      if (is_numeric_column(column) && all(column %in% c(0, 1, NA))) as.double(column)
    )
  }
  if (!is.null(rule$levels)) {
    if (isTRUE(rule$is_blank_missing)) column <- replace_blank_text(column)
    # Converting every number to text would take most of the time.
    distinct <- unique(column)
    codes <- match(as.character(distinct), rule$levels)[match(column, distinct)]
    unseen <- unique(as.character(column[is.na(codes) & !is.na(column)]))
    if (length(unseen) > 0) {
      abort("type", c(
        "Column {.val {name}} of {.arg {arg}} has unseen levels: {format_list(unseen)}.",
        i = "The fit's data had {format_list(rule$levels)}."
      ), columns = name)
    }
    column <- as.double(codes)
  }
  if (rule$kind == "category") {
    column
  } else if (is_numeric_column(column)) {
    (as.double(column) - rule$lowest) / rule$span
  }
}

encode_gower_columns <- function(x, rules, arg, columns = read_gower_columns(x, arg)) {
  # Filled in place, so that only one encoded column is held beside the matrix.
  values <- matrix(0, nrow(x), length(rules))
  invalid <- integer()
  for (j in seq_along(rules)) {
    codes <- encode_gower_column(columns[[j]], rules[[j]], names(rules)[j] %||% j, arg)
    if (is.null(codes)) invalid <- c(invalid, j) else values[, j] <- codes
  }
  if (length(invalid) > 0) {
    abort("type", c(
      "{.arg {arg}} has another type than the fit's data in
       {format_indices('column', invalid, names(columns))}.",
      i = "Give numbers and logical values where the fit had them."
    ), columns = invalid)
  }
  row_names <- if (is.data.frame(x)) get_explicit_row_names(x) else rownames(x)
  dimnames(values) <- list(row_names, names(columns))
  if (any(is.infinite(values))) abort_not_finite(replace(values, is.na(values), 0), arg)
  values
}

are_valid_weights <- function(weights) {
  is.numeric(weights) && all(is.finite(weights) & weights >= 0) && any(weights > 0) &&
    is.finite(sum(weights))
}

# One for each column, in their order, from any that the user gave.
check_gower_weights <- function(weights, points) {
  if (is.null(weights)) {
    return(points$weights)
  }
  if (points$metric != "gower") {
    abort("argument", "{.arg weights} applies only to the {.val gower} distance.")
  }
  count <- points$input$n_features
  if (!length(weights) %in% c(1, count) || !are_valid_weights(weights)) {
    expected <- "of at least 0 (one for each column, and not all 0)"
    abort_argument(weights, paste(format_count(count, "number"), expected), "weights")
  }
  features <- points$input$features
  if (is_name_permutation(names(weights), features)) {
    weights <- weights[match(features, names(weights))]
  } else if (!is.null(names(weights)) && !identical(names(weights), features)) {
    abort("argument", c(
      "The names of {.arg weights} must be those of the columns.",
      i = "Name each column once, or leave the names out."
    ))
  }
  rep_len(as.double(weights), count)
}
