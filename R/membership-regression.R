# Linear regression of an outcome within latent classes, with BCH weights (Asparouhov and
# Muthen 2014, Mplus Web Note 21).

# `class_weights[i, t]` is the weight of row i in class t, and may be negative. Columns
# `shared` of the model matrix `x` have one coefficient for all classes. Returns
# `coefficients`, a column for each class, and their sandwich `covariance`; or NULL if
# some coefficient is not identified.
estimate_class_regressions <- function(x, y, class_weights, shared, sampling = NULL) {
  weights <- class_weights * (sampling$weights %||% 1)
  class_count <- ncol(weights)
  scale <- sqrt(colMeans(x^2))
  x <- x / rep(scale, each = nrow(x))
  # Maps the free parameters to a full set of coefficients for each class.
  parameter <- matrix(seq_len(ncol(x) * class_count), ncol(x))
  parameter[shared, ] <- parameter[shared, 1]
  expansion <- 1 * outer(as.vector(parameter), unique(as.vector(parameter)), "==")
  products <- crossprod(multiply_columns(weights, x), x)
  is_block <- kronecker(diag(class_count), matrix(1, ncol(x), ncol(x)))
  information <- crossprod(
    expansion, (is_block * products[, row(parameter), drop = FALSE]) %*% expansion
  )
  inverse <- invert_information(information)
  if (anyNA(inverse) || rcond(information) < 1e-14) {
    return(NULL)
  }
  inverse <- expansion %*% inverse %*% t(expansion)
  coefficients <- matrix(inverse %*% as.vector(crossprod(x, weights * y)), ncol(x))
  # Residuals are shrunk by their rows' leverage, most in small classes (HC3).
  leverages <- vapply(seq_len(class_count), function(class) {
    block <- (class - 1) * ncol(x) + seq_len(ncol(x))
    weights[, class] * rowSums((x %*% inverse[block, block, drop = FALSE]) * x)
  }, double(nrow(x)))
  inflation <- if (is.null(sampling$design)) 1 / (1 - pmin(leverages, 0.99)) else 1
  scores <- multiply_columns(class_weights * (y - x %*% coefficients) * inflation, x)
  covariance <- inverse %*% compute_score_covariance(scores, sampling) %*% inverse
  list(
    coefficients = coefficients / scale,
    covariance = covariance / tcrossprod(rep(scale, class_count))
  )
}
