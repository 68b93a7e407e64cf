# How a description prints and knits.

build_description_sections <- function(x, features = 10) {
  x <- upgrade_result(x)
  letters <- compute_significance_letters(x)
  outcomes <- lapply(x$tests$outcome, build_outcome_section, x, letters)
  if (any(nzchar(letters))) {
    last <- max(which(x$tests$outcome %in% x$outcomes$outcome[nzchar(letters)]))
    outcomes[[last]]$note <- c(outcomes[[last]]$note, paste(
      "Letters name the", get_result_terms(x)$groups,
      "that are lower (p < 0.05, by Holm's method within a row)."
    ))
  }
  c(
    list(build_size_section(x), build_profile_section(x, features)), outcomes,
    if (!is.null(x$classification)) list(build_classification_section(x$classification))
  )
}

format_group_count <- function(count, terms) {
  paste(format_integers(count), if (count == 1) terms$group else terms$groups)
}

build_size_section <- function(x) {
  sizes <- x$sizes
  terms <- get_result_terms(x)
  count <- sum(sizes$cluster != "noise")
  cells <- rbind(format(sizes$size, trim = TRUE), format_share(sizes$share))
  new_section(
    paste0(format_group_count(count, terms), " of ", format_input(x$input)),
    new_text_table(terms$heading, c("Size", "Share"), cells, levels(sizes$cluster)),
    if (x$is_weighted) "Shares and means are weighted. Sizes count rows."
  )
}

build_profile_section <- function(x, most) {
  names <- colnames(x$means)
  noun <- get_result_terms(x)$feature
  ranked <- list_distinct_features(x)
  shown <- ranked[seq_len(min(most, nrow(ranked))), ]
  columns <- match(shown$feature, names)
  means <- t(x$means[, columns, drop = FALSE])
  cells <- cbind(
    matrix(format_rows(means), nrow(means)), format_fixed(shown$eta_squared, 2)
  )
  hidden_count <- nrow(ranked) - nrow(shown)
  is_model_estimate <- x$overall$is_model_estimate[columns]
  new_section(
    paste0(
      if (all(is_model_estimate)) "Model-estimated profiles" else "Means",
      ", most distinctive ", noun, " first"
    ),
    new_text_table(
      tools::toTitleCase(noun), get_feature_labels(x, shown$feature), cells,
      c(colnames(means), "eta squared")
    ),
    c(
      if (hidden_count > 0) {
        paste0("And ", format_count(hidden_count, paste("more", noun)), ".")
      },
      if (any(is_model_estimate) && !all(is_model_estimate)) {
        "Indicators have the model's estimates; other columns use likeliest classes."
      }
    )
  )
}

# Each row gets enough digits to show how its values differ. The columns of `appended`
# follow, with the same decimals.
format_rows <- function(values, appended = values[, 0, drop = FALSE]) {
  text <- lapply(seq_len(nrow(values)), function(i) {
    row <- values[i, ]
    size <- max(abs(row), 0, na.rm = TRUE)
    range <- if (size > 0) diff(range(row, na.rm = TRUE)) else 0
    row <- c(row, appended[i, ])
    if (range <= 1e-12 * size || size < 1e-3 || size >= 1e15) {
      return(format_figure(row))
    }
    format_fixed(row, max(0, 2 - floor(log10(size)), 1 - floor(log10(range))))
  })
  do.call(rbind, text)
}

# `letters` has an element for each row of `x$outcomes`.
build_outcome_section <- function(name, x, letters = compute_significance_letters(x)) {
  test <- x$tests[x$tests$outcome == name, ]
  title <- paste("Outcome:", get_variable_labels(x, name))
  heading <- get_result_terms(x)$heading
  if (name %in% x$survival$outcome) {
    rows <- x$survival[x$survival$outcome == name, ]
    return(build_survival_section(title, heading, rows, test))
  }
  rows <- x$outcomes[x$outcomes$outcome == name, ]
  totals <- x$totals[x$totals$outcome == name, ]
  clusters <- levels(rows$cluster)
  by_cluster <- function(values) matrix(values, ncol = length(clusters), byrow = TRUE)
  is_mean <- is.na(rows$level[[1]])
  cells <- if (is_mean) {
    format_mean_cells(rows, totals)
  } else {
    cbind(by_cluster(format_share(rows$estimate)), format_share(totals$estimate))
  }
  lettered <- seq_len(nrow(totals))
  cells[lettered, ] <- trimws(paste(
    cells[lettered, ], cbind(by_cluster(letters[x$outcomes$outcome == name]), "")
  ))
  is_corrected <- !identical(rows$estimate, rows$uncorrected)
  new_section(
    paste0(title, if (is_corrected) " (corrected for misclassification)"),
    new_text_table(
      heading, c(if (is_mean) rownames(cells) else totals$level, "Rows"),
      rbind(cells, c(rows$n[seq_along(clusters)], totals$n[[1]])),
      c(if (any(nzchar(letters))) letter_clusters(x, clusters) else clusters, "Total")
    ),
    c(
      format_test(test, if (is_mean) "eta squared" else "Cramer's V"),
      if (totals$may_be_codes[[1]]) {
        "It was taken as a number. To make it a category, convert it with factor()."
      }
    )
  )
}

