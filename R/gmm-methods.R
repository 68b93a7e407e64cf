#' Use a fitted mixture
#'
#' `predict()` classifies new rows, as `mclust::predict.Mclust()` does, but matches
#' columns by name. `summary()` gives the criteria, the classes and, if asked, the
#' parameters. `logLik()` and `nobs()` serve [stats::AIC()] and [stats::BIC()], for which
#' lower is better.
#'
#' @param object A result of [fit_gmm()].
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` is the fit's own
#'   data.
#' @param na `"fiml"` to classify incomplete rows by the likelihood of the values that
#'   they have, `"omit"` to give them no class, or `"fail"`. Under `"fiml"`, a row with no
#'   values gets no class, and the components' weights as its probabilities.
#' @param parameters `TRUE` to print the weights, means and covariances too.
#' @param ... Unused.
#'
#' @return `predict()` returns a list of `classification`, an integer per row, and `z`,
#'   the probability of each component. `summary()` returns a list with `classes` (a data
#'   frame of `cluster`, `size`, `weight` and `mean_posterior`), `pro`, `mean`, `variance`
#'   and the fit's criteria.
#' @examples
#' fit <- fit_gmm(faithful$waiting)
#' predict(fit, c(50, 67, 85))
#' summary(fit, parameters = TRUE)
#' BIC(fit)
#' @export
predict.steady_gmm <- function(object, newdata = NULL, ..., na = "fiml") {
  check_dots_empty(...)
  na <- sub("fiml", "keep", check_choice(na %||% "fiml", gmm_na_choices, "na"))
  points <- if (!is.null(newdata)) get_new_points(object, newdata, na)
  rows <- classify_mixture_rows(object, points$values %||% object$data)
  lapply(rows, pad_omitted, points$dropped)
}

#' @export
predict_clusters.Mclust <- function(fit, x, training = NULL, ...) {
  classify_mixture_rows(fit, x)$classification
}

#' @export
get_class_probabilities.Mclust <- function(fit, x = NULL, ...) {
  if (is.null(x)) fit[["z"]] else classify_mixture_rows(fit, x)$z
}

#' @export
get_cluster_count.Mclust <- function(fit, labels = NULL, ...) fit$G

#' @export
get_k_criterion.Mclust <- function(fit, ...) c(bic = -unname(fit$bic))

# `given` names the arguments that the user supplies for the refit.
#' @export
get_refit_method.Mclust <- function(fit, given = NULL, ...) {
  has_models <- any(c("variances", "covariances") %in% given)
  arguments <- list(
    modelNames = if (!has_models) colnames(fit[["BIC"]]),
    prior = attr(fit[["BIC"]], "prior")
  )
  settings <- fit[["settings"]][c("nstart", "na", "tol", "iter.max")]
  settings$weights <- fit[["weights"]]
  list(FUN = fit_gmm, arguments = c(arguments, settings))
}

#' @export
describe_method.steady_gmm <- function(fit, ...) {
  model_count <- length(fit$settings$models)
  paste0(
    "a Gaussian mixture fitted by EM",
    if (!is.null(fit$settings$prior)) " with a conjugate prior",
    if (anyNA(fit$data)) " with full-information maximum likelihood",
    if (!is.null(fit[["weights"]])) " with sampling weights",
    if (fit$settings$nstart > 1) paste(" from", fit$settings$nstart, "starts"),
    " (model ", fit$modelName, ": ", describe_gmm_model(fit$modelName),
    if (model_count > 1) paste("; best of", model_count, "by BIC"), ")"
  )
}

#' @rdname predict.steady_gmm
#' @export
summary.steady_gmm <- function(object, parameters = FALSE, ...) {
  object <- upgrade_result(object)
  order <- unname(get_cluster_order(object, object$G))
  labels <- get_component_labels(object)
  d <- object$d
  features <- object$input$features
  class <- new_factor(match(object$classification, order), labels)
  variance <- object$parameters$variance
  sigma <- if (d > 1) variance$sigma else rep_len(variance$sigmasq, object$G)
  if (is.unsorted(order)) sigma <- matrix(sigma, d * d)[, order]
  structure(c(
    list(
      title = describe_gmm(object), parameters = check_flag(parameters),
      classes = list2DF(list(
        cluster = factor(labels, labels), size = get_class_sizes(object)[order],
        weight = object$parameters$pro[order],
        mean_posterior = c(
          compute_level_moments(cbind(1 - object$uncertainty), class)$mean
        )
      )),
      pro = stats::setNames(object$parameters$pro[order], labels),
      mean = matrix(
        matrix(object$parameters$mean, d)[, order], d,
        dimnames = list(features, labels)
      ),
      variance = structure(
        sigma,
        dim = c(d, d, object$G), dimnames = list(features, features, labels)
      )
    ),
    object[c("modelName", "n", "d", "G", "loglik", "df", "bic", "icl", "classification")]
  ), class = "steady_gmm_summary")
}

#' @export
print.steady_gmm_summary <- function(x, digits = 4, ...) {
  print_lines(x$title, "")
  print(x$classes, digits = digits, row.names = FALSE)
  if (x$parameters) {
    print_lines("", "Means:")
    print(x$mean, digits = digits)
    if (is_full_model(x$modelName)) {
      is_shared <- x$modelName %in% c("EEE", "XXX")
      for (k in if (is_shared) 1 else seq_len(x$G)) {
        suffix <- if (!is_shared) paste(" in", names(x$pro)[[k]])
        print_lines("", paste0("Covariances", suffix, ":"))
        print(x$variance[, , k], digits = digits)
      }
    } else {
      print_lines("", "Variances:")
      variances <- x$variance[get_diagonal_indices(x$d, x$G)]
      print(matrix(variances, x$d, dimnames = dimnames(x$mean)), digits = digits)
    }
  }
  invisible(x)
}

#' @rdname predict.steady_gmm
#' @export
logLik.steady_gmm <- function(object, ...) {
  structure(object$loglik, nobs = object$n, df = object$df, class = "logLik")
}

#' @rdname predict.steady_gmm
#' @importFrom stats nobs
#' @export
nobs.steady_gmm <- function(object, ...) object$n

#' @export
print.steady_gmm <- function(x, ...) {
  x <- upgrade_result(x)
  sizes <- get_class_sizes(x)[get_cluster_order(x, x$G)]
  if (!is.null(x[["cluster_names"]])) sizes <- paste(get_component_labels(x), sizes)
  print_lines(
    describe_gmm(x), paste0("Sizes: ", paste(sizes, collapse = ", ")), describe_search(x)
  )
  invisible(x)
}

describe_gmm <- function(fit) {
  c(
    paste0(
      "Gaussian mixture with ", format_count(fit$G, "component"),
      if (!is.null(fit$settings$prior)) " and a prior", ", model ", fit$modelName, " (",
      describe_gmm_model(fit$modelName), ")"
    ),
    describe_mixture_data(fit), describe_likelihood(fit)
  )
}

describe_gmm_model <- function(model) {
  if (model %in% tied_models) {
    constraints <- profile_constraints[profile_constraints$model == model, ]
    return(
      paste(constraints$variances, "variances;", constraints$covariances, "covariances")
    )
  }
  letters <- strsplit(model, "")[[1]]
  parts <- if (length(letters) == 1) "variance" else c("volume", "shape", "orientation")
  form <- if (length(letters) == 1) {
    "univariate"
  } else {
    c("ellipsoidal", "diagonal", "spherical")[[sum(letters == "I") + 1]]
  }
  list_parts <- function(letter, word) {
    if (letter %in% letters) paste(word, paste(parts[letters == letter], collapse = ", "))
  }
  paste(c(form, list_parts("E", "equal"), list_parts("V", "varying")), collapse = "; ")
}
