# Multinomial logistic regression of a class that is observed with known error: the
# maximum-likelihood three-step method (Vermunt 2010; Asparouhov and Muthen 2014).

# `x` is a model matrix of full rank. `assignment[i, t]` is the probability of row i's
# assigned class if its true class is t. The first class is the reference. Returns
# `coefficients` (a column for each other class), their `covariance`, `loglik`, and
# whether each coefficient `is_unbounded`.
estimate_membership <- function(x, assignment, sampling = NULL) {
  weights <- sampling$weights %||% rep(1, nrow(x))
  to_original <- compute_orthonormal_basis(x)
  ranges <- pmax(apply(x, 2, function(column) diff(range(column))), seq_len(ncol(x)) == 1)
  x <- x %*% to_original
  evaluate <- function(coefficients) {
    evaluate_membership(coefficients, x, assignment, weights)
  }
  state <- evaluate(matrix(0, ncol(x), ncol(assignment) - 1))
  for (iteration in seq_len(200)) {
    step <- compute_newton_step(state, x, weights)
    previous <- state
    for (halving in 0:30) {
      state <- evaluate(previous$coefficients + step / 2^halving)
      if (isTRUE(state$loglik >= previous$loglik)) break
    }
    if (state$loglik - previous$loglik < 1e-13 * sum(weights)) break
  }
  covariance <- invert_information(compute_observed_information(state, x, weights))
  if (!is.null(sampling)) {
    residuals <- (state$posterior - state$prior)[, -1, drop = FALSE]
    scores <- multiply_columns(residuals, x)
    covariance <- covariance %*% compute_score_covariance(scores, sampling) %*% covariance
  }
  transform <- kronecker(diag(ncol(assignment) - 1), to_original)
  list(
    coefficients = to_original %*% state$coefficients,
    covariance = transform %*% covariance %*% t(transform), loglik = state$loglik,
    # Under separation the likelihood levels off while the steps stay large.
    is_unbounded = c(abs(to_original %*% step) * ranges > 0.01) | anyNA(covariance)
  )
}

# The upper triangular matrix that gives `x` orthogonal columns of mean square 1, which
# make an iteration independent of the covariates' units.
compute_orthonormal_basis <- function(x) {
  backsolve(qr.R(qr(x)), diag(ncol(x))) * sqrt(nrow(x))
}

# Class probabilities from `logits` against the first class.
compute_softmax <- function(logits) {
  logits <- cbind(0, logits)
  largest <- logits[cbind(seq_len(nrow(logits)), max.col(logits, "first"))]
  odds <- exp(logits - largest)
  odds / rowSums(odds)
}

evaluate_membership <- function(coefficients, x, assignment, weights) {
  prior <- compute_softmax(x %*% coefficients)
  joint <- prior * assignment
  likelihood <- rowSums(joint)
  list(
    coefficients = coefficients, prior = prior, posterior = joint / likelihood,
    loglik = sum(weights * log(likelihood))
  )
}

# Every column of `left` times every column of `right`, the latter varying fastest.
multiply_columns <- function(left, right) {
  left[, rep(seq_len(ncol(left)), each = ncol(right)), drop = FALSE] *
    right[, rep(seq_len(ncol(right)), ncol(left)), drop = FALSE]
}

# The information in fully observed classes with these `probabilities`.
compute_multinomial_information <- function(probabilities, x, weights) {
  probabilities <- probabilities[, -1, drop = FALSE]
  scaled <- multiply_columns(probabilities, x * sqrt(weights))
  information <- -crossprod(scaled)
  for (class in seq_len(ncol(probabilities))) {
    block <- (class - 1) * ncol(x) + seq_len(ncol(x))
    information[block, block] <- information[block, block] +
      crossprod(x * sqrt(weights * probabilities[, class]))
  }
  information
}

# Complete less missing information (Louis 1982).
compute_observed_information <- function(state, x, weights) {
  compute_multinomial_information(state$prior, x, weights) -
    compute_multinomial_information(state$posterior, x, weights)
}

# NA if `information` is not positive definite.
invert_information <- function(information) {
  tryCatch(chol2inv(chol(information)), error = function(error) information * NA)
}

# Where the likelihood is not concave, the complete information gives an EM-like step.
compute_newton_step <- function(state, x, weights) {
  residuals <- (state$posterior - state$prior)[, -1, drop = FALSE]
  gradient <- crossprod(x, weights * residuals)
  inverse <- invert_information(compute_observed_information(state, x, weights))
  if (anyNA(inverse)) {
    information <- compute_multinomial_information(state$prior, x, weights)
    inverse <- solve(information + diag(1e-10 * sum(weights), nrow(information)))
  }
  step <- matrix(inverse %*% as.vector(gradient), ncol(x))
  # A long step can land where a class has no probability and the gradient vanishes.
  step / max(1, max(abs(x %*% step)) / 5)
}
