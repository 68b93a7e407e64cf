# Columns summarised by the levels of a factor.

# Sums of the columns of `x` for each level of `labels`, which has no NA.
compute_level_sums <- function(x, labels) {
  sums <- matrix(
    0, nlevels(labels), ncol(x), dimnames = list(levels(labels), colnames(x))
  )
  found <- rowsum(x, as.integer(labels), na.rm = TRUE)
  sums[as.integer(rownames(found)), ] <- found
  sums
}

# Matrices with a row for each level: counts, means, their shifts from the overall mean
# `centre`, and sums of squares about the means. Missing values, and labels of NA or 0,
# are skipped.
compute_level_moments <- function(x, labels) {
  core <- if (is_sparse(x)) {
    compute_sparse_level_moments(x, as.integer(labels), nlevels(labels))
  } else {
    cpp_compute_level_moments(x, labels, nlevels(labels))
  }
  shift <- replace(core$shift, core$n == 0, NA)
  dimnames(shift) <- list(levels(labels), colnames(x))
  list(
    n = core$n, shift = shift, mean = shift + rep(core$centre, each = nrow(shift)),
    squares = core$squares, centre = as.vector(core$centre)
  )
}

compute_sparse_level_moments <- function(x, codes, level_count) {
  sizes <- tabulate(codes, level_count)
  means <- squares <- matrix(0, level_count, ncol(x))
  for (level in which(sizes > 0)) {
    moments <- compute_sparse_moments(take_sparse_rows(x, which(codes == level)))
    means[level, ] <- moments$means
    squares[level, ] <- moments$square_sums
  }
  centre <- colSums(sizes * means) / sum(sizes)
  list(
    n = array(as.double(sizes), dim(means)), shift = sweep(means, 2, centre),
    squares = squares, centre = centre
  )
}

# Sums of squares `between` the levels in `rows`, and their `total`.
compute_sums_of_squares <- function(moments, rows = seq_len(nrow(moments$n))) {
  n <- moments$n[rows, , drop = FALSE]
  shift <- moments$shift[rows, , drop = FALSE]
  overall <- colSums(n * shift, na.rm = TRUE) / colSums(n)
  between <- colSums(n * (shift - rep(overall, each = nrow(n)))^2, na.rm = TRUE)
  list(
    between = between, total = between + colSums(moments$squares[rows, , drop = FALSE])
  )
}
