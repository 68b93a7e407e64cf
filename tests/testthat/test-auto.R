fit_auto_seeded <- function(x, ..., seed = 1) withr::with_seed(seed, fit_auto(x, ...))

expect_same_partition <- function(labels, expected) {
  expect_equal(cluster_agreement(as.integer(labels), as.integer(expected))$ari, 1)
}

make_rings <- function(row_count = 600) {
  withr::local_seed(1)
  angle <- seq(0, 2 * pi, length.out = row_count)
  rep(c(1, 3), row_count / 2) * cbind(cos(angle), sin(angle)) +
    rnorm(2 * row_count, 0, 0.1)
}

test_that("each grade has its labels", {
  separated <- fit_auto_seeded(make_three_groups())
  expect_identical(separated[c("k", "evidence")], list(k = 3L, evidence = "separated"))
  expect_same_partition(separated$cluster, rep(1:3, each = 30))
  expect_identical(separated$candidates$k[[1]], 3L)
  expect_output(print(separated), "Found 3 separated groups.*Method:.*Runner-up:")

  corners <- rbind(c(0, 0), c(4, 0), c(2, 3.5))[rep(1:3, 100), ]
  overlapping <- fit_auto_seeded(corners + withr::with_seed(1, rnorm(600, sd = 1.15)))
  expect_identical(overlapping$k, 3L)
  expect_identical(overlapping$evidence, "overlapping")
  expect_gt(max(overlapping$uncertainty), 0.4)
  expect_identical(augment(overlapping)$.uncertainty, unname(overlapping$uncertainty))

  none <- fit_auto_seeded(withr::with_seed(1, matrix(rnorm(400), 200)))
  expect_identical(none[c("k", "evidence")], list(k = 1L, evidence = "none"))
  expect_identical(max(none$segments$fit$cluster), none$segments$k)
  expect_output(print(fit_auto(c(1, 2, 4, 5))), "too few")
})

test_that("rings are found, predicted by neighbours, and resampled by their method", {
  x <- make_rings()
  result <- withr::with_seed(1, find_clusters(x, reps = 5))
  expect_same_partition(cluster_labels(result), rep(1:2, 300))
  expect_same_partition(predict(result, 1.02 * x), rep(1:2, 300))
  expect_gt(min(result$stability$summary$jaccard), 0.75)
  stability <- withr::with_seed(1, bootstrap_stability(x, clusters = result, reps = 5))
  expect_gt(min(stability$summary$jaccard), 0.75)
})

test_that("more than ten groups are found without k", {
  group <- rep(1:16, each = 25)
  x <- 12 * as.matrix(expand.grid(1:4, 1:4))[group, ] + withr::with_seed(1, rnorm(800))
  expect_same_partition(fit_auto_seeded(x)$cluster, group)
  expect_identical(withr::with_seed(1, choose_k(x, reps = 0))$k, 16L)
})

test_that("nested groups are not merged", {
  group <- rep(1:4, each = 40)
  x <- cbind(c(0, 0, 500, 500), c(0, 14, 0, 14), matrix(0, 4, 18))[group, ]
  expect_identical(fit_auto_seeded(x + withr::with_seed(1, rnorm(3200)))$k, 4L)
})

test_that("a separated group is split if it consists of overlapping groups", {
  group <- rep(1:3, each = 200)
  noise <- withr::with_seed(1, matrix(rnorm(2400), 600))
  fit <- fit_auto_seeded(noise + cbind(c(0, 3.4, 0), c(0, 0, 14), 0, 0)[group, ])
  expect_identical(fit[c("k", "evidence")], list(k = 3L, evidence = "overlapping"))
  expect_identical(fit$tests$valley_count, 2L)
  expect_gt(cluster_agreement(fit, group)$ari, 0.85)
  expect_identical(fit_auto_seeded(noise + cbind(0, c(0, 0, 14), 0, 0)[group, ])$k, 2L)
})

test_that("of variants of one partition, the one with the widest gap is selected", {
  group <- rep(1:2, each = 150)
  withr::local_seed(1)
  x <- matrix(rnorm(1200), 300) + 2 * rnorm(300) + outer(group, c(10, 6, 6, 2) * 0.7)
  fit <- fit_auto(x)
  expect_gt(cluster_agreement(fit, group)$ari, 0.95)
  variants <- fit$candidates[fit$candidates$k == 2, ]
  expect_identical(which.max(variants$score + log(variants$gap)), 1L)
  expect_gt(variants$score[[which.max(variants$score)]], variants$score[[1]])
})

test_that("a given k is kept and graded, and a range restricts it", {
  x <- make_three_groups()
  expect_identical(
    fit_auto_seeded(x, 2)[c("k", "evidence")], list(k = 2L, evidence = "separated")
  )
  expect_identical(fit_auto_seeded(x, 5)$evidence, "overlapping")
  expect_output(print(fit_auto_seeded(x, 5)), "the answer is 3 separated groups")
  expect_identical(fit_auto_seeded(x, 4:6)$k %in% 4:6, TRUE)
  expect_identical(fit_auto_seeded(x, 40)$k, 40L)
  expect_refused(fit_auto(rep(1:3, 10), 4), "too_many_clusters")
})

