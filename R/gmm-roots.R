# Each component's R with R'R its covariance, for simulation. Any root is valid, and these
# are mclust's: its Cholesky factors, or its axes, with the signs that its decompositions
# give their rows. Without the core's `factors`, the signs are not mclust's.
compute_covariance_roots <- function(parameters, factors) {
  variance <- parameters$variance
  if (!is_full_model(variance$modelName)) {
    return(sqrt(as_core_components(parameters)$variances))
  }
  d <- variance$d
  get_slice <- function(values, k) matrix(matrix(values, d * d, variance$G)[, k], d)
  vapply(seq_len(variance$G), function(k) {
    sigma <- variance$sigma[, , k]
    factor <- if (length(factors) > 0) t(get_slice(factors, k)) else diag(d)
    if (is.null(variance$orientation)) {
      return(chol(sigma) * ifelse(diag(factor) < 0, -1, 1))
    }
    axes <- get_slice(variance$orientation, k)
    mclust_axes <- switch(variance$modelName,
      EEV = ,
      VEV = svd(factor)$v,
      VEE = ,
      EVV = svd(sigma)$v,
      axes
    )
    variances <- rep_len(variance$scale, variance$G)[[k]] *
      matrix(variance$shape, d, variance$G)[, k]
    t(axes) * sqrt(variances) * ifelse(colSums(axes * mclust_axes) < 0, -1, 1)
  }, matrix(0, d, d))
}
