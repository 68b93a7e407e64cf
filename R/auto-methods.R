# Generics, printing and explanations for the fits of fit_auto().

#' @export
get_cluster_count.steady_auto <- function(fit, ...) fit$k

#' @export
predict_clusters.steady_auto <- function(fit, x, training = NULL, ...) {
  rule <- fit$rule
  if (is.null(rule$space)) {
    points <- mold_points(new_points(x), fit$metric, fit$p, arg = "newdata")
    return(rule$labels[cpp_find_nearest_prototypes(rule$values, points)$slot])
  }
  reference <- compute_view(rule$reference, rule$space, rule$view)
  x <- compute_view(project_rows(rule$space, x), rule$space, rule$view)
  apply_rules(list(rule), reference, x)[[1]]$labels
}

#' @export
get_refit_method.steady_auto <- function(fit, ...) {
  list(FUN = fit_family, arguments = list(
    family = if (fit$k > 1) fit$method else "kmeans", view = fit$rule$view,
    isolates_rare_groups = fit$tests$rare_count > 0,
    feature_weights = fit[["feature_weights"]]
  ))
}

#' @export
describe_method.steady_auto <- function(fit, ...) {
  if (fit$k == 1) {
    return("automatic selection")
  }
  paste0(
    describe_family(fit$method, fit$rule$view), ", selected automatically among ",
    format_count(sum(!isTRUE(fit$is_k_given) | fit$candidates$k == fit$k), "partition")
  )
}

describe_family <- function(method, view) {
  paste0(family_descriptions[method], ifelse(view == 2, " on directions", ""))
}

#' @export
glance.steady_auto <- function(x, ...) {
  new_tibble(list(
    nobs = x$input$n, n.clusters = x$k, evidence = x$evidence, method = x$method
  ))
}

#' @export
augment.steady_auto <- function(x, data = NULL, newdata = NULL, ...) {
  augment_rows(x, data, newdata, function(points) {
    c(
      list(.cluster = get_or_predict_labels(x, points)), get_uncertainty_column(x, points)
    )
  })
}

# For the fitted rows of overlapping groups.
get_uncertainty_column <- function(fit, points) {
  if (is.null(points) && inherits(fit, "steady_auto") && fit$k > 1 &&
    fit$evidence == "overlapping") {
    list(.uncertainty = unname(fit$uncertainty))
  }
}

#' @export
print.steady_auto <- function(x, ...) {
  shown <- x$segments$fit %||% x
  sizes <- tidy.steady_fit(shown)
  is_given <- isTRUE(x$is_k_given)
  print_lines(
    format_headline(x$k, x$evidence, is_given),
    if (is_given) explain_given_k(x) else explain_evidence(x$tests, x$evidence),
    paste0(
      if (is.null(x$segments)) "Sizes: " else "Segments of the best split: ",
      paste(sizes$cluster, "=", sizes$size, collapse = ", ")
    ),
    paste0("Data: ", format_input(x$input)), paste0("Method: ", describe_method(shown)),
    format_runner_up(shown)
  )
  invisible(x)
}

format_headline <- function(k, evidence, is_given) {
  if (is_given) {
    paste0(format_count(k, "cluster"), ", as asked for.")
  } else if (k == 1) {
    "Found no groups."
  } else {
    paste0("Found ", k, " ", evidence, " groups.")
  }
}

# What the grade `evidence` rests on, as one sentence.
explain_evidence <- function(tests, evidence = tests$evidence) {
  separation <- format_near_threshold(tests$separation, 1, function(shown) {
    shown >= tests$threshold
  })
  basis <- if (evidence == tests$evidence) tests$basis else "split"
  switch(basis,
    valley = paste0(
      "The density falls between them (separation ", separation, ", threshold ",
      tests$threshold, ")."
    ),
    modes = "Each has its own density peak, with a significant drop between the peaks.",
    rare = "A small population lies apart from all other rows.",
    split = "The data has separated groups, but some of these clusters overlap.",
    null = paste0(
      "There is no clear gap, but the data clusters more tightly than matched data ",
      "without groups (by ", format_fixed(tests$null_z, 1), " standard deviations)",
      if (tests$null_z < 3) ", and one of its splits is bimodal", "."
    ),
    size = "There are too few distinct rows to tell whether there are groups.",
    discrete = paste(
      "There is no gap in the data. Ratings, categories and non-Euclidean distances are",
      "not tested for overlapping groups."
    ),
    none = paste0(
      "There is no gap in the data, and no clear excess of clustering over matched data ",
      "without groups.",
      if (tests$row_count < 30) " With so few rows, only distant groups could be shown."
    )
  )
}

