test_that("the wellbeing profiles are those of the published analysis", {
  profiles <- wellbeing_profiles()
  fit <- expect_silent(fit_gmm(profiles$x, G = 1:8))
  expect_identical(list(fit$modelName, fit$G, fit$df), list("EVE", 3L, 63))
  expect_equal(round(fit$loglik, 3), -5128.189)
  expect_equal(round(c(fit$bic, fit$icl), 2), c(-10659.28, -10752.69))
  expect_equal(tabulate(fit$classification), c(231, 174, 194))
  expect_equal(round(fit$bic - max(fit$BIC["4", ]), 1), 8.7)
  expect_equal(sum(fit$uncertainty > 0.2), 79)

  means <- sapply(profiles$raw, tapply, fit$classification, mean)
  expect_equal(c(round(means, 1)), c(
    6.7, 7.2, 5.5, 17.9, 25.0, 41.7, 151.7, 126.2, 284.1, 2.2, 3.7, 1.3, 3.3, 2.6, 3.6,
    2.8, 3.6, 3.3, 2.7, 3.9, 3.1
  ))
  leaving <- profiles$students$considering_dropout == "Yes"
  dropout <- tapply(leaving, fit$classification, mean)
  expect_equal(as.vector(round(dropout, 2)), c(0.21, 0.04, 0.17))
  expect_equal(round(cluster_quality(fit, profiles$x)$silhouette, 7), 0.2272005)

  means <- withr::with_seed(123, fit_kmeans(profiles$x, 4))
  expect_equal(
    c(t(table(fit$classification, means$cluster))),
    c(5, 191, 34, 1, 0, 3, 166, 5, 80, 3, 0, 111)
  )
  expect_equal(round(cluster_agreement(fit, means)$ari, 7), 0.6534227)
})

test_that("Old Faithful's waiting times are those of the published analysis", {
  fit <- fit_gmm(faithful$waiting)
  expect_identical(fit[c("modelName", "G")], list(modelName = "E", G = 2L))
  expect_equal(round(fit$loglik, 3), -1034.002)
  expect_equal(round(c(fit$bic, fit$icl), 3), c(-2090.427, -2099.576))
  expect_equal(round(fit$parameters$pro, 7), c(0.3609461, 0.6390539))
  expect_equal(round(unname(fit$parameters$mean), 5), c(54.61675, 80.09239))
  expect_equal(round(fit$parameters$variance$sigmasq, 5), 34.44093)
  expect_equal(round(c(predict(fit, 67)$z), 2), c(0.42, 0.58))
})

test_that("a mixture finds a long group beside a round one", {
  withr::local_seed(8)
  x <- rbind(
    cbind(rnorm(100, 0, 0.4), rnorm(100, 0, 0.4)),
    cbind(rnorm(100, 3, 2), rnorm(100, 1.4, 0.2)),
    cbind(runif(15, -2, 7), runif(15, -2, 4))
  )
  labels <- fit_gmm(x, G = 2)$classification[1:200]
  expect_equal(round(cluster_agreement(labels, rep(1:2, each = 100))$ari, 2), 0.98)
})

test_that("real data gets mclust's table", {
  expect_same_gmm(faithful, G = 1:5)
  expect_same_gmm(iris[1:4], G = 1:4)
  expect_same_gmm(round(precip / 3))
})

test_that("above 2,000 rows the start comes from mclust's subset", {
  expect_same_gmm(make_blobs(2500, 1), G = 1:3, seed = 3)
  expect_same_gmm(
    make_blobs(2100, 2), G = 2:3, modelNames = c("VEI", "EVE", "VVV"), seed = 4
  )
})

test_that("a column may be constant within the subset", {
  x <- cbind(make_blobs(2100, 2), rare = 0)
  x[-withr::with_seed(1, sample(2100, 2000)), "rare"] <- 1:100
  expect_true(is.finite(withr::with_seed(1, fit_gmm(x, 2, "EII"))$loglik))
})

test_that("results do not depend on the threads, and small fits draw nothing", {
  x <- make_blobs(5000, 3)
  fit <- function(threads, ...) {
    withr::with_seed(1, with_threads(threads, fit_gmm(x, ...)))
  }
  expect_identical(fit(1, 2:3, c("VVI", "VEV")), fit(2, 2:3, c("VVI", "VEV")))
  expect_identical(fit(1, 3, "VVV"), fit(2, 3, "VVV"))
  expect_identical(fit(1, 3, "EEE", nstart = 4), fit(2, 3, "EEE", nstart = 4))

  withr::local_seed(1)
  before <- .Random.seed
  fit_gmm(x[1:100, ], 1:2)
  expect_identical(.Random.seed, before)
})

test_that("EM climbs, each model keeps its constraints, and memberships sum to 1", {
  same <- function(parts) all(abs(parts - parts[, 1]) < 1e-8)
  for (seed in 1:3) {
    x <- make_blobs(250, 2 + seed, seed = seed)
    for (model in gmm_models) {
      label <- paste(model, "seed", seed)
      # VVE climbs as far as the default rule goes; the next test follows it beyond.
      fit <- fit_gmm(x, 3, model, tol = if (model == "VVE") 1e-5 else 1e-7)
      expect_gt(min(diff(fit$trace)), -1e-10 * abs(fit$loglik), label = label)
      expect_equal(rowSums(fit$z), rep(1, 250), label = label)

      sigma <- asplit(fit$parameters$variance$sigma, 3)
      volumes <- sapply(sigma, det)^(1 / ncol(x))
      spectrum <- function(s) if (endsWith(model, "I")) diag(s) else eigen(s)$values
      shapes <- t(t(sapply(sigma, spectrum)) / volumes)
      commute <- same(sapply(sigma, function(s) s %*% sigma[[1]] - sigma[[1]] %*% s))
      diagonal <- all(sapply(sigma, function(s) all(s[upper.tri(s)] == 0)))
      found <- paste0(
        if (same(t(volumes))) "E" else "V",
        if (all(abs(shapes - 1) < 1e-8)) "I" else if (same(shapes)) "E" else "V",
        if (diagonal) "I" else if (commute) "E" else "V"
      )
      expect_identical(found, model, label = label)
    }
  }
})

