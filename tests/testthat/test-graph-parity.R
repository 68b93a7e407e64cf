test_that("the edges are the Jaccard indices of the neighbourhoods", {
  for (seed in 1:6) {
    withr::local_seed(seed)
    row_count <- c(5, 70, 130)[[seed %% 3 + 1]]
    x <- matrix(rnorm(row_count * c(2, 9)[[seed %% 2 + 1]]), row_count)
    if (seed > 4) x <- unique(round(2 * x))
    neighbours <- min(seed + 2, nrow(x) - 1)
    for (metric in c("euclidean", "manhattan", if (seed <= 4) "cosine")) {
      distances <- pairwise_distances(x, metric)
      expected <- compute_naive_jaccard(distances, neighbours)
      build_weights <- function(...) as_weight_matrix(build_neighbour_graph(...), nrow(x))
      info <- paste("seed", seed, metric)
      expect_equal(c(build_weights(x, neighbours, metric)), c(expected), info = info)
      expect_equal(c(build_weights(distances, neighbours)), c(expected), info = info)
      expect_equal(
        c(build_weights(x, neighbours, metric, edges = "nearest")),
        c(expected * attr(expected, "is_adjacent")),
        info = info
      )
    }
  }
})

test_that("spectral eigenvalues are those of the dense normalised affinities", {
  for (sizes in list(40, 120, 260, c(110, 110))) {
    x <- make_groups(sizes, distance = 50)$x
    distances <- unname(as.matrix(dist(x)))
    scales <- apply(distances, 1, sort)[8, ]
    affinities <- exp(-pmin(distances^2 / outer(scales, scales), 10)) *
      attr(compute_naive_jaccard(distances, 10), "is_adjacent")
    diag(affinities) <- 0
    degrees <- rowSums(affinities)
    expected <- eigen(affinities / sqrt(outer(degrees, degrees)), TRUE, TRUE)$values
    fit <- fit_spectral(x, 4, neighbours = 10)
    expect_equal(fit$eigenvalues, expected[1:5], tolerance = 1e-7)
    expect_identical(fit$components, length(sizes))
  }
})
