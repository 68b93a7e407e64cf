# Three clear groups of 30 in two columns.
make_three_groups <- function() {
  withr::local_seed(1)
  g <- rep(1:3, each = 30)
  cbind(a = c(0, 8, 0)[g], b = c(0, 0, 16)[g]) + matrix(rnorm(180), 90)
}

# Rating-scale answers, full of tied distances.
make_likert <- function(seed, n = 100, p = 4) {
  withr::local_seed(seed)
  matrix(sample(1:5, n * p, TRUE), n)
}

# Gaussian groups of unequal size that overlap.
make_blobs <- function(n, p, k = 3, seed = 1) {
  withr::local_seed(seed)
  centres <- matrix(rnorm(k * p), k)
  group <- sample.int(k, n, TRUE, prob = seq_len(k))
  x <- centres[group, , drop = FALSE] + matrix(rnorm(n * p), n)
  x / rep(sqrt(seq_len(p)), each = n)
}

with_threads <- function(threads, code) {
  withr::with_options(list(steadyclust.threads = threads), code)
}

expect_refused <- function(code, kind, pattern = NULL) {
  withr::local_options(cli.condition_width = Inf)
  testthat::expect_error(code, pattern, class = paste0("steadyclust_error_", kind))
}
