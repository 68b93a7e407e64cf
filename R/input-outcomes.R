# The `outcomes` argument: columns of the data, or values given beside it.

# Returns the outcomes' `values`, and the indices of any `columns` of `table` that hold
# them.
resolve_outcomes <- function(quosure, x, table) {
  is_container <- is_assay_container(x)
  source <- if (is_container) as.list(get_sample_data(x)) else table$values
  values <- evaluate_selection(
    quosure, if (is.matrix(source)) as_selectable(source) else source, "outcomes"
  )
  if (is.character(values) && length(values) < table$rows$n) {
    selected <- select_outcome_columns(values, source)
    return(if (is_container) selected["values"] else selected)
  }
  list(values = as_outcome_list(values, quosure))
}

select_outcome_columns <- function(requested, source) {
  names <- if (is.matrix(source)) colnames(source) else names(source)
  columns <- vapply(
    requested, find_index, 0L, names, length(names), "outcomes", "x", "column"
  )
  values <- lapply(columns, function(index) {
    unname(if (is.matrix(source)) source[, index] else source[[index]])
  })
  list(values = values, columns = unname(columns))
}

as_outcome_list <- function(values, quosure) {
  if (is.matrix(values) && !inherits(values, "Surv") || isS4(values)) {
    return(as.data.frame(values))
  }
  if (is.null(values) || is.list(values)) {
    return(values)
  }
  stats::setNames(list(values), name_outcome(values, rlang::as_label(quosure)))
}

name_outcome <- function(values, label) {
  if (grepl("^[[:alnum:]._$]+$", label)) {
    sub(".*\\$", "", label)
  } else if (inherits(values, "Surv")) {
    "survival"
  } else {
    "outcome"
  }
}

# A named list of numbers, factors and `Surv` objects, each with a value for every one of
# `rows`. `outcomes` is the result of resolve_outcomes().
align_outcomes <- function(outcomes, fit, rows) {
  values <- outcomes$values
  if (length(values) == 0 || !rlang::is_dictionaryish(values)) {
    abort("argument", "{.arg outcomes} must hold outcomes that each have their own name.")
  }
  if (!is.data.frame(values)) for (name in names(values)) as_outcome(values[[name]], name)
  values <- align_columns(values, fit, add_fit_omissions(rows, fit), "outcomes")
  Map(as_outcome, values, names(values))
}

# A double vector, a factor or a `Surv`.
as_outcome <- function(values, name) {
  if (inherits(values, "Surv")) {
    return(check_survival_outcome(values, name))
  }
  if (is.null(values) || !is.atomic(values) || NCOL(values) > 1) {
    abort("type", "Outcome {.val {name}} must hold numbers, categories or a {.cls Surv}.")
  }
  check_declared_codes(values, name, "outcomes")
  if (inherits(values, "haven_labelled")) values <- read_labelled(values)
  if (is_numeric_column(values) && !is.logical(values)) {
    return(as_numeric_outcome(values, name))
  }
  categories <- parse_labels(values, NULL, name)
  if (length(categories$levels) > 100) {
    abort("type", c(
      "Outcome {.val {name}} has {length(categories$levels)} categories, over 100.",
      i = "Leave out identifiers, and convert numbers that were read as text."
    ))
  }
  unname(as_label_factor(categories))
}

check_survival_outcome <- function(values, name) {
  check_installed("survival", "to describe survival")
  if (!identical(attr(values, "type"), "right")) {
    abort(
      "type", "Outcome {.val {name}} must be right-censored: {.code Surv(time, event)}."
    )
  }
  values
}

as_numeric_outcome <- function(values, name) {
  values <- as.vector(as_plain_doubles(values))
  if (any(is.infinite(values))) {
    abort("missing", paste(
      "Outcome {.val {name}} is infinite in",
      "{format_indices('row', which(is.infinite(values)))}. Make those values missing."
    ))
  }
  values
}
