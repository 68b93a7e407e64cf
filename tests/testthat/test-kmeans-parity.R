algorithms <- c("Hartigan-Wong", "Lloyd", "MacQueen")

test_that("every algorithm gives kmeans()'s fit on degenerate data of many shapes", {
  shapes <- list(c(9, 1), c(64, 2), c(65, 3), c(130, 9), c(333, 17), c(40, 70), c(200, 4))
  for (seed in 1:168) {
    shape <- shapes[[seed %% 7 + 1]]
    x <- make_degenerate_data(seed, shape[[1]], shape[[2]])
    k <- min(c(2, 3, 5, 9, 12, 18, 35, 6, 4, 1, 7)[[seed %% 11 + 1]], nrow(unique(x)) - 1)
    with_threads(seed %% 2 + 1, expect_same_kmeans(
      x, k, seed,
      nstart = if (seed %% 5 < 2) 1 else 3, algorithm = algorithms[[seed %% 3 + 1]]
    ))
  }
})

test_that("many starts on wide data, which share a Gram matrix, give kmeans()'s fit", {
  for (seed in 1:40) {
    x <- make_degenerate_data(seed, c(21, 50, 7)[[seed %% 3 + 1]], 30)
    k <- min(c(2, 3, 5, 12, 4)[[seed %% 5 + 1]], nrow(unique(x)) - 1)
    max_iterations <- if (seed %% 7 == 0) 1 else 100
    with_threads(seed %% 2 + 1, expect_same_kmeans(x, k, seed, 6, max_iterations))
  }
})

test_that("resamples of wide data, filtered on its Gram matrix, get kmeans()'s labels", {
  fit_reference <- function(x, k) stats::kmeans(x, k, 100, nstart = 4)
  for (seed in 1:8) {
    x <- make_degenerate_data(seed, 24, 30)
    k <- seed %% 5 + 2
    expected <- run_seeded(seed, bootstrap_stability(x, fit_reference, k = k, reps = 5))
    actual <- run_seeded(seed, bootstrap_stability(x, k = k, nstart = 4, reps = 5))
    expect_identical(actual$value$jaccard, expected$value$jaccard, info = seed)
  }
})

test_that("ties between partitions go to the start that kmeans() keeps", {
  grid <- as.matrix(expand.grid(1:6 / 10, 1:6 / 10))
  for (algorithm in algorithms) {
    for (seed in 1:8) {
      with_threads(2, expect_same_kmeans(grid, seed + 1, seed, 20, algorithm = algorithm))
    }
  }
})

test_that("work split across threads gives kmeans()'s fit", {
  x <- make_blobs(9000, 30, 6)
  for (algorithm in algorithms) {
    with_threads(2, expect_same_kmeans(x, 14, 1, iter.max = 8, algorithm = algorithm))
  }
})

test_that("k-means++ draws rows in proportion to their squared distance", {
  select_plus_plus_rows <- function(x, k) {
    rows <- sample.int(nrow(x), 1)
    nearest <- Inf
    while (length(rows) < k) {
      nearest <- pmin(nearest, colSums((t(x) - x[rows[[length(rows)]], ])^2))
      rows <- c(rows, which(cumsum(nearest) > runif(1) * sum(nearest))[[1]])
    }
    rows
  }
  for (seed in 1:10) {
    x <- if (seed %% 2 == 0) make_blobs(203, 5, seed = seed) else make_likert(seed, 61, 2)
    withr::local_seed(seed)
    expected <- kmeans(x, x[select_plus_plus_rows(x, 6), ], 100)
    expected_state <- .Random.seed
    set.seed(seed)
    actual <- fit_kmeans(x, 6, nstart = 1, init = "kmeans++")
    expect_identical(actual$cluster, expected$cluster, info = paste("seed", seed))
    expect_identical(.Random.seed, expected_state)
  }
})

test_that("predict() finds the first of the nearest centres", {
  for (seed in 1:8) {
    x <- make_degenerate_data(seed, 150, 3)
    fit <- fit_kmeans(x[1:7, ], x[which(!duplicated(x[1:7, ])), ])
    squares <- apply(fit$centers, 1, function(centre) {
      Reduce(`+`, lapply(1:3, function(j) (x[, j] - centre[[j]])^2))
    })
    expect_identical(predict(fit, x), apply(squares, 1, which.min), info = seed)
  }
})
