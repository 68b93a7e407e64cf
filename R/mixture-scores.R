# The derivatives of a mixture's log-likelihood, for standard errors and Vuong's test.
#
# The parameters are the logits of the class weights and of the item probabilities, the
# means, and the distinct covariance entries. Each logit is relative to the largest
# probability of its set. As in Mplus, a probability on the boundary is held fixed.

boundary_probability <- 1e-6

# The item of each level, for the `level_counts` of all columns.
get_level_items <- function(level_counts) {
  rep(seq_len(sum(level_counts > 0)), level_counts[level_counts > 0])
}

find_free_levels <- function(probabilities, items) {
  descending <- order(items, -probabilities)
  reference <- descending[!duplicated(items[descending])]
  setdiff(which(probabilities > boundary_probability), reference)
}

# `model` as a row of `profile_constraints` names it, or NULL if it has no derivatives.
get_profile_model <- function(model) {
  model <- sub("^(.)$", "\\1\\1I", model)
  if (model %in% profile_constraints$model) model
}

# The rows `a` and columns `b` of a model's covariance parameters, and whether the classes
# share each.
list_covariance_entries <- function(model, column_count) {
  entries <- which(lower.tri(diag(column_count), diag = TRUE), arr.ind = TRUE)
  is_variance <- entries[, 1] == entries[, 2]
  constraints <- profile_constraints[match(model, profile_constraints$model), ]
  constraint <- ifelse(is_variance, constraints$variances, constraints$covariances)
  is_free <- constraint != "zero"
  list(
    a = entries[is_free, 1], b = entries[is_free, 2],
    is_shared = constraint[is_free] == "equal"
  )
}

# Adds to `components` the parameter layout. `indices[[k]]` locates the parameters of
# class k in the full vector, in the order: class logits, item logits, means, covariances.
add_parameter_layout <- function(components, model) {
  G <- length(components$weights)
  continuous_count <- nrow(components$means)
  entries <- list_covariance_entries(model, continuous_count)
  items <- get_level_items(components$level_counts)
  free_levels <- lapply(seq_len(G), function(k) {
    if (length(items) > 0) find_free_levels(components$probabilities[, k], items)
  })
  shared <- G - 1 + cumsum(entries$is_shared)
  parameter_count <- G - 1 + sum(entries$is_shared)
  indices <- vector("list", G)
  for (k in seq_len(G)) {
    is_own <- c(
      rep(TRUE, length(free_levels[[k]]) + continuous_count), !entries$is_shared
    )
    own <- parameter_count + cumsum(is_own)
    own[!is_own] <- shared[entries$is_shared]
    indices[[k]] <- c(seq_len(G - 1), own)
    parameter_count <- parameter_count + sum(is_own)
  }
  c(components, list(
    entries = entries, items = items, free_levels = free_levels, indices = indices,
    free_classes = seq_len(G)[-which.max(components$weights)],
    parameter_count = parameter_count
  ))
}

# The derivatives of `probabilities` by the logits of the levels `free`.
compute_logit_jacobian <- function(probabilities, items, free) {
  probabilities * (outer(seq_along(items), free, "==") -
    outer(items, items[free], "==") * rep(probabilities[free], each = length(items)))
}

# A 0-1 matrix with a column per level, from a matrix of codes.
expand_levels <- function(codes, level_counts) {
  indicators <- matrix(0, nrow(codes), sum(level_counts))
  offsets <- cumsum(level_counts) - level_counts
  for (j in seq_along(level_counts)) {
    rows <- which(!is.na(codes[, j]))
    indicators[rows + nrow(codes) * (offsets[[j]] + codes[rows, j] - 1)] <- 1
  }
  indicators
}

# Each family returns one class's `scores`, a row per row of the data, and `curvature`,
# minus the Hessians of the rows' log densities summed with the weights `counts`.
differentiate_multinomial <- function(indicators, is_observed, probabilities, items, free,
                                      counts) {
  observed <- is_observed[, items[free], drop = FALSE]
  list(
    scores = indicators[, free, drop = FALSE] -
      observed * rep(probabilities[free], each = nrow(observed)),
    curvature = drop(crossprod(observed, counts)) *
      compute_logit_jacobian(probabilities, items, free)[free, , drop = FALSE]
  )
}

