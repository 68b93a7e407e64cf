pam_fields <- c(
  "medoids", "id.med", "clustering", "objective", "isolation", "clusinfo", "silinfo"
)

expect_same_pam <- function(actual, reference, label) {
  expect_equal(
    actual[pam_fields], reference[pam_fields],
    tolerance = 1e-12, label = label
  )
}

test_that("Gower distances are daisy()'s", {
  skip_if_not_installed("cluster")
  for (seed in 1:6) {
    x <- make_mixed_table(
      seed, c(9, 70, 300)[[1 + seed %% 3]], missing = 0.2 * (seed > 2)
    )
    weights <- if (seed %% 2 == 0) c(0.6, 2, 1.7, 0, 1, 0.7) else rep(1, 6)
    actual <- with_threads(
      1 + seed %% 2, pairwise_distances(x, "gower", weights = weights)
    )
    reference <- compute_daisy_gower(x, weights = weights)
    expect_identical(c(actual), c(reference), label = paste("seed", seed))
  }
  sparse <- make_mixed_table(1, missing = 0.5)[2:3]
  expect_identical(c(pairwise_distances(sparse, "gower")), c(compute_daisy_gower(sparse)))
  expect_identical(
    c(pairwise_distances(make_likert(1), "gower")), c(compute_daisy_gower(make_likert(1)))
  )
})

test_that("every field is pam()'s, ties included", {
  skip_if_not_installed("cluster")
  for (seed in 1:12) {
    k <- c(1, 2, 3, 5, 9, 14)[[1 + seed %% 6]]
    sets <- list(
      blobs = make_blobs(20 + 13 * seed, 1 + seed %% 4, seed = seed),
      likert = make_likert(seed, 70, 2), scaled = scale(make_likert(seed)),
      tied = make_tied_dist(seed, 60)
    )
    for (name in names(sets)) {
      actual <- with_threads(1 + seed %% 2, fit_pam(sets[[name]], k))
      label <- paste(name, "with seed", seed)
      expect_same_pam(actual, cluster::pam(sets[[name]], k), label)
    }
  }
  x <- make_three_groups()
  isolated <- cluster::pam(x, 3, metric = "manhattan")
  expect_same_pam(fit_pam(x, 3, "manhattan"), isolated, "isolated")
  expect_same_pam(fit_pam(USArrests, 4), cluster::pam(USArrests, 4), "named rows")
  d <- dist(USArrests)
  expect_same_pam(fit_pam(d, 49), cluster::pam(d, 49), "k = 49")
})

test_that("random starts and the eager search follow pam() seed for seed", {
  skip_if_not_installed("cluster")
  for (seed in 1:8) {
    x <- make_blobs(100 + 20 * seed, 4, seed = seed)
    variant <- if (seed > 2) "faster" else "original"
    nstart <- 1 + seed %% 2 * 2
    set.seed(seed)
    reference <- cluster::pam(x, seed, variant = variant, nstart = nstart)
    next_draw <- runif(1)
    set.seed(seed)
    actual <- with_threads(2, fit_pam(x, seed, variant = variant, nstart = nstart))
    expect_same_pam(actual, reference, paste("seed", seed))
    expect_identical(runif(1), next_draw)
  }
  supplied <- cluster::pam(x, 3, medoids = 3:1)
  expect_same_pam(fit_pam(x, 3, medoids = 3:1), supplied, "a given start")
})

test_that("ties between the mean distances of starts go to the first, as in pam()", {
  skip_if_not_installed("cluster")
  d <- dist(unname(datasets::precip))
  reference <- withr::with_seed(3, cluster::pam(d, 5, nstart = 5))
  expect_same_pam(withr::with_seed(3, fit_pam(d, 5, nstart = 5)), reference, "precip")
})

test_that("the eager search leaves no improving swap, unlike pam()", {
  distances <- as.matrix(dist(women))
  cost <- function(medoids) mean(apply(distances[, medoids], 1, min))
  withr::local_seed(1)
  for (k in c(3, 5, 8)) {
    fit <- fit_pam(women, k, variant = "faster", medoids = sample(15, k))
    swapped <- outer(1:k, 1:15, Vectorize(function(i, j) cost(replace(fit$id.med, i, j))))
    expect_equal(min(swapped), fit$objective[["swap"]])
  }
})
