test_that("variances and covariances name the six profile models", {
  x <- make_three_groups()
  models <- function(...) colnames(fit_gmm(x, 2, ..., nstart = 1)$BIC)
  expect_identical(models(variances = c("equal", "varying")), c("EEI", "VVI"))
  expect_identical(models(covariances = c("equal", "varying")), c("EEE", "VVV"))
  expect_identical(models(variances = "equal", covariances = "zero"), "EEI")
  expect_identical(models(variances = "varying", covariances = "equal"), "LPA4")
  expect_identical(models(variances = "equal", covariances = "varying"), "LPA5")
  expect_refused(models(variances = "zero"), "argument", "variances")
  expect_refused(models("EII", variances = "equal"), "argument", "not both")
})

test_that("the prior gives mclust's fits", {
  default <- call_mclust("priorControl")
  x <- make_blobs(120, 3)
  expect_same_gmm(x, G = 1:4, prior = default)
  for (model in setdiff(gmm_models, models_without_prior)) {
    expect_same_gmm(x, G = 3, modelNames = model, prior = default)
  }
  expect_same_gmm(precip, G = 1:4, prior = default)
  expect_same_gmm(make_blobs(2200, 1), G = 2:3, prior = default)
  expect_identical(fit_gmm(x, 2, prior = TRUE)$BIC, fit_gmm(x, 2, prior = default)$BIC)

  settings <- function(...) call_mclust("priorControl", ...)
  expect_same_gmm(x, G = 1:3, prior = settings(shrinkage = 0))
  expect_same_gmm(x, G = 1:3, prior = settings(shrinkage = 2, mean = 1:3))
  expect_same_gmm(x, G = 1:3, modelNames = c("VII", "VVI"), prior = settings(scale = 3))
  expect_same_gmm(x, 1:3, c("EEE", "VEV"), prior = settings(scale = cor(x)))
})

test_that("the prior rescues singular fits, and its settings are checked", {
  x <- make_three_groups()[1:6, ]
  expect_true(is.finite(fit_gmm(x, 3, "VVV", prior = TRUE)$loglik))
  volume <- function(dof) {
    fit_gmm(x, 1, "VII", prior = list(dof = dof))$parameters$variance$scale
  }
  expect_equal(volume(4) / volume(24), 2)
  expect_refused(fit_gmm(x, 2, "EVE", prior = TRUE), "argument", "EVE")
  expect_refused(fit_gmm(x, prior = list(shrink = 1)), "argument", "shrinkage")
  expect_refused(fit_gmm(x, prior = list(mean = 1)), "argument", "mean")
  expect_refused(fit_gmm(x, prior = list(scale = matrix(1, 2, 2))), "argument", "scale")
})

test_that("more starts find better fits, never worse or collapsed ones", {
  withr::local_seed(1)
  x <- as.matrix(faithful)
  single <- fit_table(fit_gmm(x, 1:5, c("VII", "VVV")))
  fit <- fit_gmm(x, 1:5, c("VII", "VVV"), nstart = 15)
  several <- fit_table(fit)
  expect_true(all(several$loglik >= single$loglik))
  expect_gt(max(several$loglik - single$loglik), 1)
  expect_identical(several$best_starts[several$G == 2], c(6L, 6L))
  expect_output(print(fit), "Of the 6 run to convergence, 6 reached")

  # Three points that nearly coincide make a spike with the highest likelihood.
  spiked <- c(qnorm(ppoints(60)), 1 + 1e-5 * 1:3)
  spike <- fit_gmm(spiked, modelNames = "V", start = rep(1:2, c(60, 3)))
  sound <- fit_gmm(spiked, modelNames = "V", start = rep(1:2, c(60, 3)), nstart = 20)
  expect_lt(min(spike$parameters$variance$sigmasq), 1e-9)
  expect_lt(sound$loglik, spike$loglik)
  expect_gt(min(sound$parameters$variance$sigmasq), 1e-3)
  expect_refused(fit_gmm(spiked[1:8], 2, "V", nstart = 3), "no_fit", "collapsed")
})

test_that("with one component, full-information EM equals lavaan's estimate", {
  skip_if_not_installed("lavaan")
  x <- scale(airquality[1:4])
  pairs <- combn(colnames(x), 2, paste, collapse = " ~~ ")
  theirs <- lavaan::sem(pairs, as.data.frame(x), missing = "ml")
  moments <- lavaan::lavInspect(theirs, "implied")
  ours <- fit_gmm(x, 1, "VVV", na = "fiml", tol = 1e-14)
  expect_equal(ours$loglik, c(lavaan::logLik(theirs)), tolerance = 1e-8)
  expect_equal(c(ours$parameters$mean), as.vector(moments$mean), tolerance = 1e-4)
  sigma <- ours$parameters$variance$sigma
  expect_equal(c(sigma), as.vector(moments$cov), tolerance = 1e-4)
})

test_that("everyone with an answer gets a profile", {
  complete <- make_three_groups()
  expect_identical(fit_gmm(complete, 1:3, na = "fiml")$BIC, fit_gmm(complete, 1:3)$BIC)

  x <- insert_missing_values(
    cbind(complete, c = complete %*% c(1, 1) + sin(1:90)), 0.1, 1
  )
  x[7, ] <- NA
  expect_message(fit <- fit_gmm(x, 1:4, na = "fiml", nstart = 10), "row 7")
  expect_identical(colnames(fit$BIC), c("EEI", "VVI", "EEE", "VVV"))
  expect_identical(fit$G, 3L)
  expect_gt(min(diff(fit$trace)), -1e-9)
  expect_identical(which(is.na(cluster_labels(fit))), 7L)
  expect_gt(cluster_agreement(fit$classification, rep(1:3, each = 30)[-7])$ari, 0.9)

  placed <- predict(fit, x)
  expect_equal(placed$classification, as.integer(cluster_labels(fit)))
  expect_equal(unname(placed$z[7, ]), fit$parameters$pro)
  expect_message(omitted <- fit_gmm(x, 3, na = "omit"), "missing values")
  expect_identical(is.na(cluster_labels(omitted)), !complete.cases(x))
  expect_refused(fit_gmm(cbind(complete, none = NA), na = "fiml"), "redundant", '"none"')
})

test_that("the incomplete wellbeing questionnaires all get a profile", {
  skip_without_example("wellbeing")
  items <- example_data("wellbeing")$questionnaire
  items <- items[grep("^(stress|support|satisfaction)", names(items))]
  fit <- suppressWarnings(
    fit_gmm(items, 1:3, covariances = "zero", na = "fiml", nstart = 5)
  )
  expect_equal(sum(!complete.cases(items)), 157)
  expect_equal(sum(table(cluster_labels(fit))), 600)
})

test_that("full information beats deleting rows when values are missing at random", {
  errors <- sapply(1:10, function(seed) {
    withr::local_seed(seed)
    x <- matrix(rnorm(1200), 600) %*% chol(matrix(c(1, 0.6, 0.6, 1), 2)) + c(0, 5)
    x[x[, 1] - c(0, 5) > 0.3 & runif(600) < 0.8, 2] <- NA
    sapply(c("fiml", "omit"), function(na) {
      fit <- suppressMessages(fit_gmm(x, 2, "EEE", na = na, nstart = 1))
      mean(fit$parameters$mean[2, ]) - 2.5
    })
  })
  expect_lt(abs(mean(errors["fiml", ])), 0.05)
  expect_gt(abs(mean(errors["omit", ])), 0.2)
})
