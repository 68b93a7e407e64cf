dist_methods <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")

expect_same_distances <- function(x, method, p = 3, info = NULL) {
  ours <- pairwise_distances(x, method, p)
  # The binary dist() takes infinite values as missing, with a slow warning for each pair.
  if (method == "binary") x[is.infinite(x)] <- NA
  theirs <- dist(x, method, p = p)
  attr(ours, "call") <- attr(theirs, "call") <- NULL
  expect_true(identical(ours, theirs), info = paste(method, info))
}

test_that("all six methods give dist()'s bits on every shape", {
  shapes <- list(c(1, 1), c(2, 1), c(7, 3), c(9, 129), c(65, 8), c(33, 300), c(330, 5))
  for (seed in seq_along(shapes)) {
    x <- make_blobs(shapes[[seed]][[1]], shapes[[seed]][[2]], seed = seed)
    for (method in dist_methods) {
      with_threads(1 + seed %% 2, expect_same_distances(x, method, info = seed))
      expect_same_distances(round(x), method, info = seed)
    }
  }
})

test_that("missing and infinite values are treated as dist() treats them", {
  for (seed in 1:6) {
    withr::local_seed(seed)
    x <- round(make_blobs(c(40, 90, 300)[[1 + seed %% 3]], c(3, 140)[[1 + seed %% 2]]), 1)
    holes <- sample(length(x), length(x) / 4)
    x[holes] <- rep_len(c(NA, NaN, Inf, -Inf, 0), length(holes))
    x[5, ] <- NA
    for (method in dist_methods) expect_same_distances(x, method, info = seed)
  }
})

test_that("every Minkowski power, and large offsets, keep the bits", {
  for (p in c(0.5, 1, 1.5, 2, 4)) {
    expect_same_distances(make_blobs(40, 6), "minkowski", p, p)
  }
  expect_same_distances(make_three_groups() + 1.7e9, "euclidean")
  expect_same_distances(make_three_groups() * 1e200, "euclidean")
})

test_that("similarity metrics agree with cor()", {
  gap <- function(ours, theirs) max(abs(ours - as.dist(1 - theirs)))
  for (seed in 1:4) {
    x <- if (seed %% 2 == 0) {
      make_likert(seed, 70, 30)
    } else {
      make_blobs(300, 150, seed = seed)
    }
    holed <- replace(x, seq(3, length(x), by = 997), NA)
    for (method in c("pearson", "spearman")) {
      expect_lt(gap(pairwise_distances(x, method), cor(t(x), method = method)), 1e-12)
      theirs <- cor(t(holed[1:40, ]), method = method, use = "pairwise.complete.obs")
      expect_lt(gap(pairwise_distances(holed[1:40, ], method), theirs), 1e-12)
    }
    unit <- x / sqrt(rowSums(x^2))
    expect_lt(gap(pairwise_distances(x, "cosine"), tcrossprod(unit)), 1e-12)
  }
  expect_identical(c(pairwise_distances(rbind(1:5 / 7, 1:5 / 7), "pearson")), 0)
})

test_that("a tile that is summed in parts has dist()'s bits", {
  x <- make_blobs(75, 1100)
  for (x in list(x, replace(x, c(3, 70, 900), NA))) {
    expect_identical(
      c(pairwise_distances(x, "minkowski", 3)), c(dist(x, "minkowski", p = 3))
    )
  }
})
