# Sampling weights, missing values and categorical items in find_clusters().

run_analysis <- function(..., seed = 1) {
  withr::with_seed(seed, suppressMessages(find_clusters(..., reps = 2)))
}

make_measurements <- function() {
  withr::local_seed(1)
  group <- rep(1:3, each = 40)
  data.frame(
    a = c(0, 4, 0)[group] + rnorm(120), b = c(0, 0, 40)[group] + rnorm(120, sd = 10),
    weight = rpois(120, c(0.5, 1, 4)[group]) + 1
  )
}

make_answers <- function() {
  withr::local_seed(1)
  class <- rep(1:2, c(120, 80))
  items <- replicate(6, ifelse(runif(200) < c(0.1, 0.9)[class], "yes", "no"))
  as.data.frame(items)
}

test_that("whole-number weights give the estimates of repeated rows", {
  table <- make_measurements()
  table$a[c(3, 100)] <- NA
  repeated <- table[rep(1:120, table$weight), 1:2]
  settings <- list(
    list(FUN = fit_kmeans, na = "omit"), list(FUN = fit_kmeans, na = "impute"),
    list(FUN = fit_kmeans, na = "impute", center = "median"),
    list(FUN = fit_gmm, na = "fiml", modelNames = "EEI", nstart = 5, tol = 1e-12)
  )
  for (setting in settings) {
    run <- function(...) do.call(run_analysis, c(list(..., k = 3), setting))
    weighted <- tidy(run(table, weights = "weight"))
    expected <- tidy(run(repeated))
    weighted <- weighted[order(weighted$a), ]
    expected <- expected[order(expected$a), ]
    expect_equal(c(weighted$a, weighted$b), c(expected$a, expected$b), tolerance = 1e-5)
    expect_equal(proportions(weighted$size), proportions(expected$size))
    expect_equal(sum(weighted$size), if (setting$na == "omit") 118 else 120)
  }
})

test_that("the count, the printout and the description are weighted", {
  withr::local_seed(1)
  x <- cbind(a = rep(c(0, 10, 20), each = 60), b = 0) + rnorm(360)
  result <- run_analysis(x, weights = rep(c(3, 1, 0), each = 60), scale = FALSE)
  expect_identical(result$k, 2L)
  expect_false(anyNA(cluster_labels(result)))
  expect_equal(sort(tidy(result)$size), c(45, 135))
  expect_output(print(result), "135 +75.*weighted")
  expect_equal(sort(summary(result)$sizes$share), c(0.25, 0.75))
  expect_equal(result$choice$summary$wss[[2]], result$fit$tot.withinss)
})

test_that("weights that cannot apply are an error", {
  table <- make_measurements()
  run <- function(...) find_clusters(table, weights = "weight", k = 2, ...)
  for (FUN in list(fit_auto, fit_pam, function(x, k, weights) fit_kmeans(x, k))) {
    expect_refused(run(FUN = FUN), "argument", "weights")
  }
  expect_refused(run(top = 1), "argument", "top.*weights")
  expect_refused(run(components = 1), "argument", "components.*weights")
  expect_refused(run(metric = "gower"), "argument", "weights")
  expect_refused(find_clusters(dist(table), weights = 1:120), "argument", "weights")
  expect_refused(find_clusters(table, weights = -1:118), "argument", "negative")
  expect_refused(find_clusters(table, weights = 1:3), "size", "weights")
})

test_that("a categorical table gets the latent classes with the lowest BIC", {
  answers <- make_answers()
  answers[1, ] <- NA
  answers[2:9, 1] <- NA
  result <- run_analysis(cbind(answers, id = paste0("r", 1:200)), id = "id", nstart = 5)
  expected <- withr::with_seed(1, suppressMessages(fit_lca(answers, 1:3, nstart = 5)))
  expect_identical(result$k, 2L)
  expect_equal(result$fit$loglik, expected$loglik)
  labels <- cluster_labels(result)
  expect_identical(which(is.na(labels)), c(r1 = 1L))
  expect_identical(unname(labels), unname(cluster_labels(expected)))
  expect_identical(unname(predict(result, answers[20:2, ])), unname(labels[20:2]))
  expect_output(print(result), "BIC is lowest with 2 latent classes")
  expect_identical(nrow(autoplot(result)$data), 199L)
  expect_identical(nrow(augment(result, answers)), 200L)
  expect_match(methods_paragraph(result), "latent class analysis.*lowest BIC")

  independent <- withr::with_seed(1, as.data.frame(lapply(make_answers(), sample)))
  result <- run_analysis(independent, k = 2:3, nstart = 5)
  expect_identical(result[c("k", "evidence")], list(k = 1L, evidence = "none"))
  expect_s3_class(run_analysis(answers[-1, ], k = 2, metric = "gower")$fit, "steady_auto")
})

test_that("weights and full information select a model that suits the columns", {
  answers <- make_answers()
  weights <- rep(1:2, 100)
  run <- function(x, ...) run_analysis(x, ..., k = 2, nstart = 5)
  expect_equal(
    run(answers, weights = weights)$fit$probabilities,
    run(answers[rep(1:200, weights), ])$fit$probabilities,
    tolerance = 1e-5
  )
  answers$age <- replace(withr::with_seed(1, rnorm(200)), 1:5, NA)
  mixed <- run(answers, features = names(answers), na = "fiml")
  expect_identical(colnames(mixed$fit$means), "age")
  table <- make_measurements()[1:2]
  table$a[1:5] <- NA
  expect_s3_class(run(table, na = "fiml", modelNames = "EEI")$fit, "steady_gmm")
  answers$age <- "adult"
  expect_warning(run(answers), "age", class = "steadyclust_warning_constant")
})