# Rows for the mean, its interval and the SD, and a last column for the total.
format_mean_cells <- function(rows, totals) {
  figures <- matrix(ncol = 4, format_rows(
    t(c(rows$estimate, totals$estimate, rows$lower, NA, rows$upper, NA)),
    t(c(rows$sd, totals$sd))
  ))
  intervals <- replace(format_interval(figures[, 2], figures[, 3]), nrow(figures), "")
  cells <- rbind(Mean = figures[, 1], `95% interval` = intervals, SD = figures[, 4])
  cells[c(TRUE, TRUE, !is.na(totals$sd)), , drop = FALSE]
}

format_interval <- function(lower, upper) {
  ifelse(lower == "-" & upper == "-", "-", paste(lower, "to", upper))
}

build_survival_section <- function(title, heading, rows, test) {
  format_times <- function(values) replace(format_figure(values), is.na(values), "NR")
  times <- c(rows$median, rows$lower, rows$upper)
  cells <- rbind(
    rows$n, rows$events, format_times(rows$median),
    paste(format_times(rows$lower), "to", format_times(rows$upper))
  )
  labels <- c("Rows", "Events", "Median time", "95% interval")
  new_section(
    title, new_text_table(heading, labels, cells, as.character(rows$cluster)),
    paste(c(format_test(test), if (anyNA(times)) "NR: not reached."), collapse = " ")
  )
}

format_test <- function(test, effect_name = NULL) {
  df <- c(
    round(test$df, 2), if (!is.na(test$df_residual)) format_fixed(test$df_residual, 1)
  )
  paste0(
    "Test: ", test$test,
    if (!is.na(test$statistic)) {
      sprintf(
        " = %s on %s df, %s", format_figure(test$statistic),
        paste(df, collapse = " and "),
        format_test_p(test$p_value, test$permutations %||% 0)
      )
    },
    if (!is.na(test$effect_size)) {
      paste0("; ", effect_name, " ", format_fixed(test$effect_size, 2))
    },
    "."
  )
}

# A permutation p-value of 1 / (permutations + 1) is a bound.
format_test_p <- function(p_value, permutations) {
  is_bound <- p_value < 0.001 || permutations > 0 && p_value <= 1 / (permutations + 1)
  paste0(
    if (permutations > 0) "permutation ", "p ",
    if (is_bound) "< 0.001" else paste("=", format_fixed(p_value))
  )
}

build_classification_section <- function(table) {
  new_section(
    "Probability that a member of each class (row) is assigned to each class (column)",
    new_text_table("Class", rownames(table), format_fixed(table), colnames(table))
  )
}

# Sentences for a methods section, on how the outcomes of `description` were analysed.
describe_outcome_methods <- function(description, subject = "Clusters") {
  description <- upgrade_result(description)
  tests <- description$tests
  methods <- paste0(
    sub("^none", "no test", tests$test),
    ifelse(
      tests$permutations > 0,
      paste0(", ", format_integers(tests$permutations), " permutations"), ""
    )
  )
  paste0(
    subject, " were then compared on ",
    join_with_and(
      paste0(get_variable_labels(description, tests$outcome), " (", methods, ")")
    ),
    ", without adjustment for multiple tests",
    if (description$is_weighted) "; weighted estimates had sandwich standard errors",
    if (!is.null(description$classification)) {
      "; means and shares were corrected for misclassification (Bakk and Vermunt 2016)"
    }, "."
  )
}

#' @rdname describe_clusters
#' @param features A whole number: how many features to print.
#' @export
print.steady_description <- function(x, features = 10, ...) {
  print_sections(build_description_sections(x, check_count(features)))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_description <- function(x, ...) {
  knit_sections(x, build_description_sections(x))
}
