# Sandwich covariance matrices of a mixture's parameters, as Mplus's estimator MLR gives.

# The distinct response patterns of `x` (every row, if a column is continuous), with the
# sums of their `weights` and of the squared weights. `pattern_index` maps each row of `x`
# to its distinct row.
collapse_rows <- function(x, level_counts = NULL, weights = NULL) {
  weights <- weights %||% rep(1, nrow(x))
  is_categorical <- sum(level_counts > 0) == ncol(x)
  first <- if (is_categorical) {
    cpp_find_equal_patterns(x, level_counts)
  } else {
    seq_len(nrow(x))
  }
  is_first <- first == seq_along(first)
  pattern_index <- cumsum(is_first)[first]
  sums <- rowsum(cbind(weights, weights^2), pattern_index, reorder = FALSE)
  list(
    x = x, rows = which(is_first), pattern_index = pattern_index,
    weights = unname(sums[, 1]), squared_weights = unname(sums[, 2])
  )
}

# Index vectors that cover `row_count` rows of `width` values in blocks of bounded size.
split_row_blocks <- function(row_count, width) {
  size <- max(1e6 %/% max(width, 1), 100)
  lapply(seq(1, row_count, by = size), function(first) {
    seq(first, min(first + size - 1, row_count))
  })
}

# The observed `information` of each of `layouts`, and `score_covariance`, the sampling
# covariance of their concatenated score totals.
accumulate_information <- function(layouts, patterns, sampling = NULL) {
  width <- sum(vapply(layouts, `[[`, 0, "parameter_count"))
  information <- as.list(numeric(length(layouts)))
  score_covariance <- 0
  all_scores <- if (!is.null(sampling$design)) matrix(0, length(patterns$rows), width)
  for (block in split_row_blocks(length(patterns$rows), width)) {
    derivatives <- lapply(
      layouts, differentiate_mixture, patterns$x[patterns$rows[block], , drop = FALSE],
      patterns$weights[block]
    )
    information <- Map(`+`, information, lapply(derivatives, `[[`, "information"))
    scores <- do.call(cbind, lapply(derivatives, `[[`, "scores"))
    if (is.null(sampling$design)) {
      score_covariance <- score_covariance +
        crossprod(scores * sqrt(patterns$squared_weights[block]))
    } else {
      all_scores[block, ] <- scores
    }
  }
  if (!is.null(sampling$design)) {
    score_covariance <- compute_design_covariance(
      all_scores[patterns$pattern_index, , drop = FALSE], sampling
    )
  }
  list(information = information, score_covariance = score_covariance)
}

# NULL if the matrix is singular or indefinite: the likelihood is then flat in some
# direction, and the parameters are not identified.
invert_observed_information <- function(information) {
  if (!all(diag(information) > 0)) {
    return(NULL)
  }
  scaling <- tcrossprod(1 / sqrt(diag(information)))
  decomposition <- eigen(information * scaling, symmetric = TRUE)
  if (min(decomposition$values) > 1e-6) {
    crossprod(t(decomposition$vectors) / sqrt(decomposition$values)) * scaling
  }
}

# The standard errors of `layout$weights`, `probabilities`, `means` and the variances, in
# those shapes, or NULL if the parameters are not identified.
compute_standard_errors <- function(layout, patterns, sampling = NULL) {
  sums <- accumulate_information(list(layout), patterns, sampling)
  inverse <- invert_observed_information(sums$information[[1]])
  if (is.null(inverse)) {
    return(NULL)
  }
  covariance <- inverse %*% sums$score_covariance %*% inverse
  G <- length(layout$weights)
  transform_logits <- function(probabilities, items, free, indices) {
    jacobian <- compute_logit_jacobian(probabilities, items, free)
    sqrt(
      pmax(rowSums(jacobian %*% covariance[indices, indices, drop = FALSE] * jacobian), 0)
    )
  }
  errors <- sqrt(pmax(diag(covariance), 0))
  continuous_count <- nrow(layout$means)
  classes <- lapply(seq_len(G), function(k) {
    free <- layout$free_levels[[k]]
    get_indices <- function(offsets) layout$indices[[k]][G - 1 + offsets]
    variance_offsets <- continuous_count + which(layout$entries$a == layout$entries$b)
    list(
      probabilities = if (length(layout$items) > 0) {
        transform_logits(
          layout$probabilities[, k], layout$items, free, get_indices(seq_along(free))
        )
      },
      means = errors[get_indices(length(free) + seq_len(continuous_count))],
      variances = errors[get_indices(length(free) + variance_offsets)]
    )
  })
  bind_classes <- function(name) {
    matrix(as.double(unlist(lapply(classes, `[[`, name))), ncol = G)
  }
  list(
    weights = transform_logits(
      layout$weights, rep(1, G), layout$free_classes, seq_len(G - 1)
    ),
    probabilities = bind_classes("probabilities"), means = bind_classes("means"),
    variances = bind_classes("variances")
  )
}