test_that("under a tight rule VVE falls a little, exactly as mclust's does", {
  x <- make_blobs(250, 4, seed = 2)
  fit <- fit_gmm(x, 3, "VVE", tol = 1e-7)
  theirs <- fit_mclust_reference(x, G = 3, modelNames = "VVE", control = call_mclust(
    "emControl",
    tol = c(1e-7, sqrt(.Machine$double.eps))
  ))
  expect_lt(min(diff(fit$trace)), 0)
  expect_gt(min(diff(fit$trace)), -1e-4 * abs(fit$loglik))
  expect_equal(fit$loglik, theirs$loglik, tolerance = 1e-8)
})

test_that("starting labels and a tighter tolerance work as in mclust", {
  x <- as.matrix(iris[1:4])
  z <- outer(as.integer(iris$Species), 1:3, "==") + 0
  control <- call_mclust("emControl", tol = 1e-9)
  theirs <- call_mclust("me", x, "VEV", z, control = control)
  ours <- fit_gmm(x, modelNames = "VEV", start = iris$Species, tol = 1e-9)
  expect_equal(ours$loglik, theirs$loglik, tolerance = 1e-10)
  expect_equal(ours$z, theirs$z, tolerance = 1e-6)
  expect_refused(fit_gmm(x, 2, start = iris$Species), "argument", "3 clusters")
  expect_refused(fit_gmm(x, start = c(NA, rep(1:2, length = 149))), "missing", "row 1")
  expect_refused(fit_gmm(x, start = 1:3), "size")
})

test_that("redundant columns are refused by name", {
  x <- make_three_groups()
  expect_refused(fit_gmm(cbind(x, one = 1)), "redundant", '"one"')
  expect_refused(fit_gmm(cbind(x, one = 0.1), modelNames = "EII"), "redundant", '"one"')
  total <- cbind(x, total = x[, 1] + x[, 2])
  expect_refused(fit_gmm(total), "redundant", '"total"')
  expect_refused(fit_gmm(prop.table(abs(cbind(x, c = 1:90)), 1)), "redundant", '"c"')
  expect_same_gmm(total, G = 1:4, modelNames = c("VII", "VVI"))
  expect_identical(colnames(fit_gmm(make_blobs(10, 30), 1:2)$BIC), gmm_models[1:6])
})

test_that("units and offsets do not hide the groups", {
  x <- make_three_groups()
  expected <- fit_gmm(x, 1:4)
  for (moved in list(x * 1e-9, x * 1e-100, x * 1e12, x * 1e100, x + 1.7e9)) {
    fit <- fit_gmm(moved, 1:4)
    expect_identical(fit$classification, expected$classification)
    expect_identical(is.na(fit$BIC), is.na(expected$BIC))
  }
  mixed <- fit_gmm(x * rep(c(1e-9, 1e9), each = 90), 1:4, c("VVI", "EEE", "VVV"))
  expect_identical(mixed$classification, expected$classification)
})

test_that("rating-scale items get a warning, and failed fits their reasons", {
  withr::local_options(cli.condition_width = Inf)
  x <- make_likert(1)
  colnames(x) <- paste0("q", 1:4)
  expect_warning(
    fit <- fit_gmm(x), '"q1".*fits failed',
    class = "steadyclust_warning_few_values"
  )
  table <- fit_table(fit)
  expect_identical(is.na(table$failure), !is.na(table$BIC))
  expect_true("singular covariance" %in% table$failure)
  expect_output(print(fit), "prior = TRUE")

  x[1:2, ] <- 30
  expect_warning(fit_gmm(x, 2, "EII"), "Class 1 is tiny, with 2")
})

test_that("failure is an error, never NULL", {
  x <- make_three_groups()
  expect_refused(fit_gmm(x[1:6, ], 3, "VVV"), "no_fit", "singular.*prior = TRUE")
  expect_refused(fit_gmm(rep(1:2, 20), 3), "no_fit", "too few distinct rows")
  expect_refused(fit_gmm(x[1:5, ], 6), "too_many_clusters")
  expect_identical(rownames(fit_gmm(x[1:5, ])$BIC), as.character(1:5))
})

test_that("bad arguments are refused by name", {
  x <- make_three_groups()
  expect_refused(fit_gmm(x, k = 3), "argument", "`G`")
  expect_refused(fit_gmm(x, 0), "argument", "`G`")
  expect_refused(fit_gmm(x, 2, "E"), "argument", "modelNames")
  expect_refused(fit_gmm(x, 2, NA_character_), "argument", "modelNames")
  expect_refused(fit_gmm(x, tol = -1), "argument", "tol")
  expect_refused(fit_gmm(x, nstart = 0), "argument", "nstart")
  expect_refused(fit_gmm(dist(x)), "type")
  expect_refused(fit_gmm(x[1, , drop = FALSE]), "size")
  expect_refused(fit_gmm(replace(x, 3, NA)), "missing", "row 3.*fiml")
  expect_refused(fit_gmm(replace(x, 3:4, c(NA, Inf)), na = "fiml"), "missing", "row 4")
})
