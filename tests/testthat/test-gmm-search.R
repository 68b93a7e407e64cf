test_that("many starts are the default where mclust's answer is not promised", {
  x <- make_three_groups()
  withr::local_seed(1)
  get_nstart <- function(...) fit_gmm(..., G = 1)$settings$nstart
  expect_equal(get_nstart(x), 1)
  expect_equal(get_nstart(x, modelNames = "EEI", na = "fiml"), 1)
  expect_equal(get_nstart(x, variances = "equal"), 200)
  expect_equal(get_nstart(replace(x, 1, NA), na = "fiml"), 200)
  expect_equal(get_nstart(x, weights = 1:90), 200)
})

test_that("extract_model() returns each row's own solution", {
  x <- make_blobs(120, 3)
  withr::local_seed(1)
  fit <- fit_gmm(x, 1:4, c("VVI", "EEE", "LPA4"), nstart = 6)
  table <- fit_table(fit)
  for (row in which(is.na(table$failure))) {
    extracted <- extract_model(fit, table$G[[row]], table$model[[row]])
    expect_equal(sum(compute_gmm_log_density(extracted, x)), table$loglik[[row]])
    expect_identical(min(get_class_sizes(extracted)), table$smallest[[row]])
    expect_equal(BIC(extracted), table$BIC[[row]])
    expect_identical(extract_model(extracted, fit$G), fit)
  }
  named <- relabel_clusters(fit, paste0("class", seq_len(fit$G)))
  expect_identical(extract_model(named, 2), extract_model(fit, 2))
  expect_refused(extract_model(fit, 7), "argument", "7")
  expect_refused(extract_model(fit, 2, "VVV"), "argument", "model")
  expect_refused(
    extract_model(fit_gmm(x[1:9, ], c(1, 4), "VVV"), 4), "no_fit", "singular"
  )
  expect_refused(extract_model(fit_kmeans(x, 2), 2), "type")
})

test_that("an extracted model equals a direct fit of it, for every model", {
  x <- make_blobs(110, 3)
  fit <- fit_gmm(x, 1:3)
  fields <- c("modelName", "loglik", "bic", "icl", "parameters", "z", "classification")
  for (model in gmm_models) {
    expect_identical(
      extract_model(fit, 2, model)[fields], fit_gmm(x, 2, model)[fields], label = model
    )
  }
})

test_that("a row's solution does not depend on which other rows are fitted", {
  x <- make_blobs(150, 3)
  fit_seeded <- function(...) withr::with_seed(1, fit_gmm(x, ..., nstart = 10))
  expect_identical(
    extract_model(fit_seeded(2:5, c("EEI", "VVI")), 5, "VVI")$z, fit_seeded(5, "VVI")$z
  )
})

test_that("the tied models keep their constraints and reach a stationary point", {
  x <- insert_missing_values(make_blobs(200, 3, 2), 0.05, 1)
  for (model in tied_models) {
    fit <- withr::with_seed(1, fit_gmm(x, 2, model, na = "fiml", nstart = 5, tol = 1e-13))
    sigma <- fit$parameters$variance$sigma
    is_equal <- unname(sigma[, , 1] == sigma[, , 2])
    expect_identical(is_equal, (diag(3) == 1) == (model == "LPA5"))
    layout <- add_parameter_layout(get_components(fit), model)
    expect_equal(layout$parameter_count, fit$df)
    gradient <- colSums(differentiate_mixture(layout, x, rep(1, 200))$scores)
    expect_lt(max(abs(gradient)), 0.01, label = model)
  }
})

test_that("a search of many rows starts on a sample and ends on all", {
  x <- make_blobs(21000, 2)
  fits <- lapply(1:2, function(threads) {
    withr::with_seed(1, with_threads(threads, fit_gmm(x, 3, "EEI", nstart = 6)))
  })
  expect_identical(fits[[1]], fits[[2]])
  expect_equal(sum(compute_gmm_log_density(fits[[1]], x)), fits[[1]]$loglik)
  expect_gte(fits[[1]]$loglik, withr::with_seed(1, fit_gmm(x, 3, "EEI"))$loglik)
})

test_that("whole-number weights give the estimates of repeated rows", {
  x <- make_three_groups()
  weights <- rep(0:2, 30)
  withr::local_seed(1)
  weighted <- fit_gmm(x, 3, "VVV", weights = weights, nstart = 10, tol = 1e-12)
  repeated <- fit_gmm(x[rep(1:90, weights), ], 3, "VVV", nstart = 10, tol = 1e-12)
  sort_means <- function(fit) fit$parameters$mean[, order(fit$parameters$mean[1, ])]
  expect_equal(sort_means(weighted), sort_means(repeated), tolerance = 1e-6)
  expect_equal(weighted$loglik, repeated$loglik)
  expect_equal(rowSums(weighted$z), rep(1, 90))

  by_name <- fit_gmm(data.frame(x, w = 7 * weights), 3, "VVV", weights = "w", nstart = 10)
  expect_equal(by_name$loglik, weighted$loglik)
  expect_identical(fit_gmm(x, 3, weights = rep(2, 90))$BIC, fit_gmm(x, 3)$BIC)
  expect_refused(fit_gmm(x, 2, weights = replace(weights, 4, -1)), "argument", "row 4")
  expect_refused(fit_table(weighted, lrt = TRUE), "argument", "vlmr")
})
