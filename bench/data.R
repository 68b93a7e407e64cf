# k Gaussian groups of unequal size that overlap: centres from N(0, 1), unit noise, and
# feature j divided by sqrt(j). Built a column at a time, so that making the data does not
# set the peak of a memory measurement.
overlapping_groups <- function(n, p, k = 5, seed = 1) {
  set.seed(seed)
  centres <- matrix(rnorm(k * p), k)
  group <- sample.int(k, n, TRUE, prob = seq(1, 3, length.out = k))
  x <- matrix(0, n, p)
  for (j in seq_len(p)) {
    x[, j] <- (centres[group, j] + rnorm(n)) / sqrt(j)
    if (n >= 1e6) gc()
  }
  attr(x, "group") <- group
  x
}

is_all_equal <- function(peer, ours, tolerance = 1e-8) {
  isTRUE(all.equal(peer, ours, tolerance = tolerance, check.attributes = FALSE))
}
