# Builds the result of fit_lca().

new_lca <- function(core, x, points, settings, call) {
  core$cells$is_identified <- vapply(
    settings$G, is_identifiable, NA, settings$level_counts
  )
  fit <- list(
    call = call, data = x, n = nrow(x), metric = "gower", fits = core$cells,
    states = core$states, settings = settings, input = points$input
  )
  fit$weights <- settings$weights
  fit$design <- points$sampling$design
  fit$sampling <- points$sampling
  winner <- core$winners[[core$best]]
  fields <- describe_candidate.steady_lca(fit, winner$cell, winner, core$rows)
  new_cluster_fit(c(fields, fit), as_gower_points(points), "steady_lca")
}

# The core's `parameters` as the components that it reads. Matrices have a column per
# class.
as_lca_components <- function(parameters, level_counts) {
  G <- length(parameters$weights)
  means <- matrix(parameters$means, ncol = G)
  list(
    weights = parameters$weights, means = means,
    centre = drop(means %*% parameters$weights),
    variances = matrix(
      parameters$shapes * rep(parameters$volumes, each = nrow(means)), ncol = G
    ),
    probabilities = matrix(parameters$probabilities, ncol = G),
    level_counts = level_counts
  )
}

#' @export
get_components.steady_lca <- function(fit) fit$components

get_indicator_names <- function(input) {
  input$features %||% paste0("V", seq_len(input$n_features))
}

# Estimates or their standard errors, in the documented shapes.
label_lca_parameters <- function(values, input) {
  level_counts <- get_level_counts(input)
  names <- get_indicator_names(input)
  rules <- get_gower_rules(input$blueprint)[level_counts > 0]
  items <- get_level_items(level_counts)
  label_matrix <- function(matrix, columns) {
    structure(t(matrix), dimnames = list(NULL, columns))
  }
  probabilities <- lapply(seq_along(rules), function(item) {
    label_matrix(
      values$probabilities[items == item, , drop = FALSE], rules[[item]]$levels
    )
  })
  list(
    proportions = values$weights,
    probabilities = stats::setNames(probabilities, names[level_counts > 0]),
    means = label_matrix(values$means, names[level_counts == 0]),
    variances = label_matrix(values$variances, names[level_counts == 0])
  )
}

#' @export
describe_candidate.steady_lca <- function(fit, index, parameters, rows) {
  settings <- fit$settings
  components <- as_lca_components(parameters, settings$level_counts)
  patterns <- collapse_rows(fit$data, settings$level_counts, settings$weights)
  errors <- if (fit$fits$is_identified[[index]]) {
    compute_standard_errors(
      add_parameter_layout(components, settings$models), patterns, fit[["sampling"]]
    )
  }
  G <- settings$G[[index]]
  if (is.null(errors)) {
    warn("identification", c(
      "The model with {format_class_count(G)} is not identified: other estimates fit the
       data equally well.",
      i = "Use fewer classes, or more indicators."
    ))
  }
  row_names <- rownames(fit$data)
  dimnames(rows$z) <- list(row_names, NULL)
  c(
    list(
      G = G, loglik = fit$fits$loglik[[index]], df = fit$fits$df[[index]],
      entropy = tabulate_criteria(fit)$entropy[[index]]
    ),
    label_lca_parameters(components, fit$input),
    list(
      se = label_lca_parameters(errors %||% lapply(components, `*`, NA), fit$input),
      z = rows$z, classification = stats::setNames(rows$labels, row_names),
      bivariate_residuals = compute_bivariate_residuals(components, patterns, fit$input),
      is_identified = !is.null(errors),
      best_starts = as.integer(fit$fits$at_best[[index]]),
      components = components, candidate = index
    )
  )
}
