test_that("the information matrix is the derivative of the scores", {
  x <- insert_missing_values(make_blobs(80, 2, 2), 0.1, 1)
  weights <- rep(c(0.5, 1.5), 40)
  components <- get_components(fit_gmm(x, 2, "VVV", na = "fiml", nstart = 1))
  differentiate <- function(components) {
    differentiate_mixture(add_parameter_layout(components, "VVV"), x, weights)
  }
  # Parameter 5 is the covariance of the first component, after a logit and two means.
  shift_covariance <- function(step) {
    components$covariances[, , 1] <- components$covariances[, , 1] + step * (1 - diag(2))
    list(
      loglik = sum(weights * cpp_predict_mixture(x, components)$log_density),
      gradient = colSums(weights * differentiate(components)$scores)
    )
  }
  slopes <- Map(
    function(high, low) (high - low) / 2e-5, shift_covariance(1e-5),
    shift_covariance(-1e-5)
  )
  expect_equal(shift_covariance(0)$gradient[[5]], slopes$loglik, tolerance = 1e-5)
  expect_equal(
    differentiate(components)$information[, 5], -slopes$gradient, tolerance = 1e-5
  )
})

test_that("the tail of a weighted sum of chi-squared variables is accurate", {
  for (statistic in c(0.5, 8, 60, 400)) {
    expected <- pchisq(statistic / 2, 6, lower.tail = FALSE)
    expect_equal(
      compute_chisq_sum_tail(statistic, rep(2, 6)) / expected, 1, tolerance = 1e-3
    )
  }
  # The difference of two chi-squared variables on 2 degrees of freedom is Laplace.
  expect_equal(
    compute_chisq_sum_tail(3, c(1, 1, -1, -1)), exp(-1.5) / 2, tolerance = 1e-3
  )
})

test_that("the Vuong-Lo-Mendell-Rubin tests are NA for models that they do not cover", {
  fit <- withr::with_seed(1, fit_gmm(faithful, 1:2, c("EEI", "VEV"), nstart = 5))
  table <- fit_table(fit, vlmr = TRUE)
  expect_identical(is.na(table$vlmr_p), c(TRUE, FALSE, TRUE, TRUE))
  expect_gt(table$almr_p[[2]], table$vlmr_p[[2]])
  expect_output(print(table), "< 0.0001")
})
