make_dist <- function(values, size) structure(values, Size = size, class = "dist")

expect_reference_tree <- function(d, label) {
  fields <- c("merge", "height", "order")
  actual <- unclass(fit_hclust(d, "single"))[fields]
  expect_identical(actual, unclass(hclust(d, "single"))[fields], label = label)
}

test_that("single linkage from a dist breaks ties as hclust() does", {
  for (seed in 1:300) {
    set.seed(seed)
    size <- sample(2:40, 1)
    level_count <- sample(c(2, 5, 20, 100), 1)
    values <- as.double(sample.int(level_count, choose(size, 2), replace = TRUE))
    expect_reference_tree(make_dist(values, size), paste("seed", seed))
  }
})

test_that("single linkage is hclust()'s for ordered, constant and lattice distances", {
  set.seed(1)
  size <- 600L
  inputs <- list(
    evenly_spaced = dist(seq_len(size)),
    sorted = dist(sort(rnorm(size))),
    sorted_with_repeats = dist(sort(round(rnorm(size), 1))),
    nearly_sorted = dist(round(seq_len(size) + rnorm(size, sd = 2))),
    shuffled = dist(sample.int(size)),
    constant = make_dist(rep(1, choose(size, 2)), size),
    ascending = make_dist(as.double(seq_len(choose(size, 2))), size),
    descending = make_dist(as.double(rev(seq_len(choose(size, 2)))), size),
    ratings = dist(matrix(sample.int(5, 6 * size, replace = TRUE), size), "manhattan"),
    rounded = dist(round(matrix(rnorm(2 * size), size), 1))
  )
  for (name in names(inputs)) expect_reference_tree(inputs[[name]], name)
})
