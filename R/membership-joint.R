# The third step as one normal likelihood, for several outcomes with missing values or for
# the maximum-likelihood correction (Vermunt 2010; Asparouhov and Muthen 2014). As in
# Mplus, residual variances differ by class, residual covariances do not, and the classes
# depend on the covariates by a multinomial model.

# `y` is a matrix of outcomes. With `method = "bch"`, `class_terms[i, t]` is the weight of
# row i in class t; with "ml", the probability of its assigned class given class t.
# `start` has `coefficients[term, class, outcome]` and `logits`. Returns the parameter
# `values`, their `indices` and sandwich `covariance`, and `loglik` with weights of mean
# 1; or NULL if the likelihood has no interior maximum.
estimate_joint_outcomes <- function(x, y, class_terms, method, shared, start, sampling) {
  problem <- new_joint_problem(x, y, class_terms, method, shared, sampling)
  transform <- problem$transform
  evaluate <- function(values) evaluate_joint_outcomes(values, problem)
  total <- sum(problem$weights)
  compute_cost <- function(values) -evaluate(values)$loglik / total
  compute_gradient <- function(values) {
    scores <- compute_joint_scores(evaluate(values), problem)
    -as.vector(problem$weights %*% scores) / total
  }
  indices <- problem$indices
  values <- problem$offset
  values[indices$coefficients] <- start$coefficients
  values[indices$logits] <- start$logits
  values[indices$residual] <- diag(problem$scale^2, ncol(y))
  optimum <- stats::optim(
    solve(transform, values - problem$offset), compute_cost, compute_gradient,
    method = "BFGS", control = list(reltol = 1e-13, maxit = 1000)
  )
  state <- evaluate(optimum$par)
  variances <- apply(state$residual, 3, diag)
  if (optimum$convergence != 0 || !is.finite(state$loglik) || min(variances) < 1e-5) {
    return(NULL)
  }
  inverse <- invert_information(total * stats::optimHess(
    optimum$par, compute_cost, compute_gradient,
    control = list(ndeps = rep(1e-6, length(values)))
  ))
  if (anyNA(inverse)) {
    return(NULL)
  }
  influence <- transform %*% inverse
  covariance <- influence %*%
    compute_score_covariance(compute_joint_scores(state, problem), sampling) %*%
    t(influence)
  values <- as.vector(transform %*% optimum$par) + problem$offset
  list(
    values = values, covariance = covariance, indices = indices,
    loglik = nrow(x) / total *
      (state$loglik - sum(problem$weights * (!is.na(y)) %*% log(problem$scale)))
  )
}

# The index in the parameter vector of each coefficient, residual covariance and logit.
# Parameters that are constrained to be equal have one index.
index_joint_parameters <- function(term_count, class_count, outcome_count, shared) {
  number_cells <- function(first, ...) array(first + seq_len(prod(...)), c(...))
  coefficients <- number_cells(0, term_count, class_count, outcome_count)
  for (class in seq_len(class_count)) {
    coefficients[shared, class, ] <- coefficients[shared, 1, ]
  }
  residual <- number_cells(max(coefficients), outcome_count, outcome_count, class_count)
  common <- matrix(residual[, , 1], outcome_count)
  is_covariance <- slice.index(residual, 1) != slice.index(residual, 2)
  residual[is_covariance] <- rep(pmin(common, t(common)), class_count)[is_covariance]
  logits <- number_cells(max(residual), term_count, class_count - 1)
  indices <- list(coefficients = coefficients, residual = residual, logits = logits)
  used <- unique(unlist(indices))
  lapply(indices, function(cells) array(match(cells, used), dim(cells)))
}

# The search runs on orthonormal covariates and standardised outcomes. Its parameters,
# multiplied by `transform` and plus `offset`, are those in the original units.
new_joint_problem <- function(x, y, class_terms, method, shared, sampling) {
  to_original <- compute_orthonormal_basis(x)
  centre <- colMeans(y, na.rm = TRUE)
  scale <- apply(y, 2, stats::sd, na.rm = TRUE)
  indices <- index_joint_parameters(ncol(x), ncol(class_terms), ncol(y), shared)
  transform <- diag(max(indices$logits))
  offset <- double(nrow(transform))
  for (outcome in seq_len(ncol(y))) {
    offset[indices$coefficients[1, , outcome]] <- centre[[outcome]]
    for (class in seq_len(ncol(class_terms))) {
      block <- indices$coefficients[, class, outcome]
      transform[block, block] <- to_original * scale[[outcome]]
    }
  }
  transform[cbind(c(indices$residual), c(indices$residual))] <- tcrossprod(scale)
  transform[indices$logits, indices$logits] <-
    kronecker(diag(ncol(class_terms) - 1), to_original)
  patterns <- split(seq_len(nrow(y)), do.call(paste, as.data.frame(is.na(y))))
  list(
    x = x %*% to_original, y = standardise_columns(y, centre, scale), scale = scale,
    patterns = Filter(function(rows) !all(is.na(y[rows[[1]], ])), unname(patterns)),
    class_terms = class_terms, method = method, indices = indices, transform = transform,
    offset = offset, weights = sampling$weights %||% rep(1, nrow(x))
  )
}

