test_that("profiles are in original units, and features are ranked without p-values", {
  raw <- iris[1:4]
  for (x in list(raw, scale(raw), prepare_features(raw), raw + 1.7e9)) {
    d <- describe_clusters(iris$Species, x)
    by_species <- function(f) sapply(raw, tapply, iris$Species, f)
    expect_equal(d$means %% 1.7e9, by_species(mean), tolerance = 1e-6)
    expect_equal(d$profiles$sd, c(by_species(sd)), tolerance = 1e-6)
    expect_equal(d$profiles$z, c(rowsum(scale(raw), iris$Species) / 50), tolerance = 1e-6)
    r_squared <- sapply(raw, function(v) summary(lm(v ~ iris$Species))$r.squared)
    expect_equal(d$features$eta_squared, unname(sort(r_squared, TRUE)), tolerance = 1e-6)
  }
  expect_identical(as.character(d$features$highest), c(rep("virginica", 3), "setosa"))
  expect_null(d$tests)
  expect_no_match(paste(capture.output(d), collapse = " "), "p [=<]")
})

test_that("noise has a profile, and no part in effects or outcomes", {
  x <- cbind(v = c(0, 1, 2, 10, 11, 12, -50, 60))
  d <- describe_clusters(c(1, 1, 1, 2, 2, 2, 0, 0), x, list(y = c(1, 3, 2:7)), noise = 0)
  expect_identical(d$means[, 1], c("1" = 1, "2" = 11, noise = 5))
  expect_equal(d$features$eta_squared, 150 / 154)
  expect_equal(d$outcomes$estimate, c(2, 4))
  expect_output(print(describe_clusters(fit_dbscan(x, 0.1), x)), "0 clusters")
})

test_that("outcomes get the usual intervals and tests", {
  group <- mtcars$cyl
  d <- describe_clusters(group, mtcars[c("mpg", "hp", "qsec")], "qsec")
  welch <- oneway.test(qsec ~ cyl, mtcars)
  expect_equal(d$tests$p_value, welch$p.value)
  expect_equal(d$tests$df_residual, welch$parameter[[2]])
  expect_equal(d$outcomes$lower[[1]], t.test(mtcars$qsec[group == 4])$conf.int[[1]])
  expect_identical(colnames(d$means), c("mpg", "hp"))

  manual <- mtcars$am == 1
  d <- describe_clusters(group, mtcars["mpg"], manual)
  expect_equal(d$tests$p_textbook, suppressWarnings(chisq.test(group, manual)$p.value))
  first <- d$outcomes[d$outcomes$level == "TRUE", ][1, ]
  wilson <- suppressWarnings(prop.test(8, 11, correct = FALSE)$conf.int)
  expect_equal(c(first$lower, first$upper), c(wilson))
  expect_identical(first$outcome, "manual")
})

test_that("a feature in disguise is not tested as an outcome", {
  x <- prepare_features(iris[1:4])
  expect_warning(
    d <- describe_clusters(iris$Species, x, list(inches = iris$Petal.Width / 2.54)),
    class = "steadyclust_warning_circular"
  )
  expect_identical(d$tests$p_value, NA_real_)
})

test_that("data and outcomes may have the omitted rows, or another order", {
  air <- airquality[1:4]
  x <- suppressMessages(prepare_features(air, na = "omit"))
  fit <- fit_kmeans(x, x[1:2, ])
  month <- airquality$Month
  expected <- describe_clusters(fit, x, list(month = month))
  for (data in list(x, air, na.omit(air))) {
    for (values in list(month, month[complete.cases(air)])) {
      d <- describe_clusters(fit, data, list(month = values))
      expect_equal(d[c("means", "outcomes")], expected[c("means", "outcomes")])
    }
  }
  expect_refused(describe_clusters(fit, x, list(month = 1:9)), "size", "month")

  south <- data.frame(south = state.region == "South", row.names = state.name)
  outcomes <- function(table) {
    describe_clusters(rep(1:2, 20), USArrests[1:40, ], table)$outcomes
  }
  expect_identical(
    outcomes(south[50:1, , drop = FALSE]), outcomes(south[1:40, , drop = FALSE])
  )
})

test_that("a table of genes by samples is described as it was prepared", {
  table <- data.frame(gene = names(USArrests), t(USArrests), check.names = FALSE)
  x <- prepare_features(table, id = "gene", observations = "columns")
  fit <- fit_kmeans(x, x[1:2, ])
  expected <- describe_clusters(fit, x)$means
  expect_equal(describe_clusters(fit, table)$means, expected)
  expect_equal(describe_clusters(fit, USArrests)$means, expected)
})

