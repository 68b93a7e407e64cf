test_that("a distant value leaves the other rows' groups, or is refused by row", {
  x <- make_three_groups()
  for (value in c(1e5, 1e9)) {
    fit <- fit_gmm(replace(x, 7, value), 1:4, c("EII", "EEI", "EEE"))
    expect_identical(sort(get_class_sizes(fit))[[1]], 1L, label = value)
    expect_gt(fit$G, 2)
  }
  expect_refused(fit_gmm(replace(x, 7, 1e19)), "range", 'row 7.*"a"')
  expect_refused(bootstrap_lrt(replace(x, 7, -1e19), "EEI"), "range", "row 7")
})

test_that("tied data gives the same fits at every instruction set", {
  skip_on_cran()
  code <- quote(lapply(c(1, 4, 6, 10, 19), function(seed) {
    set.seed(seed)
    repeated <- matrix(rnorm(30 * 17), 30)[sample(30, 130, TRUE), ]
    set.seed(seed)
    counts <- matrix(rpois(480, c(0.1, 0.3, 0.6)[seed %% 3 + 1]), 80)
    lapply(list(repeated, counts), function(x) {
      fit <- suppressWarnings(fit_gmm(x, 1:4))
      list(fit$modelName, fit$classification, is.na(c(fit$BIC)))
    })
  }))
  expected <- withr::with_preserve_seed(eval(code))
  for (level in c("baseline", "avx2")) {
    expect_identical(run_at_instruction_set(level, code), expected, label = level)
  }
})

test_that("EEV is singular where a component's rows lie in a subspace", {
  withr::local_seed(1)
  x <- matrix(rnorm(30 * 17), 30)[sample(30, 130, TRUE), ]
  table <- fit_table(fit_gmm(x, 1:3, "EEV"))
  expect_identical(table$failure, c(NA, rep("singular covariance", 2)))
})

test_that("EVE and VVE finish on columns of very different scales", {
  withr::local_seed(1)
  x <- matrix(rnorm(129 * 17), 129) * rep(10^seq(-3, 3, length.out = 17), each = 129)
  fit <- expect_silent(fit_gmm(x, 2, "EVE"))
  expect_equal(sum(compute_gmm_log_density(fit, x)), fit$loglik)
  expect_gt(min(diff(fit$trace)), 0)
})

test_that("a large start is projected by the core, which can be interrupted", {
  expect_null(compute_gmm_projection(matrix(0, 1, 2500), rep(1L, 1999)))
  x <- make_blobs(40, 60)
  settings <- fit_gmm(x, 1:3)$settings
  draws <- c(draw_mixture_starts(x, settings), list(projection = matrix(0, 0, 0)))
  expect_equal(
    cpp_fit_mixtures(x, settings, draws, FALSE)$cells, fit_mixtures(x, settings)$cells
  )
})

test_that("mclust's own functions refit any model from the table", {
  cases <- list(make_blobs(90, 3), make_blobs(12, 20), make_blobs(2100, 2))
  for (x in cases) {
    # mclust 6.1 would name the columns after the deparsed matrix.
    colnames(x) <- paste0("x", seq_len(ncol(x)))
    fit <- withr::with_seed(1, fit_gmm(x, 1:3, c("EII", "VVI")))
    expected <- extract_model(fit, 3)
    summary <- call_mclust("summary.mclustBIC", fit$BIC, x, G = 3)
    expect_equal(summary$loglik, expected$loglik, tolerance = 1e-6)
    expect_equal(unname(summary$classification), unname(expected$classification))
    expect_equal(
      call_mclust("mclustModel", x, fit$BIC)$loglik, fit$loglik, tolerance = 1e-6
    )
    expect_equal(
      call_mclust("Mclust", data = x, x = fit$BIC, verbose = FALSE)$loglik, fit$loglik,
      tolerance = 1e-6
    )
  }
  started <- fit_gmm(iris[1:4], modelNames = "VVV", start = iris$Species)
  expect_equal(call_mclust("mclustModel", iris[1:4], started$BIC)$loglik, started$loglik)
})

test_that("new rows with missing values are classified by their observed values", {
  x <- make_blobs(150, 4)
  fit <- fit_gmm(x, 3, "VVI")
  incomplete <- x
  incomplete[, 1:2] <- NA
  parameters <- fit$parameters
  densities <- sapply(
    compute_naive_expectations(
      incomplete, parameters$pro, parameters$mean, parameters$variance$sigma
    ),
    `[[`, "density"
  )
  expect_equal(unname(predict(fit, incomplete)$z), densities / rowSums(densities))
  expect_identical(
    as.integer(augment(fit, newdata = incomplete)$.class), max.col(densities)
  )
})
