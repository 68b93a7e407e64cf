town_centres <- cbind(x = c(0, 20, 0, 20), y = c(0, 0, 20, 20))

make_towns <- function(seed, town_size = 100) {
  withr::local_seed(seed)
  town_centres[rep(1:4, each = town_size), ] + rnorm(8 * town_size)
}

test_that("equal rows in one town do not merge it with another", {
  towns <- rep(1:4, each = 100)
  for (seed in 1:8) {
    x <- make_towns(seed)
    rows <- 100 * (seed %% 4) + seq_len(10 * (1 + seed %% 2))
    x[rows, ] <- rep(x[rows[[1]], ], each = length(rows))
    for (input in list(x, dist(x))) {
      fit <- fit_hdbscan(input, 10)
      is_clustered <- fit$cluster != 0
      majority <- apply(table(towns[is_clustered], fit$cluster[is_clustered]) > 0, 2, sum)
      expect_true(all(majority == 1), info = paste("seed", seed))
      expect_true(all(is.finite(fit$cluster_scores)), info = paste("seed", seed))
    }
  }
  x <- make_towns(1)
  x[1:10, ] <- rep(x[1, ], each = 10)
  expect_identical(cluster_agreement(fit_hdbscan(x, 10)$cluster, towns)$ari, 1)
})

test_that("rounding neither merges nor fragments the towns", {
  labels <- fit_hdbscan(round(make_towns(1, 300)), 10)$cluster
  expect_identical(cluster_agreement(labels, rep(1:4, each = 300))$ari, 1)
})

test_that("each repeated location is a cluster where there is little else", {
  locations <- cbind(c(0, 1, 2.01, 7, 9), 0)
  x <- rbind(locations[rep(1:5, each = 20), ], c(40, 40))
  fit <- fit_hdbscan(x, 5)
  expect_identical(cluster_agreement(fit$cluster[1:100], rep(1:5, each = 20))$ari, 1)
  expect_identical(predict(fit, locations + 0.01), fit$cluster[20 * 1:5])
})

test_that("equal rows share a label, and the condensed tree agrees", {
  for (seed in 1:20) {
    x <- round(3 * make_blobs(150, 2, seed = seed))
    key <- paste(x[, 1], x[, 2])
    for (ties in c("row", "reached")) {
      fit <- fit_hdbscan(x, 3 + seed %% 5, ties)
      info <- paste("seed", seed, ties)
      expect_identical(fit$cluster, fit$cluster[match(key, key)], info = info)
      expect_identical(fit_hdbscan(dist(x), fit$minPts, ties)$cluster, fit$cluster)
      selected <- match(seq_along(fit$cluster_scores), fit$condensed$label)
      sizes <- tabulate(fit$cluster, max(fit$cluster))
      expect_identical(fit$condensed$size[selected], sizes, info = info)
    }
  }
})

test_that("an outlier among rounded values has the highest score", {
  for (minPts in c(5, 10, 25)) {
    x <- c(round(withr::with_seed(minPts, rnorm(600)), 1), -100)
    scores <- fit_hdbscan(x, minPts)$outlier_scores
    expect_gt(scores[[601]], max(scores[-601]) + 0.01)
  }
})

test_that("a new row beside equal rows joins their town", {
  x <- make_towns(1)
  x[1:10, ] <- 0
  fit <- fit_hdbscan(x, 10)
  expect_identical(predict(fit, cbind(x = 0.001, y = 0)), fit$cluster[[1]])
})
