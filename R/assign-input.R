# The training rows and the new rows of assign_clusters(), on one scale.

# `x` at the features stage of the fit's blueprint, or as given if it is marked, wrapped
# in I(), or has other columns. Its blueprint then prepares the new rows.
get_centroid_points <- function(clusters, x, assay) {
  input <- get_input(clusters)
  table <- orient_table(
    x, input$blueprint, "x", list(assay = if (is_assay_container(x)) assay)
  )
  found <- NULL
  if (!is.null(input$blueprint) && is.null(table$mark) && !table$is_literal) {
    input <- restrict_to_table(input, table)
    found <- find_entry(table, input, is_raw = TRUE)
  }
  rows <- describe_table_rows(table, get_input(clusters))
  if (!is.null(found$entry)) {
    points <- run_plan(table, input$blueprint, found, "features", "keep")
    values <- points$values
    blueprint <- points$input$blueprint
  } else {
    values <- as_features(table$values, finite = FALSE, is_literal = table$is_literal)
    check_usable_values(values, "keep")
    blueprint <- table$mark$blueprint %||%
      new_blueprint(
        describe_columns(table$values), input$blueprint$layout %||% default_layout
      )
    if (is_assay_container(x)) blueprint$layout$assay <- assay %||% blueprint$layout$assay
  }
  points <- new_points(drop_blueprint(values), new_input(values, blueprint, rows))
  points$input$value_hashes <- hash_rows(values, blueprint)
  points
}

# If `table` lacks some of the fit's features, `input` for those that it has.
restrict_to_table <- function(input, table) {
  entry <- get_stage_entry(input$blueprint, "features")
  features <- get_entry_columns(input$blueprint, entry)
  shared <- which(features$names %in% colnames(table$values))
  has_fault <- !is.null(find_entry(table, input, is_raw = TRUE)$fault)
  if (has_fault && length(shared) > 0 && is_transforming(input$blueprint)) {
    input$blueprint <- truncate_blueprint(input$blueprint, entry)
    input <- restrict_input(input, shared)
  }
  input
}

# Hashes cover all the features, so they identify nothing in a selection.
restrict_input <- function(input, features) {
  if (length(features) < get_entry_columns(input$blueprint)$count) {
    input$blueprint <- add_select_step(input$blueprint, features)
    input$hashes <- NULL
  }
  input
}

# The indices of the features of `input` that `values` has too.
find_shared_features <- function(input, values, metric, min_overlap) {
  total <- input$n_features
  shared <- seq_len(total)
  actual <- colnames(values)
  if (!is.null(actual) && !is.null(input$features) &&
    !has_step(input$blueprint, "project")) {
    shared <- which(input$features %in% actual)
  }
  absent <- setdiff(input$features, input$features[shared])
  if (length(shared) < max(min_overlap * total, 1)) {
    abort("columns", c(
      "{.arg newdata} has only {length(shared)} of the {total} features of {.arg x}.",
      x = "It lacks {format_list(absent)}.",
      i = "Check that both use the same kind of names, or lower {.arg min_overlap}."
    ), columns = absent)
  }
  if (metric %in% c("pearson", "spearman") && length(shared) < 3) {
    abort("columns", c(
      "A correlation needs three features, and {length(shared)} {?is/are} shared.",
      i = 'Use {.code metric = "euclidean"}.'
    ))
  }
  if (length(shared) < total) {
    inform("overlap", paste(
      "Using the {length(shared)} of {total} features that `newdata` has. It lacks",
      "{format_list(absent)}."
    ))
  }
  shared
}

# The `shared` features of the new rows. `is_preprocessed` is TRUE if a step changed them.
get_cohort_points <- function(table, input, shared) {
  input$hashes <- input$value_hashes
  input <- restrict_input(input, shared)
  found <- find_entry(table, input, is_raw = TRUE)
  if (identical(found$fault, "mark")) {
    if (!is_transforming(input$blueprint)) {
      abort("scale", c(
        "{.arg newdata} has been centred or scaled, and {.arg x} has no record of that.",
        i = "Prepare both or neither. If they are on one scale, give {.code I(newdata)}."
      ))
    }
    warn("scale", c(
      "`newdata` was scaled on its own, which is right only if it has about the
       same mix of groups as `x`.",
      i = "If not, give the raw rows. If it is right, give `I(newdata)`."
    ))
    table$is_literal <- TRUE
    found <- find_entry(table, input)
  }
  if (!is.null(found$fault)) abort_no_entry(found$fault, table, input$blueprint)
  points <- run_plan(table, input$blueprint, found, "clustered", "keep")
  points$is_preprocessed <- length(found$plan$steps) > 0
  points
}
