test_that("every model has mclust's parameters, in mclust's layout", {
  for (model in gmm_models) {
    seed <- match(model, gmm_models)
    x <- make_blobs(97 + seed, 2 + seed %% 5, seed = seed)
    if (seed %% 2 == 0) colnames(x) <- letters[seq_len(ncol(x))]
    with_threads(seed %% 2 + 1, expect_same_gmm(x, 3, model, seed = seed))
  }
  for (model in c("EII", "VEI", "EVE")) {
    expect_same_gmm(iris[1:4], G = 1, modelNames = model)
  }
})

test_that("whole tables equal mclust's on many shapes", {
  shapes <- list(c(150, 1), c(193, 2), c(96, 3), c(210, 9), c(12, 25))
  for (seed in seq_along(shapes)) {
    x <- make_blobs(shapes[[seed]][[1]], shapes[[seed]][[2]], seed = seed)
    with_threads(seed %% 2 + 1, expect_same_gmm(x, G = 1:3, seed = seed))
  }
  expect_same_gmm(make_blobs(300, 26), G = 2, modelNames = c("EEE", "VVE", "EEV", "VVV"))
})

test_that("the hierarchical start gives mclust's partitions", {
  for (seed in 1:12) {
    x <- make_blobs(20 + 9 * seed, 2 + seed %% 4, seed = seed)
    if (seed %% 4 == 2) x <- make_likert(seed, nrow(x))
    # Repeated rows tie exactly.
    if (seed %% 3 == 0) x <- x[withr::with_seed(seed, sample(nrow(x), replace = TRUE)), ]
    tree <- call_mclust("hc", x, use = "SVD")
    for (G in c(2, 5, 9)) {
      first_step <- function(...) {
        suppressWarnings(fit_gmm(x, G, "EII", iter.max = 1, ...))$parameters$mean
      }
      labels <- c(call_mclust("hclass", tree, G))
      expect_equal(first_step(), first_step(start = labels), label = paste("seed", seed))
    }
  }
})

test_that("full-information EM equals a naive version", {
  x <- insert_missing_values(make_blobs(60, 4, 2), 0.2, 1)
  labels <- rep(1:2, 30)
  for (model in profile_models) {
    expect_warning(
      ours <- fit_gmm(x, modelNames = model, start = labels, na = "fiml", iter.max = 4),
      class = "steadyclust_warning_convergence"
    )
    naive <- fit_naive_fiml(x, labels, model, 4)
    expect_equal(ours$loglik, naive$loglik, tolerance = 1e-10, label = model)
    expect_equal(unname(ours$z), naive$z, tolerance = 1e-8, label = model)

    parameters <- ours$parameters
    expected <- compute_naive_expectations(
      x, parameters$pro, parameters$mean, parameters$variance$sigma
    )
    densities <- sapply(expected, `[[`, "density")
    z <- unname(predict(ours, x)$z)
    expect_equal(z, densities / rowSums(densities), label = model)
  }
})