test_that("degenerate outcomes say why they have no test, and bad ones are refused", {
  x <- cbind(c(1, 4, 2, 8, 5, 7))
  tests <- function(labels, y) describe_clusters(labels, x, list(y = y))$tests$test
  expect_match(tests(rep(1, 6), 1:6), "one cluster")
  expect_match(tests(rep(1:2, 3), rep("a", 6)), "one category")
  expect_match(tests(c(1, 1, 1, 1, 1, 2), 1:6), "does not vary")
  expect_refused(tests(rep(1:2, 3), rep(NA, 6)), "missing", '"y"')
  expect_refused(tests(rep(1:2, 3), c(Inf, 2:6)), "missing", "row 1")
  expect_refused(tests(rep(1:2, 3), as.list(1:6)), "type")
  expect_refused(describe_clusters(iris$Species, iris), "type", "Species")
  expect_refused(describe_clusters(1:3, x), "size")
})

test_that("survival outcomes match the survival package", {
  skip_if_not_installed("survival")
  lung <- survival::lung
  lung$os <- survival::Surv(lung$time, lung$status)
  d <- describe_clusters(lung$sex, lung["age"], lung["os"])
  curves <- survival::survfit(os ~ sex, lung)
  expect_identical(d$survival$events, c(112L, 53L))
  expect_identical(d$survival$median, c(270, 426))
  expect_equal(d$survival$upper, unname(summary(curves)$table[, "0.95UCL"]))
  expect_equal(d$curves$survival[d$curves$time > 0], curves$surv)
  expect_equal(d$tests$statistic, survival::survdiff(os ~ sex, lung)$chisq)
  expect_output(print(d), "log-rank = 10.3 on 1 df, p = 0.001")

  none <- describe_clusters(
    lung$sex, lung["age"], survival::Surv(lung$time, 0 * lung$time)
  )
  expect_output(print(none), "too few events. NR: not reached")
})

test_that("BCH removes the bias of hard labels, with honest intervals", {
  runs <- vapply(1:60, function(seed) {
    withr::local_seed(seed)
    class <- rbinom(800, 1, 0.4)
    x <- cbind(rnorm(800, 1.7 * class), rnorm(800, 1.7 * class))
    outcomes <- list(
      y = rnorm(800, class), yes = runif(800) < 0.2 + 0.5 * class, z = rnorm(800)
    )
    fit <- fit_gmm(x, 2, "EII")
    d <- describe_clusters(
      relabel_clusters(fit, order(fit$parameters$mean[1, ])), x, outcomes
    )
    y <- d$outcomes[1:2, ]
    yes <- d$outcomes[5:6, ]
    c(
      bch = diff(y$estimate), hard = diff(y$uncorrected), bch_share = diff(yes$estimate),
      hard_share = diff(yes$uncorrected), covered = mean(y$lower < 0:1 & y$upper > 0:1),
      false_alarm = d$tests$p_value[[3]] < 0.05
    )
  }, double(6))
  means <- rowMeans(runs)
  expect_lt(means[["hard"]], 0.82)
  expect_lt(abs(means[["bch"]] - 1), 0.04)
  expect_lt(means[["hard_share"]], 0.41)
  expect_lt(abs(means[["bch_share"]] - 0.5), 0.02)
  expect_gt(means[["covered"]], 0.88)
  expect_lt(means[["false_alarm"]], 0.12)
})

test_that("the published wellbeing profiles and dropout shares hold", {
  study <- wellbeing_profiles()
  fit <- fit_gmm(study$x, 3, "EVE")
  d <- describe_clusters(fit, study$x, study$students["considering_dropout"])
  assigned <- describe_clusters(fit, study$x, bch = FALSE)
  expect_identical(unname(round(assigned$means, 1)), cbind(
    c(6.7, 7.2, 5.5), c(17.9, 25.0, 41.7), c(151.7, 126.2, 284.1), c(2.2, 3.7, 1.3),
    c(3.3, 2.6, 3.6), c(2.8, 3.6, 3.3), c(2.7, 3.9, 3.1)
  ))
  yes <- d$outcomes[d$outcomes$level == "Yes", ]
  expect_identical(round(yes$uncorrected, 2), c(0.21, 0.04, 0.17))
  expect_equal(unname(rowSums(d$classification)), rep(1, 3))
  # The corrected shares are those that the classification errors would blur into the
  # plain.
  joint <- colMeans(fit$z) * d$classification
  expect_equal(c(yes$estimate %*% joint) / unname(colSums(joint)), yes$uncorrected)
  expect_output(print(d), "corrected for misclassification")

  plain <- describe_clusters(
    fit, study$x, study$students["considering_dropout"], bch = FALSE
  )
  expect_identical(plain$outcomes$estimate, d$outcomes$uncorrected)
  expect_null(plain$classification)
})

