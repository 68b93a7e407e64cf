# The one reader of SPSS and Stata columns, as haven returns them.

# A plain vector, with NA for declared and tagged missing values.
get_labelled_codes <- function(column) {
  load_column_methods(column)
  replace(as.vector(unclass(column)), is.na(column), NA)
}

# A factor if every observed code has a label. Otherwise the codes: a scale with labels
# only at its ends is a number.
read_labelled <- function(column) {
  codes <- get_labelled_codes(column)
  labels <- attr(column, "labels", exact = TRUE)
  labels <- labels[!is.na(labels)]
  if (length(labels) == 0 || !all(codes %in% c(labels, NA))) {
    return(codes)
  }
  factor(codes, labels, make.unique(names(labels), " "))
}

missing_label_pattern <- paste0(
  "(?i)^\\W*(missing|blank|refus|don.?t know|do not know|dk\\b|n/?a$|skip|",
  "no (answer|response)|not (applicable|asked|answered|ascertained)|inapplicable|",
  "nonrespon)"
)

# Labelled codes that stand for a missing answer, but are not declared missing: by their
# label, or as a conventional code (negative, 8, 9, 97 to 99, 999) beyond the scale.
find_undeclared_codes <- function(column) {
  codes <- get_labelled_codes(column)
  labels <- attr(column, "labels", exact = TRUE)
  if (!is.numeric(codes) || length(labels) == 0) {
    return(NULL)
  }
  labels <- labels[!is.na(labels)]
  values <- sort(unique(c(codes, labels)))
  is_conventional <- values %in% labels & grepl("^(-[0-9]+|9*[6-9]|7+|8+)$", values)
  # A gap of over two scale points separates one run of values from the next.
  runs <- cumsum(c(TRUE, diff(values) > 2))
  scale <- values[runs %in% runs[!is_conventional]]
  is_beyond <- length(scale) > 0 & (labels < min(scale, Inf) | labels > max(scale, -Inf))
  is_named <- grepl(missing_label_pattern, names(labels), perl = TRUE, useBytes = TRUE)
  labels[(is_beyond | is_named) & labels %in% codes]
}

check_declared_codes <- function(column, name, arg) {
  codes <- if (inherits(column, "haven_labelled")) find_undeclared_codes(column)
  if (length(codes) > 0) {
    abort("missing", c(
      "Column {.val {name}} of {.arg {arg}} has the code {codes[[1]]},
       labelled {.val {names(codes)[[1]]}}, which is not declared missing.",
      i = "Replace it with {.code NA}. If it is a value, use {.fn haven::zap_labels}."
    ), columns = name)
  }
}
