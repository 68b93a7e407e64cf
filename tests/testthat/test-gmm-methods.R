test_that("predict() and mclust's own functions agree on our fits", {
  x <- make_blobs(120, 3)
  new <- make_blobs(20, 3, seed = 2)
  for (model in gmm_models) {
    for (G in if (startsWith(model, "EE") || model == "EII") 1:2 else 2) {
      fit <- fit_gmm(x, G, model)
      theirs <- call_mclust("predict.Mclust", fit, new)
      expect_equal(predict(fit, new), theirs, label = model)
      density <- call_mclust("dens", new, fit$modelName, fit$parameters, logarithm = TRUE)
      expect_equal(compute_gmm_log_density(fit, new), density, label = model)
    }
  }
  fit <- fit_gmm(faithful$waiting, 2, "V")
  expect_equal(predict(fit, 60:70), call_mclust("predict.Mclust", fit, 60:70))
})

test_that("mclust's and factoextra's plots take our fits", {
  skip_if_not_installed("factoextra")
  withr::local_pdf(NULL)
  fit <- fit_gmm(faithful, 1:3)
  for (what in c("BIC", "classification", "uncertainty", "density")) {
    expect_silent(call_mclust("plot.Mclust", fit, what))
  }
  plot <- suppressWarnings(factoextra::fviz_mclust(fit, "classification"))
  expect_s3_class(plot, "ggplot")
  expect_equal(call_mclust("summary.Mclust", fit)$icl, fit$icl)
})

test_that("predict() matches names, checks the scale and stays finite", {
  x <- make_three_groups()
  fit <- fit_gmm(x, 3)
  expect_equal(predict(fit, x[, 2:1])$classification, fit$classification)
  expect_identical(predict(fit), predict(fit, x))
  expect_identical(predict(fit, x[5, ])$z[1, ], predict(fit)$z[5, ])
  expect_identical(dim(predict(fit, x[0, ])$z), c(0L, 3L))
  expect_refused(predict(fit, x[, "a", drop = FALSE]), "columns", '"b"')
  expect_refused(predict(fit, replace(x, 1, NA), na = "fail"), "missing")
  expect_refused(predict(fit_gmm(scale(x), 3), scale(x[61:90, ])), "scale", "like")

  for (model in c("EII", "VVV")) {
    tiny <- fit_gmm(x * 1e-30, 3, model)
    expect_warning(far <- predict(tiny, cbind(10^c(-20, 0, 139), -1)), "outside")
    expect_equal(rowSums(far$z), rep(1, 3))
  }
})

test_that("the table has a paper's criteria, where lower is better", {
  x <- as.matrix(iris[1:4])
  fit <- fit_gmm(x, 1:3, c("EEI", "VVV"))
  table <- fit_table(fit)
  expect_equal(table$BIC, -c(fit$BIC))
  expect_equal(min(table$BIC), BIC(fit))
  expect_identical(nobs(fit), 150L)
  expect_output(print(table), "lower is better")
  expect_output(print(fit), sprintf("BIC\\s+%.2f.*lower\\s+is\\s+better", BIC(fit)))
  expect_equal(glance(fit)$BIC, BIC(fit))
  expect_equal(autoplot(fit)$data$value, table$BIC)
  expect_equal(fit$bic, -BIC(fit))
  expect_refused(fit_table(x), "type")

  theirs <- fit_mclust_reference(x, 3, "EEI")
  largest <- apply(theirs$z, 1, max)
  expect_equal(as.list(table[3, ]), list(
    model = "EEI", G = 3L, loglik = theirs$loglik, df = theirs$df,
    AIC = -2 * theirs$loglik + 2 * theirs$df, BIC = -theirs$bic,
    SABIC = -2 * theirs$loglik + theirs$df * log(152 / 24), ICL = -theirs$icl,
    entropy = 1 + sum(theirs$z * log(theirs$z)) / (150 * log(3)),
    smallest = min(table(theirs$classification)),
    min_posterior = min(tapply(largest, theirs$classification, mean)),
    failure = NA_character_
  ))
  expect_equal(table$entropy[[1]], 1)
})

test_that("summaries show the parameters, in the order and by the names given", {
  fit <- fit_gmm(faithful, 2, "VVV")
  fit$cluster_names <- c(Short = 2L, Long = 1L)
  summary <- summary(fit, parameters = TRUE)
  expect_equal(summary$mean[, "Short"], fit$parameters$mean[, 2])
  expect_equal(summary$variance[, , "Long"], fit$parameters$variance$sigma[, , 1])
  expect_equal(summary$classes$size, rev(tabulate(fit$classification)))
  expect_output(print(summary), "Covariances in Short")
  expect_output(print(fit), "Short 97, Long 175")
  for (G in 1:2) {
    expect_output(print(summary(fit_gmm(precip, G), parameters = TRUE)), "Variances")
  }
})
