#' Principal components
#'
#' Gives what [stats::prcomp()] gives, up to the sign of each component.
#'
#' **Signs.** Each component's largest loading, by absolute value, is positive. Among
#' loadings that are equal to within 1e-8, the first decides. `prcomp()`'s signs depend on
#' the linear algebra library.
#'
#' **Rank.** Loadings and scores are computed only for the first `rank.` components. For
#' dense data `sdev` has every component. `sdev^2 / total_variance` is the share of the
#' total variance.
#'
#' **Sparse data.** Given `rank.`, a sparse matrix or sparse [prepare_features()] result
#' is centred and scaled implicitly, and a Lanczos iteration finds the leading components.
#' Then `sdev` has `rank.` values.
#'
#' **Accuracy.** The components come from the smaller of the two cross-product matrices.
#' Those too small for it to resolve are found again from the data, without the larger
#' ones, so ill-conditioned tables such as [longley] agree with `prcomp()` too.
#'
#' For a matrix that came from [scale()], `prcomp()` reports that earlier step's `center`
#' and `scale` as its own, and its `predict()` then applies them again. Here they describe
#' only what this call did.
#'
#' @param x A numeric vector, matrix, sparse matrix or data frame with observations in
#'   rows. A square matrix that looks like distances is refused unless it is wrapped in
#'   [I()].
#' @param center `TRUE`, `FALSE`, or a number to subtract from each column.
#' @param scale. `TRUE` to give each column unit variance, `FALSE`, or a positive number
#'   to divide each column by.
#' @param rank. A whole number: how many components to keep at most. `NULL` keeps all.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A `prcomp` of class `steady_pca`, with `sdev`, `rotation`, `center`, `scale`,
#'   the scores `x`, and `total_variance`.
#'   Any function of this package takes it in place of data, and uses
#'   the scores. `predict()` gives the scores of new rows.
#' @examples
#' pca <- fit_pca(USArrests, scale. = TRUE, rank. = 2)
#' pca
#' summary(pca)
#' predict(pca, USArrests[1:3, ])
#' @export
fit_pca <- function(x, center = TRUE, scale. = FALSE, rank. = NULL, ...) {
  check_dots_empty(...)
  check_supplied(x, "x")
  if (!is.null(rank.)) x <- as_sparse_features(x)
  points <- if (is_sparse(x) && !is.null(rank.)) {
    new_points(as_features(x, keeps_sparse = TRUE), describe_input(x))
  } else {
    mold_features(x)
  }
  x <- points$values
  center <- check_per_column(center, x)
  scale. <- check_per_column(scale., x, positive = TRUE)
  rank <- min(dim(x), if (!is.null(rank.)) check_count(rank.))
  check_memory(
    estimate_pca_memory(x, rank),
    paste("The principal components of", nrow(x), "rows and", ncol(x), "columns"),
    "Give a smaller `rank.`, or keep fewer features with prepare_features(top = )."
  )
  scaling <- compute_column_scaling(x, center, scale.)
  core <- decompose_features(x, scaling, paste0("PC", seq_len(rank)))
  divisor <- max(1, nrow(x) - 1)
  new_result(list(
    sdev = core$singular_values / sqrt(divisor), rotation = core$loadings,
    center = scaling$center %||% FALSE, scale = scaling$scale %||% FALSE, x = core$scores,
    total_variance = core$square_sum / divisor, input = points$input
  ), c("steady_pca", "prcomp"))
}

estimate_pca_memory <- function(x, rank) {
  if (is_sparse(x)) {
    return(cpp_estimate_sparse_pca_memory(x, rank))
  }
  # The results, then the cross-products and the rotations that diagonalise them.
  8 * sum(as.double(dim(x))) * rank + 32 * min(dim(x))^2
}

# The `singular_values`, `loadings` and `scores` of `x` under `scaling`, and its
# `square_sum`.
decompose_features <- function(x, scaling, components) {
  names <- list(list(colnames(x), components), list(rownames(x), components))
  if (!is_sparse(x)) {
    core <- cpp_fit_pca(
      x, as.double(scaling$center), 1 / as.double(scaling$scale), names[[1]], names[[2]]
    )
    return(c(core, square_sum = sum(core$singular_values^2)))
  }
  x <- standardise_columns(x, scaling$center, scaling$scale)
  core <- cpp_fit_sparse_pca(x, length(components))
  dimnames(core$loadings) <- names[[1]]
  dimnames(core$scores) <- names[[2]]
  moments <- compute_sparse_moments(x)
  c(core, square_sum = sum(moments$square_sums + nrow(x) * moments$means^2))
}

# Another package's PCA has every component, and no `total_variance`.
compute_variance_shares <- function(pca) {
  pca$sdev^2 / pca[["total_variance"]] %||% sum(pca$sdev^2)
}

count_all_components <- function(pca) {
  max(length(pca$sdev), min(nrow(pca$x), nrow(pca$rotation)))
}

#' @export
summary.steady_pca <- function(object, ...) {
  summary <- NextMethod()
  shares <- compute_variance_shares(object)
  summary$importance[2:3, ] <- round(rbind(shares, cumsum(shares)), 5)
  summary
}

#' @rdname fit_pca
#' @param object A result of `fit_pca()`.
#' @param newdata A table of new rows: see [steadyclust-data]. `NULL` returns the fit's
#'   own scores.
#' @export
predict.steady_pca <- function(object, newdata = NULL, ...) {
  check_dots_empty(...)
  if (is.null(newdata)) {
    return(object$x)
  }
  points <- get_new_points(object, newdata, keeps_sparse = TRUE)
  pad_omitted(compute_scores(object, points$values), points$dropped)
}

compute_scores <- function(pca, x) {
  if (!is.double(pca$rotation) || !identical(nrow(pca$rotation), ncol(x))) {
    abort("type", "The loadings in {.arg object} no longer match its data. Fit it again.")
  }
  as_parameter <- function(value) if (is.numeric(value)) rep_len(value, ncol(x))
  scores <- multiply_features(
    x, pca$rotation, as_parameter(pca$center), as_parameter(pca$scale)
  )
  dimnames(scores) <- list(rownames(x), colnames(pca$rotation))
  scores
}

#' @export
print.steady_pca <- function(x, ...) {
  shares <- compute_variance_shares(x)
  kept <- ncol(x$rotation)
  print_lines(
    paste("Principal components of", format_input(x$input)),
    paste0(
      "Kept: ", kept, " of ", count_all_components(x), ", with ",
      format_share(sum(shares[seq_len(kept)])), " of the variance."
    )
  )
  shown <- seq_len(min(kept, 8))
  table <- rbind(
    "Standard deviation" = format_figure(x$sdev[shown], 4),
    "Variance" = format_share(shares[shown]),
    "Cumulative" = format_share(cumsum(shares)[shown])
  )
  colnames(table) <- colnames(x$rotation)[shown]
  print(table, quote = FALSE, right = TRUE)
  print_lines("Loadings are in $rotation, and scores in $x.")
  invisible(x)
}
