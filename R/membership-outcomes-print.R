# The printed and tidied forms of fit_outcome_model().

#' @export
tidy.steady_outcome_model <- function(x, ...) new_tibble(as.list(x$coefficients))

build_outcome_model_sections <- function(x) {
  sections <- unlist(lapply(x$outcome, build_outcome_sections, x), recursive = FALSE)
  if (length(x$outcome) == 1) {
    return(sections)
  }
  tests <- x$tests[x$tests$outcome == "(all)", ]
  c(sections, list(new_section(
    "Tests that all outcomes are equal",
    new_text_table("Term", get_variable_labels(x, tests$term), cbind(
      statistic = format_figure(tests$statistic), df = format(tests$df),
      p = format_p_values(tests$p_value)
    ))
  )))
}

build_outcome_sections <- function(outcome, x) {
  tables <- c("means", "coefficients", "contrasts", "tests")
  x[tables] <- lapply(x[tables], function(table) table[table$outcome == outcome, ])
  terms <- get_result_terms(x)
  classes <- levels(x$means$cluster)
  rows <- rbind(x$means, x$coefficients)
  by_class <- function(values) matrix(values, ncol = length(classes), byrow = TRUE)
  names <- unique(rows$term)
  cells <- format_estimates(
    by_class(rows$estimate), by_class(rows$std.error), logical(length(names))
  )
  p_values <- x$tests$p_value[match(names, x$tests$term)]
  pairs <- x$contrasts[x$contrasts$term == names[[1]], ]
  figures <- matrix(
    format_figure(unlist(pairs[c("estimate", "conf.low", "conf.high")])), ncol = 3
  )
  list(
    new_section(
      paste(get_variable_labels(x, outcome), "by", terms$group, "with standard errors"),
      new_text_table(
        "Term", get_variable_labels(x, names), cbind(cells, format_p_values(p_values)),
        c(classes, "p (all equal)")
      ),
      format_class_data(x)
    ),
    new_section(
      "Differences between adjusted means",
      new_text_table("Pair", paste(pairs$cluster, "-", pairs$versus), cbind(
        difference = figures[, 1],
        `95% interval` = format_interval(figures[, 2], figures[, 3]),
        p = format_p_values(pairs$p.value), `Holm's p` = format_p_values(pairs$p.adjusted)
      ))
    )
  )
}

#' @export
print.steady_outcome_model <- function(x, ...) {
  print_sections(build_outcome_model_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_outcome_model <- function(x, ...) {
  knit_sections(x, build_outcome_model_sections(x))
}
