# The printout and the summary of a latent class model.

#' @export
print.steady_lca <- function(x, ...) {
  x <- upgrade_result(x)
  order <- get_cluster_order(x, x$G)
  proportions <- sprintf("%.1f%%", 100 * x$proportions[order])
  if (!is.null(x[["cluster_names"]])) proportions <- paste(names(order), proportions)
  print_lines(
    describe_lca(x), paste0("Class proportions: ", paste(proportions, collapse = ", ")),
    describe_search(x), describe_lca_checks(x)
  )
  invisible(x)
}

describe_lca <- function(fit) {
  continuous <- colnames(fit$means)
  c(
    paste0(
      "Latent class model with ", format_class_count(fit$G), ", from ",
      format_count(length(fit$probabilities), "categorical indicator"),
      if (length(continuous) > 0) paste(" and", length(continuous), "continuous")
    ),
    describe_mixture_data(fit), describe_likelihood(fit),
    if (fit$G > 1) sprintf("Entropy %.3f", fit$entropy)
  )
}

# The pairs of items, largest bivariate residual first.
list_residual_pairs <- function(fit) {
  residuals <- fit$bivariate_residuals
  pairs <- which(upper.tri(residuals) & !is.na(residuals), arr.ind = TRUE)
  pairs <- pairs[order(-residuals[pairs]), , drop = FALSE]
  names <- rownames(residuals)
  data.frame(
    indicator = names[pairs[, 1]], other = names[pairs[, 2]], residual = residuals[pairs]
  )
}

describe_lca_checks <- function(fit) {
  boundary_count <- sum(fit$components$probabilities <= boundary_probability)
  pairs <- list_residual_pairs(fit)
  c(
    if (!fit$is_identified) {
      "The model is not identified: other estimates fit the data equally well."
    },
    if (boundary_count > 0) {
      paste(
        boundary_count,
        if (boundary_count == 1) "item probability is" else "item probabilities are",
        "on the boundary, at 0, and held fixed for the standard errors."
      )
    },
    if (nrow(pairs) > 0) {
      sprintf(
        "The largest bivariate residual is %.1f, for %s and %s.",
        pairs$residual[[1]], pairs$indicator[[1]], pairs$other[[1]]
      )
    }
  )
}

#' @rdname predict.steady_lca
#' @export
summary.steady_lca <- function(object, ...) {
  object <- upgrade_result(object)
  order <- get_cluster_order(object, object$G)
  weights <- object[["weights"]] %||% 1
  is_member <- outer(object$classification, order, "==") * weights
  structure(list(
    title = describe_lca(object), checks = describe_lca_checks(object),
    classes = data.frame(
      class = as_cluster_factor(order), size = get_class_sizes(object)[order],
      proportion = object$proportions[order], se = object$se$proportions[order],
      mean_posterior = unname(colSums(is_member * object$z[, order]) / colSums(is_member))
    ),
    estimates = label_lca_rows(list_lca_parameters(object), object),
    residuals = list_residual_pairs(object),
    variable_labels = object$input$blueprint$source$labels
  ), class = "steady_lca_summary")
}

# A row per indicator and level, and a column per class, of "estimate (se)".
format_lca_estimates <- function(estimates, digits) {
  cells <- sprintf("%.*f (%.*f)", digits, estimates$estimate, digits, estimates$std.error)
  classes <- levels(estimates$cluster)
  is_first <- estimates$cluster == classes[[1]]
  labels <- ifelse(
    is.na(estimates$level), estimates$feature,
    paste0(estimates$feature, ": ", estimates$level)
  )
  matrix(cells, ncol = length(classes), dimnames = list(labels[is_first], classes))
}

#' @export
print.steady_lca_summary <- function(x, digits = 3, ...) {
  print_lines(x$title, "")
  print(x$classes, digits = digits, row.names = FALSE)
  headings <- c(
    probability = "Item probabilities", mean = "Means", variance = "Variances"
  )
  for (parameter in intersect(names(headings), x$estimates$parameter)) {
    print_lines("", paste(headings[[parameter]], "by class, with standard errors:"))
    estimates <- x$estimates[x$estimates$parameter == parameter, ]
    estimates$feature <- get_variable_labels(x, estimates$feature)
    print(format_lca_estimates(estimates, digits), quote = FALSE, right = TRUE)
  }
  print_lines("", x$checks)
  invisible(x)
}
