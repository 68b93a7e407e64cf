#' Plot bootstrap likelihood-ratio tests
#'
#' Draws a panel for each test: the statistics of the samples simulated from the smaller
#' mixture, and a red line at that of the data.
#'
#' @param object A result of [bootstrap_lrt()].
#' @inheritParams rlang::args_dots_empty
#' @inherit autoplot return
#' @examples
#' set.seed(1)
#' autoplot(bootstrap_lrt(faithful$waiting, "E", reps = 99))
#' @exportS3Method ggplot2::autoplot steady_lrt
autoplot.steady_lrt <- function(object, ...) {
  check_dots_empty(...)
  tests <- summary(object)
  p_values <- sub("^([^<])", "= \\1", format_lrt_p(object))
  names <- sprintf("%d against %d, p %s", tests$G, tests$against, p_values)
  tests$panel <- factor(names, names)
  data <- data.frame(panel = tests$panel[col(object$boot)], statistic = c(object$boot))
  build_null_histograms(data, tests, "statistic", bins = 40) +
    build_titles(
      x = "Likelihood-ratio statistic", y = "Samples",
      caption = "A line far to the right of the samples favours one more component."
    )
}