# `pattern_rows` lists the rows of each pattern of missing values.
differentiate_gaussian <- function(x, pattern_rows, mean, sigma, entries, counts) {
  a <- entries$a
  b <- entries$b
  factors <- ifelse(a == b, 0.5, 1)
  scores <- matrix(0, nrow(x), ncol(x) + length(a))
  curvature <- matrix(0, ncol(scores), ncol(scores))
  for (rows in pattern_rows) {
    is_observed <- !is.na(x[rows[[1]], ])
    if (!any(is_observed)) next
    precision <- 0 * sigma
    precision[is_observed, is_observed] <- chol2inv(chol(sigma[is_observed, is_observed]))
    deviations <- x[rows, , drop = FALSE] - rep(mean, each = length(rows))
    deviations[, !is_observed] <- 0
    u <- deviations %*% precision
    products <- t(u[, a, drop = FALSE] * u[, b, drop = FALSE]) - precision[cbind(a, b)]
    scores[rows, ] <- cbind(u, t(factors * products))

    total <- sum(counts[rows])
    first <- drop(crossprod(u, counts[rows]))
    second <- crossprod(u, u * counts[rows]) - total * precision / 2
    mixed <- factors * (precision[a, , drop = FALSE] * first[b] +
      precision[b, , drop = FALSE] * first[a])
    covariance <- outer(factors, factors) *
      (precision[a, a] * second[b, b] + precision[a, b] * second[b, a] +
        precision[b, a] * second[a, b] + precision[b, b] * second[a, a])
    curvature <- curvature +
      rbind(cbind(total * precision, t(mixed)), cbind(mixed, covariance))
  }
  list(scores = scores, curvature = curvature)
}

get_component_covariance <- function(components, k) {
  size <- nrow(components$means)
  if (is.null(components$covariances)) {
    return(diag(matrix(components$variances, size)[, k], size))
  }
  matrix(components$covariances[, , k], size)
}

# The parts of a block of rows that the derivatives of every class use.
split_column_types <- function(x, level_counts) {
  is_item <- seq_len(ncol(x)) %in% which(level_counts > 0)
  continuous <- x[, !is_item, drop = FALSE]
  codes <- x[, is_item, drop = FALSE]
  patterns <- if (anyNA(continuous)) {
    cpp_find_equal_patterns(is.na(continuous) + 1, rep(2L, ncol(continuous)))
  } else {
    1
  }
  list(
    continuous = continuous, pattern_rows = split(seq_len(nrow(x)), patterns),
    indicators = expand_levels(codes, level_counts[is_item]), is_observed = !is.na(codes)
  )
}

differentiate_class <- function(columns, layout, k, counts) {
  G <- length(layout$weights)
  list(
    differentiate_multinomial(
      matrix(seq_len(G) == k, length(counts), G, byrow = TRUE),
      matrix(TRUE, length(counts)), layout$weights, rep(1, G), layout$free_classes, counts
    ),
    if (length(layout$items) > 0) {
      differentiate_multinomial(
        columns$indicators, columns$is_observed, layout$probabilities[, k], layout$items,
        layout$free_levels[[k]], counts
      )
    },
    if (nrow(layout$means) > 0) {
      differentiate_gaussian(
        columns$continuous, columns$pattern_rows, layout$means[, k],
        get_component_covariance(layout, k), layout$entries, counts
      )
    }
  )
}

# The `scores` of each row of `x`, and the observed `information` of the weighted rows by
# the identity of Louis (1982).
differentiate_mixture <- function(layout, x, weights) {
  z <- cpp_predict_mixture(x, layout)$z
  columns <- split_column_types(x, layout$level_counts)
  scores <- matrix(0, nrow(x), layout$parameter_count)
  information <- matrix(0, ncol(scores), ncol(scores))
  for (k in seq_along(layout$weights)) {
    counts <- weights * z[, k]
    families <- Filter(Negate(is.null), differentiate_class(columns, layout, k, counts))
    class_scores <- do.call(cbind, lapply(families, `[[`, "scores"))
    class_information <- -crossprod(class_scores * sqrt(counts))
    offset <- 0
    for (family in families) {
      block <- offset + seq_len(ncol(family$scores))
      class_information[block, block] <- class_information[block, block] +
        family$curvature
      offset <- offset + length(block)
    }
    indices <- layout$indices[[k]]
    scores[, indices] <- scores[, indices] + z[, k] * class_scores
    information[indices, indices] <- information[indices, indices] + class_information
  }
  list(scores = scores, information = information + crossprod(scores * sqrt(weights)))
}