test_that("descriptions knit as tables, in which users' text stays text", {
  skip_if_not_installed("knitr")
  x <- setNames(iris[1:2], c("a|b", "<script>*{x}*"))
  d <- describe_clusters(iris$Species, x)
  text <- knitr::knit(text = c("```{r echo = FALSE}", "d", "```"), quiet = TRUE)
  expect_match(text, "| a&#124;b | 5.01 | 5.94 | 6.59 | 0.62 |", fixed = TRUE)
  expect_no_match(text, "<script>", fixed = TRUE)
  expect_output(print(d), "<script>*{x}*", fixed = TRUE)
})

test_that("SPSS codes are categories when each has a label", {
  skip_if_not_installed("haven")
  codes <- function(labels) {
    haven::labelled_spss(c(1, 2, 2, 3, 1, 9), labels, na_values = 9)
  }
  outcomes <- list(
    kind = codes(c(a = 1, b = 2, c = 3)), scale = codes(c(low = 1, high = 3))
  )
  d <- describe_clusters(rep(1:2, each = 3), c(1, 4, 2, 8, 5, 7), outcomes)
  expect_identical(unique(d$outcomes$level), c("a", "b", "c", NA))
  expect_equal(d$outcomes$estimate[7:8], c(5 / 3, 2))
})

test_that("a Gower fit's categories are described by their shares", {
  d <- describe_clusters(fit_hclust(iris, "average", "gower"), iris, k = 3)
  expect_equal(d$means[, "Species: setosa"], c("1" = 1, "2" = 0, "3" = 0))
})

test_that("features that share a name keep their own means", {
  withr::local_seed(1)
  g <- rep(1:3, each = 30)
  described <- describe_clusters(g, cbind(a = rnorm(90), a = 100 * g))
  expect_identical(described$features$feature, c("a.1", "a"))
  expect_output(print(described), "a.1 +100 +200 +300 +1.00")
})

test_that("a column with two values does not make an outcome a feature", {
  withr::local_seed(1)
  g <- rep(1:3, each = 30)
  y <- rnorm(90)
  described <- describe_clusters(g, cbind(make_three_groups(), c(1, 2, rep(NA, 88))), y)
  expect_equal(described$tests$p_value, oneway.test(y ~ g)$p.value)
})

test_that("a bootstrap of reordered rows keeps its mixture's correction", {
  withr::local_seed(1)
  x <- make_blobs(120, 2)
  rownames(x) <- paste0("r", 1:120)
  y <- rnorm(120)
  fit <- fit_gmm(x, 2, "EII")
  assessed <- bootstrap_stability(x[120:1, ], clusters = fit, reps = 2)
  expect_equal(
    describe_clusters(assessed, x, y)$outcomes, describe_clusters(fit, x, y)$outcomes
  )
})

test_that("an outcome of the clustered rows follows them through a reordered table", {
  withr::local_seed(1)
  x <- replace(make_three_groups(), 5, NA)
  rownames(x) <- paste0("r", 1:90)
  fit <- fit_kmeans(suppressMessages(prepare_features(x, na = "omit")), 3)
  y <- rnorm(89)
  expect_equal(
    describe_clusters(fit, x[90:1, ], y)$outcomes, describe_clusters(fit, x, y)$outcomes
  )
})

test_that("a result that holds a mixture is corrected as the mixture is", {
  withr::local_seed(1)
  x <- make_three_groups()
  outcomes <- function(clusters, ...) {
    describe_clusters(clusters, x, list(y = sin(1:90)), ...)[
      c("outcomes", "tests", "classification")
    ]
  }
  found <- find_clusters(x, FUN = fit_gmm, k = 2:4, modelNames = "EII", reps = 2)
  choice <- found$choice
  expected <- outcomes(choice$fits[["3"]])
  expect_identical(expected$tests$test, "BCH Welch's F")
  expect_identical(outcomes(choice), expected)
  expect_identical(outcomes(bootstrap_stability(x, clusters = found, reps = 2)), expected)
  expect_identical(outcomes(choice, k = 4), outcomes(choice$fits[["4"]]))
  expect_identical(outcomes(found, k = 4), outcomes(choice$fits[["4"]]))
  names <- c(B = 2, C = 3, A = 1)
  expect_identical(
    outcomes(relabel_clusters(choice, names)),
    outcomes(relabel_clusters(choice$fits[["3"]], names))
  )
})
