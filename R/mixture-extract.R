#' Extract one model of a fit table
#'
#' [fit_gmm()] and [fit_lca()] keep the solution of every model that they try. This
#' returns one of them as a full result, without refitting, so it is exactly the row of
#' [fit_table()]. A second fit with other random starts could reach another solution.
#'
#' @param fit A result of [fit_gmm()] or [fit_lca()].
#' @param G A whole number: the number of components or classes.
#' @param model `NULL` for the model with the best BIC at `G`, or a string: a `model` of
#'   the fit table.
#' @return A result of the same class as `fit`. It keeps the whole table, so further
#'   models can be extracted from it. It has no names from [relabel_clusters()].
#' @examples
#' fit <- fit_gmm(iris[1:4], G = 1:4, modelNames = c("EEE", "VVV"))
#' extract_model(fit, G = 3, model = "VVV")
#' @export
extract_model <- function(fit, G, model = NULL) {
  fit <- check_mixture(fit)
  check_supplied(G, "G")
  index <- find_candidate(fit, check_count(G), model)
  if (is.null(fit[["states"]])) {
    abort("version", c(
      "{.arg fit} was saved by a release that kept only its best model.",
      i = "Fit it again."
    ))
  }
  restored <- cpp_restore_mixture(fit$data, fit$settings, fit$states[[index]])
  fit[["cluster_names"]] <- NULL
  fields <- describe_candidate(fit, index, restored$parameters, restored$rows)
  fit[names(fields)] <- fields
  if (!is.null(fit$input$cluster_extent)) {
    fit$input$cluster_extent <- compute_cluster_extent(fit$data, restored$rows$labels)
  }
  fit
}

# The fields of `fit` that depend on which candidate it presents, from the core's
# `parameters` and `rows` of the candidate at `index`.
describe_candidate <- function(fit, index, parameters, rows) {
  UseMethod("describe_candidate")
}

find_candidate <- function(fit, G, model) {
  table <- tabulate_criteria(fit)
  if (!G %in% table$G) {
    abort(
      "argument", "{.arg G} is {G}, and the fit has {format_list(fit$settings$G, 12)}."
    )
  }
  models <- unique(table$model)
  if (!is.null(model)) models <- check_choice(model, models)
  indices <- which(table$G == G & table$model %in% models)
  index <- indices[which.min(table$BIC[indices])]
  if (length(index) == 0) {
    abort_no_fit(list(status = fit$fits$status[indices]), fit$settings, "That model")
  }
  index
}
