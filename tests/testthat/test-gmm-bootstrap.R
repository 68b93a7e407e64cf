compute_refit_loglik <- function(fit, x) {
  if (fit$G == 1) {
    return(call_mclust("mvn", fit$modelName, x, warn = FALSE)$loglik)
  }
  z <- call_mclust("estep", x, fit$modelName, fit$parameters, warn = FALSE)$z
  call_mclust("me", x, fit$modelName, z, warn = FALSE)$loglik
}

# The statistics of the first `tests` tests, from mclust's own samples and EM.
compute_refit_ratios <- function(x, model, reps, tests) {
  vapply(seq_len(tests), function(g) {
    fits <- lapply(g + 0:1, function(G) fit_mclust_reference(x, G, model))
    ratios <- numeric()
    while (length(ratios) < reps) {
      sample <- call_mclust("sim", fits[[1]]$modelName, fits[[1]]$parameters, NROW(x))
      logliks <- vapply(fits, compute_refit_loglik, 0, sample[, -1])
      if (!anyNA(logliks)) ratios <- c(ratios, 2 * diff(logliks))
    }
    ratios
  }, numeric(reps))
}

expect_same_lrt <- function(x, model, seed, reps, ...) {
  theirs <- withr::with_seed(seed, list(
    call_mclust("mclustBootstrapLRT", x, model, reps, ..., verbose = FALSE), runif(1)
  ))
  # Later versions score the same samples otherwise; see ?bootstrap_lrt.
  if (utils::packageVersion("mclust") > "6.1.1") {
    observed <- theirs[[1]]$obs
    boot <- withr::with_seed(seed, compute_refit_ratios(x, model, reps, length(observed)))
    theirs[[1]]$boot <- boot
    theirs[[1]]$p.value <- (1 + rowSums(t(boot) >= observed)) / (reps + 1)
  }
  ours <- withr::with_seed(
    seed, list(bootstrap_lrt(x, model, reps, ..., nstart = 1), runif(1))
  )
  expect_equal(
    list(ours[[1]][names(theirs[[1]])], ours[[2]]),
    list(unclass(theirs[[1]]), theirs[[2]]),
    tolerance = 1e-6, label = paste(model, "seed", seed)
  )
  invisible(ours[[1]])
}

test_that("the likelihood-ratio test has mclust's samples and p-values", {
  x <- make_blobs(150, 3, seed = 2)
  for (model in setdiff(gmm_models, c("EVE", "VVE"))) {
    seed <- match(model, gmm_models)
    with_threads(seed %% 2 + 1, expect_same_lrt(x, model, seed, 4, maxG = 2))
  }
  test <- expect_same_lrt(faithful$waiting, "V", 1, 39)
  expect_identical(test$k, 2L)
  expect_output(print(test), "stop at 2 components")
})

test_that("the samples follow other kinds of normal generator", {
  before <- RNGkind(normal.kind = "Kinderman-Ramage")
  withr::defer(RNGkind(normal.kind = before[[2]]))
  expect_same_lrt(faithful, "VVI", 1, 4, maxG = 1)
})

test_that("failed samples are replaced in order, and counted", {
  x <- make_blobs(16, 2, seed = 5)
  test <- with_threads(2, expect_same_lrt(x, "VVV", 1, 30, maxG = 1))
  expect_gt(test$failed, 0)
  serial <- withr::with_seed(
    1, with_threads(1, bootstrap_lrt(x, "VVV", 30, maxG = 1, nstart = 1))
  )
  expect_identical(serial, test)
})

test_that("samples have the covariances of every model", {
  x <- make_blobs(150, 3)
  for (model in gmm_models[7:14]) {
    fit <- fit_gmm(x, 2, model)
    core <- fit_mixtures(x, fit$settings, for_sampling = TRUE)
    roots <- compute_covariance_roots(fit$parameters, core$winners[[1]]$factors)
    sigma <- fit$parameters$variance$sigma
    expect_equal(c(apply(roots, 3, crossprod)), c(sigma), label = model)
  }
})

test_that("the test accepts missing values, and is a column of the fit table", {
  x <- make_three_groups()
  withr::local_seed(1)
  incomplete <- insert_missing_values(x, 0.05, 1)
  test <- bootstrap_lrt(
    incomplete, reps = 39, variances = "equal", na = "fiml", nstart = 20
  )
  expect_identical(test$k, 3L)

  table <- fit_table(fit_gmm(x, 1:4, "EEI", nstart = 10), lrt = TRUE, reps = 19)
  expect_identical(table$lrt_p[1:3], c(NA, 1, 1) / 20)
  expect_gt(table$lrt_p[[4]], 0.05)
  expect_equal(fit_table(fit_gmm(x, 3, "EEI"), lrt = TRUE, reps = 19)$lrt_p, 1 / 20)
})

