# Encodes the indicators of a latent class model. They share the blueprint step of the
# Gower distance, which is also the distance by which the classes are evaluated.

max_numeric_levels <- 20
max_item_levels <- 100

# The encoded points without the rows that have no answers, with their `sampling`.
mold_lca <- function(x, continuous = NULL, weights = NULL, design = NULL) {
  check_supplied(x, "x")
  split <- split_weight_column(x, weights)
  is_encoded <- inherits(x, "steady_points") && has_step(x$input$blueprint, "gower")
  points <- omit_empty_rows(
    if (is_encoded) {
      new_points(x$values, x$input)
    } else {
      encode_indicators(split$x, continuous)
    }
  )
  points$sampling <- resolve_mixture_sampling(split$weights, design, points$input)
  points
}

encode_indicators <- function(x, continuous) {
  x <- as_gower_table(x)
  if (is.data.frame(x)) {
    if (ncol(x) == 0) abort("size", "{.arg x} has no columns.")
    check_enough_rows(nrow(x), 2, "x")
    rows <- list(name_source = get_name_source(x))
    blueprint <- new_blueprint(describe_columns(x))
  } else {
    points <- mold_features(x, finite = FALSE, min_rows = 2)
    x <- points$values
    rows <- points$input
    blueprint <- rows$blueprint
  }
  columns <- read_gower_columns(x, "x")
  columns <- lapply(columns, replace_blank_text)
  is_continuous <- find_continuous_columns(continuous, columns)
  kept <- find_answered_columns(columns)
  rules <- learn_lca_rules(columns[kept], is_continuous[kept])
  blueprint <- add_gower_step(add_select_step(blueprint, kept), rules)
  values <- encode_gower_columns(x, rules, "x", columns[kept])
  rows$hashes <- hash_rows(values, blueprint)
  new_points(values, new_input(values, blueprint, rows))
}

# read.csv() gives an unanswered text item as "".
replace_blank_text <- function(column) {
  if (!is.character(column) && !is.factor(column)) {
    return(column)
  }
  values <- if (is.factor(column)) levels(column) else unique(column)
  blanks <- values[grepl("^\\s*$", values, useBytes = TRUE)]
  if (length(blanks) > 0) replace(column, column %in% blanks, NA) else column
}

find_answered_columns <- function(columns) {
  is_blank <- vapply(columns, function(column) all(is.na(column)), NA, USE.NAMES = FALSE)
  if (all(is_blank)) abort("missing", "{.arg x} has no answers in any column.")
  if (any(is_blank)) {
    inform(
      "omitted",
      "Omitted the blank {format_indices('column', which(is_blank), names(columns))}."
    )
  }
  which(!is_blank)
}

omit_empty_rows <- function(points) {
  x <- points$values
  empty <- seq_len(nrow(x))
  for (j in seq_len(ncol(x))) empty <- empty[is.na(x[empty, j])]
  if (length(empty) > 0) {
    check_enough_rows(nrow(x) - length(empty), 2, "x")
    inform(
      "omitted", "Left out {format_indices('row', empty, rownames(x))}, with no answers."
    )
  }
  omit_rows(points, empty)
}

find_continuous_columns <- function(continuous, columns) {
  indices <- vapply(
    as.list(continuous), find_index, 0L, names(columns), length(columns), "continuous",
    "x",
    "column"
  )
  invalid <- indices[!vapply(columns[indices], is.numeric, NA)]
  if (length(invalid) > 0) {
    abort("type", paste(
      "{.arg continuous} names {format_indices('column', invalid, names(columns))},",
      "which must be numeric."
    ), columns = invalid)
  }
  if (length(unique(indices)) == length(columns)) {
    abort("argument", c(
      "{.arg continuous} names every column of {.arg x}.",
      i = "{.fn fit_gmm} fits latent profiles of continuous indicators."
    ))
  }
  seq_along(columns) %in% indices
}

# The levels that occur: in a factor's own order, or else sorted.
list_item_levels <- function(column) {
  if (is.factor(column)) {
    return(levels(column)[tabulate(column, nlevels(column)) > 0 & !is.na(levels(column))])
  }
  values <- sort(unique(column), method = "radix")
  if (length(values) > max_item_levels) values else unique(as.character(values))
}

learn_lca_rules <- function(columns, is_continuous) {
  rules <- Map(function(column, is_continuous) {
    if (is_continuous) {
      return(learn_gower_rule(column))
    }
    list(kind = "category", levels = list_item_levels(column), is_blank_missing = TRUE)
  }, columns, is_continuous)
  level_counts <- unname(lengths(lapply(rules, `[[`, "levels")))
  is_numeric <- vapply(columns, is.numeric, NA, USE.NAMES = FALSE)
  limits <- ifelse(is_numeric, max_numeric_levels, max_item_levels)
  is_unique <- level_counts > 10 & level_counts == lengths(columns)
  invalid <- which(level_counts > limits | is_unique)
  if (length(invalid) > 0) {
    abort("type", c(
      "{.arg x} has too many distinct values for a categorical indicator in
       {format_indices('column', invalid, names(columns))}:
       {format_list(level_counts[invalid])}.",
      i = "Name measurements in {.arg continuous}, and leave out identifiers.",
      i = "A number can have {max_numeric_levels} levels, and a factor {max_item_levels}."
    ), columns = invalid)
  }
  infinite <- which(is_numeric & vapply(rules, function(rule) {
    any(c("Inf", "-Inf") %in% rule$levels)
  }, NA, USE.NAMES = FALSE))
  if (length(infinite) > 0) {
    abort("missing", c(
      "{.arg x} has infinite values in
       {format_indices('column', infinite, names(columns))}.",
      i = "Give a missing answer as {.code NA}."
    ), columns = infinite)
  }
  constant <- which(!is_continuous & level_counts < 2)
  if (length(constant) > 0) {
    abort("redundant", c(
      "{.arg x} has fewer than two distinct answers in
       {format_indices('column', constant, names(columns))}.",
      i = "Leave out such indicators: they cannot distinguish classes."
    ), columns = constant)
  }
  rules
}

# The number of levels of each column, or 0 for a continuous one.
get_level_counts <- function(input) {
  unname(lengths(lapply(get_gower_rules(input$blueprint), `[[`, "levels")))
}

# Encoded values, with the continuous columns back in their own units.
restore_continuous_units <- function(x, input) {
  rules <- get_gower_rules(input$blueprint)
  for (j in which(get_level_counts(input) == 0)) {
    x[, j] <- x[, j] * rules[[j]]$span + rules[[j]]$lowest
  }
  x
}
