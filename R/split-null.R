# The SigClust test of one split: its statistic and its Gaussian null distribution.

split_start_count <- 10

# `is_first` marks the rows of `x` on one side.
run_split_test <- function(x, is_first, reps) {
  pca <- fit_pca(new_points(x))
  searched <- fit_kmeans(new_points(pca$x), 2, nstart = split_start_count)
  searched_index <- searched$tot.withinss / searched$totss
  index <- compute_cluster_index(x, is_first)
  job <- c(
    estimate_null_spectrum(pca$sdev^2, nrow(x), ncol(x)),
    list(row_count = nrow(x), start_count = split_start_count)
  )
  null_indices <- unlist(run_batches(cpp_run_split_batch, job, reps))
  # A split from a longer search than the simulations get would beat them by that alone.
  compared_index <- max(index, searched_index)
  list(
    index = index, null_indices = null_indices,
    p_value = (1 + sum(null_indices <= compared_index)) / (reps + 1)
  )
}

# The within-cluster share of the total sum of squares.
compute_cluster_index <- function(x, is_first) {
  x <- x - rep(colMeans(x), each = nrow(x))
  difference <- colMeans(x[is_first, , drop = FALSE]) -
    colMeans(x[!is_first, , drop = FALSE])
  between <- sum(is_first) * mean(!is_first) * sum(difference^2)
  max(1 - between / sum(x^2), 0)
}

# Soft thresholding (Huang et al. 2015): each of the covariance's `eigenvalues` is lowered
# by `threshold` and floored at the noise variance, such that their sum is unchanged.
#
# The paper fixes the noise variance from the MAD of all entries and solves for the
# threshold. Correlated features inflate that MAD, which flattens the null and rejects
# one Gaussian far too often. Here the threshold is fixed and the floor is solved for.
# With more columns than rows, the threshold lowers the largest eigenvalue of pure noise,
# (1 + sqrt(ratio))^2, to 1 + sqrt(ratio), below which a population eigenvalue has no
# effect on the sample's (Baik et al. 2005). It vanishes with `ratio`.
estimate_null_spectrum <- function(eigenvalues, row_count, column_count) {
  rank <- min(row_count - 1, column_count)
  eigenvalues <- eigenvalues[seq_len(rank)] / eigenvalues[[1]]
  ratio <- column_count / (row_count - 1)
  noise_scale <- stats::median(eigenvalues) / max(ratio, 1)
  threshold <- noise_scale * (ratio + min(ratio, sqrt(ratio)))
  lowered <- eigenvalues - threshold
  # floors[[i]] preserves the sum if i - 1 eigenvalues stay above it.
  kept_counts <- 0:min(rank, column_count - 1)
  floors <- (sum(eigenvalues) - cumsum(c(0, lowered))[kept_counts + 1]) /
    (column_count - kept_counts)
  is_solution <- floors >= c(lowered, -Inf)[kept_counts + 1]
  kept_count <- kept_counts[[match(TRUE, is_solution, nomatch = length(floors))]]
  list(
    variances = lowered[seq_len(kept_count)],
    noise_variance = max(floors[[kept_count + 1]], 0),
    noise_dimensions = column_count - kept_count
  )
}