# The `loglik` at `values`, each row's `memberships`, and what the scores need.
evaluate_joint_outcomes <- function(values, problem) {
  state <- lapply(problem$indices, function(cells) array(values[cells], dim(cells)))
  prior <- compute_softmax(problem$x %*% state$logits)
  densities <- lapply(seq_len(ncol(prior)), function(class) {
    means <- problem$x %*% matrix(state$coefficients[, class, ], ncol(problem$x))
    evaluate_normal_patterns(
      problem$y - means, as.matrix(state$residual[, , class]), problem$patterns
    )
  })
  log_joint <- log(prior) + vapply(densities, `[[`, prior[, 1], "log_density")
  memberships <- problem$class_terms
  if (problem$method == "bch") {
    row_logliks <- rowSums(memberships * log_joint)
  } else {
    log_joint <- log_joint + log(memberships)
    largest <- do.call(pmax, asplit(log_joint, 2))
    memberships <- exp(log_joint - as.vector(largest))
    row_logliks <- as.vector(largest) + log(rowSums(memberships))
    memberships <- memberships / rowSums(memberships)
  }
  loglik <- sum(problem$weights * row_logliks)
  c(state, list(
    loglik = if (is.finite(loglik)) loglik else -Inf, prior = prior,
    memberships = memberships, densities = densities
  ))
}

# For the observed `residuals` of each row: their `log_density`, which is NaN unless
# `covariance` is positive definite, and their product with the precision, `whitened`.
# `precisions` has the precision of each of `patterns`, with 0 for missing outcomes.
evaluate_normal_patterns <- function(residuals, covariance, patterns) {
  log_density <- double(nrow(residuals))
  whitened <- array(0, dim(residuals))
  precisions <- matrix(0, length(patterns), length(covariance))
  for (index in seq_along(patterns)) {
    rows <- patterns[[index]]
    is_observed <- !is.na(residuals[rows[[1]], ])
    precision <- invert_information(covariance[is_observed, is_observed, drop = FALSE])
    observed <- residuals[rows, is_observed, drop = FALSE]
    whitened[rows, is_observed] <- product <- observed %*% precision
    log_density[rows] <- (c(determinant(precision / (2 * pi))$modulus) -
      rowSums(product * observed)) / 2
    precisions[index, outer(is_observed, is_observed, "&")] <- precision
  }
  list(log_density = log_density, whitened = whitened, precisions = precisions)
}

# The gradient of each row's log-likelihood, a column for each parameter.
compute_joint_scores <- function(state, problem) {
  indices <- problem$indices
  scores <- matrix(0, nrow(problem$x), nrow(problem$transform))
  scores[, indices$logits] <- multiply_columns(
    (state$memberships - state$prior)[, -1, drop = FALSE], problem$x
  )
  rows <- unlist(problem$patterns)
  row_patterns <- rep(seq_along(problem$patterns), lengths(problem$patterns))
  is_lower <- lower.tri(diag(ncol(problem$y)), diag = TRUE)
  for (class in seq_along(state$densities)) {
    density <- state$densities[[class]]
    memberships <- state$memberships[, class]
    block <- c(indices$coefficients[, class, ])
    scores[, block] <- scores[, block] +
      multiply_columns(memberships * density$whitened, problem$x)
    products <- multiply_columns(density$whitened, density$whitened)
    products[rows, ] <- products[rows, ] - density$precisions[row_patterns, ]
    # A covariance stands twice in its matrix, and a variance once.
    factors <- (1 - diag(ncol(problem$y)) / 2)[is_lower]
    block <- indices$residual[, , class][is_lower]
    scores[, block] <- scores[, block] +
      products[, is_lower, drop = FALSE] * outer(memberships, factors)
  }
  scores
}
