test_that("the tidiers give what broom gives for the reference's class", {
  skip_if_not_installed("broom")
  loadNamespace("broom")
  as_reference <- function(fit) structure(fit, class = class(fit)[-1])
  withr::local_seed(1)
  cars <- mtcars[c("mpg", "disp", "hp")]
  fits <- list(
    fit_kmeans(cars, 3), fit_gmm(cars, 2, "EEE"), fit_gmm(cars, 3, "VII"),
    fit_gmm(cars["mpg"], 2), fit_pam(cars, 3)
  )
  for (fit in fits) {
    reference <- as_reference(fit)
    expect_equal(tidy(fit), tidy(reference), ignore_attr = TRUE)
    expect_named(tidy(fit), names(tidy(reference)))
    added <- augment(fit, mtcars)
    added <- added[!startsWith(names(added), ".prob_")]
    expect_equal(added, augment(reference, mtcars), ignore_attr = TRUE)
    expect_named(added, names(augment(reference, mtcars)))
  }
  expect_identical(glance(fits[[1]]), glance(as_reference(fits[[1]])))
  expect_identical(glance(fits[[5]]), glance(as_reference(fits[[5]])))
  expect_named(
    glance(fits[[2]]), c("model", "G", "BIC", "logLik", "df", "hypvol", "nobs")
  )

  pca <- fit_pca(USArrests, scale. = TRUE)
  for (part in c("scores", "loadings", "pcs")) {
    expect_equal(tidy(pca, part), tidy(as_reference(pca), part), tolerance = 1e-4)
  }
  expect_equal(augment(pca, USArrests), augment(as_reference(pca), USArrests))
  expect_equal(glance(fit_pca(USArrests, rank. = 1))$cumulative, 0.9655, tolerance = 1e-4)
})

test_that("density fits count their noise", {
  x <- quakes[c("long", "lat")]
  fit <- fit_dbscan(x, 1.5, 10)
  expect_identical(tidy(fit)$size, c(785L, 187L, 28L))
  expect_identical(tidy(fit)$noise, c(FALSE, FALSE, TRUE))
  expect_identical(unlist(glance(fit)), c(nobs = 1000L, n.clusters = 2L, nexcluded = 28L))
  expect_named(augment(fit), c("long", "lat", ".cluster", "noise"))
  new <- augment(fit, newdata = data.frame(lat = c(-20, 0), long = c(182, 150)))
  expect_identical(as.character(new$.cluster), c("1", "noise"))

  fit <- fit_hdbscan(make_three_groups(), 5)
  expect_identical(augment(fit)$.membership_prob, unname(fit$membership_prob))
  expect_identical(sum(tidy(fit)$size), glance(fit)$nobs)
})

test_that("augment() lines up with the user's table", {
  withr::local_seed(1)
  x <- suppressMessages(prepare_features(airquality[1:4], na = "omit"))
  complete <- complete.cases(airquality)
  for (fit in list(fit_kmeans(x, 2), fit_gmm(x, 2), fit_dbscan(x, 1, 1), fit_pca(x))) {
    table <- augment(fit, airquality)
    added <- table[[7]]
    expect_identical(is.na(added), !complete)
    expect_equal(as.data.frame(table[1:6]), airquality)
    expect_identical(nrow(augment(fit)), nrow(airquality))
    expect_identical(augment(fit, x)[[5]], added[complete])
    predicted <- suppressMessages(augment(fit, newdata = airquality))[[7]]
    expect_equal(predicted[complete], added[complete])
    # A mixture classifies an incomplete new row by its observed values.
    expect_identical(is.na(predicted), !complete & !inherits(fit, "steady_gmm"))
    expect_identical(augment(fit, airquality[9:1, ])[[8]], added[9:1])
    expect_refused(augment(fit, data.frame(other = 1:9)), "size", "9 rows")
  }
  fit <- fit_kmeans(USArrests, 2)
  expect_identical(augment(fit, USArrests[50:1, ])$.cluster, rev(augment(fit)$.cluster))
  expect_identical(augment(fit, augment(fit, USArrests)), augment(fit, USArrests))
  expect_refused(augment(fit, USArrests, USArrests), "argument")
})

test_that("a feature cannot displace a column of the result", {
  x <- cbind(size = c(1, 2, 11, 12), cluster = 4:1)
  table <- tidy(fit_kmeans(x, x[c(1, 3), ]))
  expect_identical(table$size, c(2L, 2L))
  expect_identical(table$size.1, c(1.5, 11.5))
})

test_that("resampling results have tidy tables, under the clusters' names", {
  withr::local_seed(1)
  x <- make_three_groups()[c(1:10, 31:50, 61:90), ]
  labelled <- list(
    choice = choose_k(x, k = 1:4, reps = 0),
    consensus = consensus_cluster(x, k = 3:4, reps = 10),
    bootstrap = bootstrap_stability(x, k = 3, reps = 10)
  )
  others <- list(
    gap_statistic(x, k = 1:4, reps = 5), subsample_stability(x, k = 3:4, reps = 5)
  )
  for (result in c(labelled, others)) {
    expect_equal(as.data.frame(tidy(result)), result$summary)
    expect_equal(unlist(glance(result)[c("nobs", "k")]), c(nobs = 60, k = 3))
  }
  requested <- c(Large = 60, Small = 1, Middle = 11)
  named <- lapply(labelled, function(result) {
    relabel_clusters(
      result, replace(requested, 1:3, cluster_labels(result, 3)[requested]), 3
    )
  })
  for (result in named) {
    sizes <- c(table(augment(result, x)$.cluster))
    expect_identical(sizes, c(Large = 30L, Small = 10L, Middle = 20L))
    expect_identical(rownames(describe_clusters(result, x)$means), names(requested))
    expect_refused(augment(result, newdata = x), "argument", "assign_clusters")
  }
  expect_identical(tidy(named$bootstrap)$size, c(30L, 10L, 20L))
  expect_identical(augment(named$consensus)$.consensus, rep(1, 60))
  expect_identical(augment(named$bootstrap)$.stability, rep(1, 60))
})