# Compares a cluster count that the user set with the data's own.
explain_given_k <- function(fit) {
  supported <- fit$candidates$k[1]
  if (fit$tests$evidence == "none") {
    paste0(
      "The data shows no evidence of groups",
      if (fit$k > 1) ", so these are segments of a continuum", "."
    )
  } else if (supported == fit$k) {
    paste0("They are ", fit$evidence, " groups. ", explain_evidence(fit$tests))
  } else {
    paste0(
      if (fit$k > 1) paste0("They are ", fit$evidence, " clusters. "),
      "Without `k`, the answer is ", supported, " ", fit$tests$evidence, " groups."
    )
  }
}

# The best candidate of another cluster count or, if `k` was given, of another method.
format_runner_up <- function(fit) {
  if (!inherits(fit, "steady_auto") || fit$k == 1) {
    return(NULL)
  }
  table <- fit$candidates
  is_other <- table$k != fit$k
  if (isTRUE(fit$is_k_given)) is_other <- !is_other & table$method != fit$method
  index <- match(TRUE, is_other)
  if (!is.na(index)) {
    paste0(
      "Runner-up: ", table$k[[index]], " clusters by ",
      describe_family(table$method[[index]], table$view[[index]]), "."
    )
  }
}

# The fit of fit_auto() that `result` displays, or NULL.
get_auto_fit <- function(result) {
  fit <- get_displayed_split(result)[["fit"]] %||% result
  if (inherits(fit, "steady_auto") && fit$k > 1) fit
}

# For reports: the best candidate of each cluster count or, if `k` was given, of each
# method. NULL unless fit_auto() made `result`.
tabulate_candidates <- function(result, max_count = 8) {
  fit <- get_auto_fit(result)
  if (is.null(fit)) {
    return(NULL)
  }
  table <- fit$candidates
  is_given <- isTRUE(fit$is_k_given)
  if (is_given) table <- table[table$k == fit$k, ]
  table <- table[!duplicated(table[[if (is_given) "method" else "k"]]), ]
  table <- utils::head(table, max_count)
  table$method <- describe_family(table$method, table$view)
  table <- table[c("k", "method", "agreement", "silhouette", "modularity", "score")]
  rownames(table) <- NULL
  table
}

# For reports: why the partition of `result` won. NULL unless fit_auto() made it.
explain_selection <- function(result) {
  fit <- get_auto_fit(result)
  if (!is.null(fit)) {
    paste0(
      "Each of ", format_count(nrow(fit$candidates), "candidate partition"),
      " was scored ",
      "by its agreement with the other method families, its mean silhouette and its ",
      "modularity in the neighbour graph. ",
      if (fit$tests$basis == "modes") {
        "The density modes take precedence where the families disagree. "
      } else if (fit$tests$basis == "split" && fit$k > fit$tests$valley_count) {
        "A separated group was split where it consists of overlapping groups. "
      } else if (fit$tests$valley_count > 1) {
        paste0(
          "Partitions into the ", fit$tests$valley_count,
          " groups that density valleys separate were preferred. "
        )
      },
      if (any(fit$candidates$smallest < fit$tests$min_size)) {
        "Partitions with a tiny cluster ranked last. "
      },
      "Of nearly equal partitions, the one with the widest gaps was preferred. ",
      "The selected partition has ", fit$k, " clusters, by ",
      describe_family(fit$method, fit$rule$view), "."
    )
  }
}
