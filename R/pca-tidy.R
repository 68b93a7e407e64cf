# Tidiers for principal components.

#' @rdname tidiers
#' @export
tidy.steady_pca <- function(x, matrix = "scores", ...) {
  parts <- c(
    scores = "x", x = "x", u = "x", samples = "x",
    loadings = "rotation", rotation = "rotation", v = "rotation", variables = "rotation",
    eigenvalues = "sdev", d = "sdev", pcs = "sdev"
  )
  part <- parts[[check_choice(matrix, names(parts))]]
  if (part == "sdev") {
    shares <- compute_variance_shares(x)
    return(new_tibble(list(
      PC = as.double(seq_along(shares)), std.dev = x$sdev, percent = shares,
      cumulative = cumsum(shares)
    )))
  }
  values <- x[[part]]
  labels <- rep(rownames(values) %||% seq_len(nrow(values)), each = ncol(values))
  new_tibble(
    stats::setNames(list(labels), if (part == "x") "row" else "column"),
    list(PC = rep(as.double(seq_len(ncol(values))), nrow(values)), value = c(t(values)))
  )
}

#' @rdname tidiers
#' @export
glance.steady_pca <- function(x, ...) {
  kept <- ncol(x$rotation)
  new_tibble(list(
    nobs = nrow(x$x), n.features = nrow(x$rotation), n.components = kept,
    cumulative = sum(compute_variance_shares(x)[seq_len(kept)])
  ))
}

#' @rdname augment.steady_kmeans
#' @export
augment.steady_pca <- function(x, data = NULL, newdata = NULL, ...) {
  augment_rows(x, data, newdata, function(points) {
    scores <- if (is.null(points)) x$x else compute_scores(x, points$values)
    as_column_list(scores, paste0(".fitted", colnames(scores)))
  })
}