test_that("the smallest possible p-value prints as a bound", {
  withr::local_seed(1)
  test <- bootstrap_lrt(faithful$waiting, "E", reps = 19, nstart = 5)
  expect_output(print(test), "< 0.05.*\\n.* 0[.][0-9]+ +0\\n")
  expect_match(levels(autoplot(test)$data$panel)[[1]], "p < 0.05")
  expect_match(levels(autoplot(test)$data$panel)[[2]], "p = 0")
  table <- fit_table(fit_gmm(faithful$waiting, 2, "E", nstart = 5), lrt = TRUE, reps = 19)
  expect_output(print(table[c("G", "lrt_p")]), "< 0.05")
})

test_that("by default a mixture is not rejected for being at a local optimum", {
  withr::local_seed(15)
  x <- matrix(rnorm(800), 200)
  x[, 1] <- x[, 1] + 4 * 1:2
  expect_equal(expect_same_lrt(x, "EEI", 1, 39, maxG = 2)$p.value[[2]], 1 / 40)
  tests <- lapply(1:2, function(threads) {
    withr::with_seed(1, with_threads(threads, bootstrap_lrt(x, "EEI", 19)))
  })
  expect_identical(tests[[1]]$k, 2L)
  expect_gte(min(tests[[1]]$boot), 0)
  expect_identical(tests[[2]], tests[[1]])
})

test_that("the test refuses what it cannot do", {
  x <- make_three_groups()
  expect_refused(bootstrap_lrt(x), "argument", "modelName")
  expect_refused(bootstrap_lrt(x, "V"), "argument", "modelName")
  expect_refused(bootstrap_lrt(x, "EII", nboot = 9), "argument", "reps")
  expect_refused(bootstrap_lrt(x, "EII", level = 0), "argument", "level")
  expect_refused(bootstrap_lrt(fit_gmm(x, 2), "EII"), "type", "fit_table")
  expect_refused(bootstrap_lrt(x[1:4, ], "VVV"), "no_fit", "two components")
})

test_that("intervals equal mclust's", {
  cases <- list(
    list(faithful, 2, "VVV"), list(iris[1:4], 3, "EVE"),
    list(make_blobs(100, 3), 3, "VEI"),
    list(make_blobs(26, 2, seed = 3), 2, "VVV"), list(faithful$waiting, 2, "V")
  )
  for (seed in seq_along(cases)) {
    fit <- do.call(fit_gmm, cases[[seed]])
    theirs <- withr::with_seed(seed, call_mclust(
      "MclustBootstrap", do.call(fit_mclust_reference, cases[[seed]]), 30,
      verbose = FALSE
    ))
    ours <- withr::with_seed(seed, confint(fit, level = 0.9, reps = 30))
    values <- unname(cbind(matrix(theirs$mean, 30), theirs$pro))
    expect_equal(
      list(ours$se, rbind(ours$lower, ours$upper), attr(ours, "failed")),
      list(
        apply(values, 2, sd), unname(apply(values, 2, quantile, c(0.05, 0.95))),
        theirs$nonfit
      ),
      tolerance = 1e-6, label = paste("seed", seed)
    )
    expect_equal(ours$estimate, unname(c(fit$parameters$mean, fit$parameters$pro)))
  }
})

test_that("intervals follow the fit's names, and do not depend on the threads", {
  x <- insert_missing_values(as.matrix(faithful), 0.1, 1)
  fit <- fit_gmm(x, 2, "VVV", na = "fiml", prior = TRUE, nstart = 1)
  fit$cluster_names <- c(Second = 2L, First = 1L)
  intervals <- function(threads, ...) {
    withr::with_seed(1, with_threads(threads, confint(fit, ..., reps = 50)))
  }
  all <- intervals(1)
  expect_identical(intervals(2), all)
  expect_named(all, c("cluster", "feature", "estimate", "se", "lower", "upper"))
  expect_true(all(all$lower < all$estimate & all$estimate < all$upper))
  weights <- intervals(1, "weight")
  expect_identical(as.character(weights$cluster), c("Second", "First"))
  expect_equal(weights$estimate, rev(fit$parameters$pro))
  expect_refused(confint(fit, "variance"), "argument", "parm")

  single <- withr::with_seed(1, confint(fit_gmm(precip, 1), "mean", reps = 500))
  expect_equal(single$se, sd(precip) / sqrt(70), tolerance = 0.1)
})
