# The sizes and profiles of clusters, and the features that separate them.

# `points` is from get_description_points(). The first `cluster_count` levels of `labels`
# are clusters: noise has a profile, and no part in the effect sizes. The indicators of a
# `latent` model are described by its classes, and other columns by the labels.
describe_features <- function(labels, points, cluster_count, latent, weights) {
  moments <- compute_profile_moments(points, labels, latent, weights)
  names <- make.unique(moments$names)
  means <- structure(moments$mean, dimnames = list(levels(labels), names))
  clusters <- new_factor(seq_len(nlevels(labels)), levels(labels))
  overall <- compute_overall_moments(moments)
  repeat_by_cluster <- function(values) rep(values, each = length(clusters))
  profiles <- list2DF(list(
    cluster = rep(clusters, length(names)), feature = repeat_by_cluster(names),
    n = as.integer(moments$n), mean = as.vector(means),
    sd = as.vector(compute_group_sds(moments)),
    z = divide_or_na(
      as.vector(moments$shift) - repeat_by_cluster(overall$shift),
      repeat_by_cluster(overall$sd)
    )
  ))
  size <- tabulate(labels, length(clusters))
  rows <- if (!is.null(weights)) which(!is.na(labels))
  total <- if (is.null(weights)) size else sum_by_code(weights[rows], labels[rows])
  list(
    sizes = list2DF(list(cluster = clusters, size = size, share = total / sum(total))),
    profiles = profiles, means = means,
    features = rank_features(moments, names, clusters[seq_len(cluster_count)]),
    overall = list2DF(list(
      feature = names, variable = moments$variables, level = moments$levels,
      n = as.integer(colSums(moments$n)), mean = moments$centre + overall$shift,
      sd = overall$sd, is_model_estimate = moments$is_model_estimate
    ))
  )
}

# The `shift` and `sd` of all rows together.
compute_overall_moments <- function(moments) {
  total <- colSums(moments$total)
  squared_total <- colSums(moments$total^2 / moments$effective_size, na.rm = TRUE)
  if (any(moments$is_model_estimate)) {
    # Probabilities divide a row between classes, and do not make it count for less.
    is_estimate <- moments$is_model_estimate
    squared_total[is_estimate] <- (total^2 / colSums(moments$n))[is_estimate]
  }
  variance <- divide_or_na(
    compute_weighted_squares(moments)$total, total - squared_total / total
  )
  list(
    shift = unname(colSums(moments$total * moments$shift, na.rm = TRUE) / total),
    sd = unname(sqrt(variance))
  )
}

rank_features <- function(moments, names, clusters) {
  indices <- as.integer(clusters)
  sums <- compute_weighted_squares(moments, indices)
  effect <- unname(divide_or_na(sums$between, sums$total))
  if (sum(rowSums(moments$n)[indices] > 0) < 2) effect[] <- NA
  ranks <- order(-effect)
  find_extreme <- function(sign) {
    means <- t(sign * moments$shift[indices, , drop = FALSE])
    extreme <- max.col(replace(means, is.na(means), -Inf), ties.method = "first")
    new_factor(replace(extreme, is.na(effect), NA)[ranks], levels(clusters))
  }
  list2DF(list(
    feature = names[ranks], eta_squared = effect[ranks], highest = find_extreme(1),
    lowest = find_extreme(-1)
  ))
}

# The rows of `description$features`, without the first level of a two-level variable,
# whose shares are those of the second subtracted from 1.
list_distinct_features <- function(description) {
  levels <- description$overall[!is.na(description$overall$level), ]
  variables <- match(levels$variable, levels$variable)
  is_redundant <- tabulate(variables)[variables] == 2 & !duplicated(variables)
  description$features[!description$features$feature %in% levels$feature[is_redundant], ]
}

# compute_group_moments() with a column for each numeric feature and for each level of a
# categorical one, in the table's order. Each column also has its entry in `names`,
# `variables`, `levels` and `is_model_estimate`.
compute_profile_moments <- function(points, labels, latent, weights) {
  x <- points$values
  is_indicator <- find_indicators(colnames(x), latent)
  is_category <- lengths(points$levels) > 0
  # Adjacent numeric columns of one kind are summarised together.
  is_start <- c(TRUE, diff(is_indicator) != 0 | is_category[-1] | is_category[-ncol(x)])
  blocks <- lapply(split(seq_len(ncol(x)), cumsum(is_start)), function(columns) {
    first <- columns[[1]]
    probabilities <- if (is_indicator[[first]]) latent$probabilities
    if (is_category[[first]]) {
      levels <- points$levels[[first]]
      moments <- compute_share_moments(
        x[, first], length(levels), labels, weights, probabilities
      )
    } else {
      levels <- rep(NA_character_, length(columns))
      values <- take_columns(x, columns)
      moments <- compute_group_moments(values, labels, weights, probabilities)
      if (is_indicator[[first]]) moments <- use_model_means(moments, values, latent)
    }
    variables <- rep_len(colnames(x)[columns], length(levels))
    c(moments, list(
      names = ifelse(is.na(levels), variables, paste0(variables, ": ", levels)),
      variables = variables, levels = levels,
      is_model_estimate = rep(is_indicator[[first]], length(levels))
    ))
  })
  if (length(blocks) == 1) {
    return(blocks[[1]])
  }
  lapply(stats::setNames(nm = names(blocks[[1]])), function(field) {
    parts <- unname(lapply(blocks, `[[`, field))
    do.call(if (is.matrix(parts[[1]])) cbind else c, parts)
  })
}

# Which of the columns `names` the `latent` model was fitted to.
find_indicators <- function(names, latent) {
  if (is.null(latent)) {
    return(logical(length(names)))
  }
  input <- get_input(latent$fit)
  features <- input$features %||% colnames(latent$fit[["data"]])
  if (is.null(features)) {
    return(rep(length(names) == NCOL(latent$fit[["data"]]), length(names)))
  }
  names %in% features
}

# Probability-weighted means differ from a mixture's own by its convergence tolerance, its
# prior and its treatment of missing values. A column of `x` that is a linear function of
# a fitted column takes the fitted means.
use_model_means <- function(moments, x, latent) {
  data <- latent$fit[["data"]]
  means <- latent$fit[["parameters"]][["mean"]]
  if (!is.numeric(data) || length(means) != NCOL(data) * length(latent$classes)) {
    return(moments)
  }
  data <- drop_blueprint(as.matrix(data))[latent$rows, , drop = FALSE]
  means <- matrix(means, ncol(data))[, latent$classes, drop = FALSE]
  sources <- if (is.null(colnames(data))) {
    seq_len(ncol(x))
  } else {
    match(colnames(x), colnames(data))
  }
  for (column in which(!is.na(sources))) {
    fitted <- data[, sources[[column]]]
    rows <- which(!is.na(fitted) & !is.na(x[, column]))
    fitted <- fitted[rows]
    values <- x[rows, column] - moments$centre[[column]]
    if (isTRUE(suppressWarnings(stats::cor(fitted, values)) > 1 - 1e-10)) {
      slope <- stats::sd(values) / stats::sd(fitted)
      moments$shift[, column] <- mean(values) +
        slope * (means[sources[[column]], ] - mean(fitted))
      moments$mean[, column] <- moments$centre[[column]] + moments$shift[, column]
    }
  }
  moments
}
