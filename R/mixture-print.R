# The lines that the printouts of Gaussian mixtures and latent class models share.

get_class_sizes <- function(fit) tabulate(fit$classification, fit$G)

get_component_labels <- function(fit) names(get_cluster_order(fit, fit$G))

format_class_count <- function(count) paste(count, if (count == 1) "class" else "classes")

describe_mixture_data <- function(fit) {
  incomplete_count <- if (anyNA(fit$data)) sum(!stats::complete.cases(fit$data)) else 0
  input <- fit$input
  # Full information leaves out only the rows that have no values.
  empty_count <- if (incomplete_count > 0) length(input$omitted) else 0
  if (empty_count > 0) input$omitted <- NULL
  paste0(
    "Data: ", format_input(input),
    if (empty_count > 0) {
      paste0("; ", format_count(empty_count, "empty row"), " left out")
    },
    if (incomplete_count > 0) {
      paste0("; ", format_count(incomplete_count, "incomplete row"), " used")
    },
    if (!is.null(fit[["weights"]])) "; weighted",
    if (!is.null(fit[["design"]])) " by a survey design"
  )
}

describe_likelihood <- function(fit) {
  criteria <- tabulate_criteria(fit)[fit$candidate, ]
  sprintf(
    "Log-likelihood %.3f with %s; BIC %.2f, ICL %.2f (lower is better)",
    fit$loglik, format_count(fit$df, "parameter"), criteria$BIC, criteria$ICL
  )
}

describe_small_classes <- function(fit) {
  sizes <- get_class_sizes(fit)
  small <- which(sizes < max(5, fit$n / 100))
  if (fit$G > 1 && length(small) > 0) {
    order <- get_cluster_order(fit, fit$G)
    paste0(
      if (length(small) > 1) "Classes " else "Class ",
      format_list(
        if (is.null(fit[["cluster_names"]])) small else names(order)[match(small, order)]
      ),
      if (length(small) > 1) " are" else " is", " tiny, with ", format_list(sizes[small]),
      " of the rows."
    )
  }
}

describe_runner_up <- function(fit) {
  criteria <- tabulate_criteria(fit)
  others <- criteria[criteria$G != fit$G, ]
  if (!all(is.na(others$BIC))) {
    best <- others[which.min(others$BIC), ]
    difference <- best$BIC - criteria$BIC[[fit$candidate]]
    sprintf(
      "The best alternative, with %s, has a BIC %.1f %s.",
      if (is.null(fit$settings$level_counts)) {
        paste0(format_count(best$G, "component"), " (", best$model, ")")
      } else {
        format_class_count(best$G)
      },
      abs(difference), if (difference < 0) "lower" else "higher"
    )
  }
}

describe_replications <- function(fit) {
  if (fit$settings$nstart > 1 && fit$G > 1) {
    paste0(
      "Starts: ", fit$settings$nstart, ". Of the ", fit$fits$completed[[fit$candidate]],
      " run to convergence, ", fit$best_starts, " reached the best log-likelihood.",
      if (fit$best_starts < 2) " It was not replicated: raise nstart."
    )
  }
}

describe_failed_fits <- function(fit) {
  failures <- get_mixture_failures(fit$fits)
  if (!all(is.na(failures))) {
    paste0(
      sum(!is.na(failures)), " of ", length(failures), " fits failed: ",
      paste(count_failures(failures), collapse = ", "), ". fit_table() lists them",
      if (suggests_prior(failures, fit$settings)) {
        ", and prior = TRUE prevents singular ones"
      }, "."
    )
  }
}

# How the fit compares with the other candidates, and how its search went.
describe_search <- function(fit) {
  counts <- fit$settings$G
  c(
    describe_small_classes(fit), describe_runner_up(fit), describe_replications(fit),
    if (length(counts) > 1 && fit$G == max(counts)) {
      "This is the largest G tried, and a larger one may fit better."
    },
    describe_failed_fits(fit)
  )
}