test_that("equal rows share a label, and predict() repeats the fit's labels", {
  wide <- make_three_groups()[, rep(1:2, 40)] + withr::with_seed(1, rnorm(7200))
  for (x in list(make_likert(1, 150, 3), wide)) {
    for (k in 2:4) {
      fit <- fit_auto_seeded(x, k)
      expect_identical(unname(predict(fit, x)), unname(fit$cluster))
    }
  }
  fit <- fit_auto_seeded(wide, metric = "pearson")
  expect_identical(unname(predict(fit, wide)), unname(fit$cluster))
})

test_that("results and the generator do not depend on the threads", {
  runs <- lapply(1:2, function(threads) {
    withr::local_seed(1)
    list(with_threads(threads, find_clusters(USArrests, reps = 5)), .Random.seed)
  })
  expect_identical(runs[[1]], runs[[2]])
})

test_that("feature weights select the columns that decide", {
  withr::local_seed(1)
  x <- cbind(a = rep(c(0, 10), 50), b = rep(c(0, 10), each = 50)) + rnorm(200)
  expect_same_partition(fit_auto(x, feature_weights = c(b = 0))$cluster, rep(1:2, 50))
  result <- find_clusters(x, k = 2, feature_weights = c(1, 3), reps = 2)
  expect_same_partition(cluster_labels(result), rep(1:2, each = 50))
  expect_refused(fit_auto(x, feature_weights = c(c = 1)), "argument", "feature_weights")
  expect_refused(fit_auto(x, feature_weights = c(-1, 1)), "argument", "feature_weights")
})

test_that("a categorical column is a feature only on request", {
  withr::local_seed(1)
  expect_message(result <- find_clusters(iris, reps = 2), "Species")
  expect_identical(result$input$features, names(iris)[1:4])
  expect_output(print(result), "Columns: .*Petal.Width")
  expect_refused(find_clusters(transform(faithful, waiting = paste(waiting))), "type")

  table <- transform(iris, id = paste0("row", 150:1))
  table$Sepal.Width[1:3] <- NA
  mixed <- find_clusters(table, features = names(iris), id = "id", k = 3, reps = 2)
  expect_identical(mixed$metric, "gower")
  expect_gt(cluster_agreement(unname(cluster_labels(mixed)), iris$Species)$ari, 0.9)
  expect_identical(predict(mixed, table[150:1, ]), rev(cluster_labels(mixed)))
  expect_true("Species: setosa" %in% names(tidy(mixed)))
  omitted <- suppressMessages(
    find_clusters(table, id = "id", metric = "gower", na = "omit", k = 3, reps = 2)
  )
  expect_identical(unname(which(is.na(cluster_labels(omitted)))), 1:3)
})

test_that("a dist and presence data are clustered as they are", {
  withr::local_seed(1)
  distances <- dist(make_three_groups())
  for (FUN in list(fit_auto, fit_pam)) {
    result <- find_clusters(distances, FUN = FUN, k = 1:4, reps = 2)
    expect_same_partition(cluster_labels(result), rep(1:3, each = 30))
  }
  expect_refused(find_clusters(distances, FUN = fit_kmeans), "type", "dist")

  site <- rep(1:3, each = 30)
  presence <- (runif(2700) < ifelse(outer(site, rep(1:3, 10), "=="), 0.8, 0.05)) + 0
  result <- find_clusters(presence, FUN = fit_pam, metric = "binary", reps = 2)
  expect_same_partition(
    cluster_labels(result), fit_pam(dist(presence, "binary"), 3)$clustering
  )
})

test_that("a number in the second position is not taken for a column", {
  expect_refused(find_clusters(USArrests, 4), "argument", "k = 4")
  result <- find_clusters(USArrests, features = 4, k = 2, reps = 2)
  expect_identical(result$input$features, "Rape")
})

test_that("an argument of k-means selects k-means", {
  result <- find_clusters(faithful, k = 2, nstart = 3, reps = 2)
  expect_s3_class(result$fit, "steady_kmeans")
})

test_that("a mixture analysis uses the observed features of incomplete rows", {
  withr::local_seed(1)
  x <- make_three_groups()
  result <- find_clusters(x, FUN = fit_gmm, k = 3, modelNames = "EII", reps = 2)
  incomplete <- replace(x, 1:10, NA)
  # With equal spherical components, the observed likelihood is that of the other column.
  model <- result$fit$parameters
  scores <- outer(
    result$features[1:10, 2], model$mean[2, ], dnorm, sqrt(model$variance$sigmasq)
  )
  expect_identical(
    as.integer(predict(result, incomplete))[1:10],
    max.col(scores * rep(model$pro, each = 10))
  )
  fiml <- find_clusters(incomplete, FUN = fit_gmm, k = 1:4, na = "fiml", reps = 2)
  expect_identical(fiml$k, 3L)
  expect_false(anyNA(cluster_labels(fiml)))
  expect_refused(
    find_clusters(incomplete, FUN = fit_auto, na = "fiml"), "argument", "fit_gmm"
  )
})
