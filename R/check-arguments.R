# Checks of single arguments. Each returns the value in its plain type.

# These two are not imported from rlang, since loading it would double the time of
# library(steadyclust). Base R has the first from version 4.4.
`%||%` <- function(x, y) if (is.null(x)) y else x

is_string <- function(value) rlang::is_string(value)

abort_argument <- function(value, expected, arg) {
  shown <- is.null(value) || (is.atomic(value) && !is.object(value) && length(value) == 1)
  got <- if (shown) {
    deparse(unname(value), control = NULL)
  } else {
    paste(class(value)[[1]], "of length", length(value))
  }
  abort("argument", "{.arg {arg}} must be {expected}, not {got}.")
}

check_supplied <- function(value, arg) {
  if (missing(value)) abort("argument", "{.arg {arg}} is needed, and has no default.")
}

is_integer_in_range <- function(value, min, max) {
  is.numeric(value) && !anyNA(value) && all(value >= min) && all(value <= max) &&
    (is.integer(value) || all(value == trunc(value)))
}

describe_bounds <- function(min, max) {
  if (max >= .Machine$integer.max) {
    paste("of at least", min)
  } else {
    paste("from", min, "to", max)
  }
}

check_count <- function(value, min = 1, max = .Machine$integer.max,
                        arg = deparse(substitute(value))) {
  check_supplied(value, arg)
  if (length(value) != 1 || !is_integer_in_range(value, min, max)) {
    abort_argument(value, paste("a whole number", describe_bounds(min, max)), arg)
  }
  as.integer(value)
}

# Several counts, such as a range of k: sorted, without repeats.
check_counts <- function(value, min = 1, max = .Machine$integer.max,
                         arg = deparse(substitute(value))) {
  check_supplied(value, arg)
  if (length(value) == 0 || !is_integer_in_range(value, min, max)) {
    abort_argument(value, paste("whole numbers", describe_bounds(min, max)), arg)
  }
  sort(unique(as.integer(value)))
}

# `above` excludes its bound; `min` and `max` include theirs.
check_number <- function(value, min = -Inf, max = Inf, above = NULL, finite = TRUE,
                         arg = deparse(substitute(value))) {
  check_supplied(value, arg)
  valid <- is.numeric(value) && length(value) == 1 && !is.na(value) &&
    all(value >= min, value <= max, value > above, is.finite(value) || !finite)
  if (!valid) {
    bounds <- c(
      if (!is.null(above)) paste(" above", above),
      if (min > -Inf) paste(" of at least", min),
      if (max < Inf) paste(" of at most", max)
    )
    kind <- if (finite && max == Inf) "a finite number" else "a number"
    abort_argument(value, paste0(kind, paste(bounds, collapse = " and")), arg)
  }
  as.double(value)
}

check_bounds <- function(bounds, arg = deparse(substitute(bounds))) {
  valid <- is.numeric(bounds) && length(bounds) == 2 &&
    isTRUE(bounds[[1]] >= 0 && bounds[[1]] < bounds[[2]] && bounds[[2]] <= 1)
  if (!valid) abort_argument(bounds, "two increasing numbers from 0 to 1", arg)
  as.double(bounds)
}

check_flag <- function(value, arg = deparse(substitute(value))) {
  if (!rlang::is_bool(value)) abort_argument(value, "TRUE or FALSE", arg)
  isTRUE(value)
}

check_string <- function(value, arg = deparse(substitute(value))) {
  check_supplied(value, arg)
  if (!is_string(value)) abort_argument(value, "a single string", arg)
  value
}

# Takes an unambiguous abbreviation, as the functions in stats do.
check_choice <- function(value, choices, arg = deparse(substitute(value))) {
  check_supplied(value, arg)
  found <- if (is_string(value)) pmatch(value, choices) else NA
  if (is.na(found)) {
    quoted <- paste(encodeString(choices, quote = '"'), collapse = ", ")
    abort_argument(value, paste("one of", quoted), arg)
  }
  choices[[found]]
}

check_choices <- function(values, choices, arg = deparse(substitute(values))) {
  if (length(values) == 0 || !is.character(values)) check_choice(values, choices, arg)
  vapply(values, check_choice, "", choices, arg, USE.NAMES = FALSE)
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    rlang::try_fetch(
      rlang::check_installed(package, reason = paste0(purpose, ".")),
      error = function(error) {
        abort("package", "Install the {.pkg {package}} package {purpose}.")
      }
    )
  }
}
