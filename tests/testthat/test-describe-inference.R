describe_labels <- function(labels, y, ...) {
  describe_clusters(labels, cbind(x = sin(seq_along(labels))), list(y = y), ...)
}

test_that("a textbook test that misses its level gives way to permutations", {
  withr::local_seed(1)
  labels <- rep(1:3, c(150, 100, 8))
  y <- rlnorm(258, 0, 1.2)
  seed <- .Random.seed
  described <- describe_labels(labels, y)
  test <- described$tests
  expect_identical(.Random.seed, seed)
  expect_equal(test$p_textbook, oneway.test(y ~ labels)$p.value)
  expect_identical(test$permutations, 2999L)
  expect_output(print(described), "permutation p = ")
  oracle <- replicate(500, oneway.test(sample(y) ~ labels)$statistic)
  expect_lt(abs(test$p_value - mean(oracle > test$statistic)), 0.06)

  rows <- sample(258)
  expect_equal(describe_labels(4 - labels[rows], y[rows])$tests, test)
  expect_identical(with_threads(2, describe_labels(labels, y)), described)
  # The long tail is on the right.
  small <- described$outcomes[3, ]
  expect_gt(small$upper, t.test(y[labels == 3])$conf.int[[2]])
})

test_that("random tables have the hypergeometric distribution", {
  statistics <- cpp_permute_pearson(c(6, 34), c(9, 31), 20000)
  expected <- vapply(0:6, function(count) {
    counts <- matrix(c(count, 9 - count, 6 - count, 25 + count), 2)
    suppressWarnings(chisq.test(counts, correct = FALSE)$statistic)
  }, 0)
  shares <- vapply(expected, function(value) mean(abs(statistics - value) < 1e-9), 0)
  expect_equal(sum(shares), 1)
  expect_lt(max(abs(shares - dhyper(0:6, 9, 31, 6))), 0.01)
  # The exact mean is df n / (n - 1).
  statistics <- cpp_permute_pearson(c(3, 20, 77), c(1, 9, 30, 60), 20000)
  expect_equal(mean(statistics), 6 * 100 / 99, tolerance = 0.03)
})

test_that("permuted log-rank statistics are those of survdiff()", {
  skip_if_not_installed("survival")
  times <- c(5, 5, 3, 3, 2)
  events <- c(0, 1, 1, 1, 1)
  groups <- as.matrix(expand.grid(rep(list(1:3), 5)))
  groups <- groups[apply(groups, 1, function(row) all(tabulate(row, 3) == c(1, 2, 2))), ]
  expected <- apply(groups, 1, function(group) {
    survival::survdiff(survival::Surv(times, events) ~ group)$chisq
  })
  statistics <- cpp_permute_log_rank(times, events, c(1, 2, 2), 1000)
  expect_setequal(round(statistics, 8), round(expected, 8))
})

test_that("a cluster of equal values is tested, and has an interval", {
  labels <- rep(1:2, c(40, 6))
  described <- describe_labels(labels, c(rep(1:4 / 10, 10), rep(0.1, 6)))
  expect_lt(described$tests$p_value, 0.05)
  expect_identical(described$tests$p_textbook, NA_real_)
  expect_gt(described$outcomes$upper[[2]], 0.11)
  expect_match(describe_labels(labels, rep(0.1, 46))$tests$test, "does not vary")
  # Two values are a share, however they are stored.
  yes <- seq_len(46) %% 7 == 0
  expect_equal(
    describe_labels(labels, 1 * yes)$outcomes$upper,
    describe_labels(labels, yes)$outcomes$upper[3:4]
  )
})

test_that("pairs are compared by Welch's t and a score test", {
  labels <- rep(1:3, c(70, 80, 30))
  y <- withr::with_seed(1, rnorm(180, labels / 3, labels))
  pairs <- describe_labels(labels, y)$contrasts
  expected <- t.test(y[labels == 1], y[labels == 3])
  expect_equal(c(pairs$lower[[2]], pairs$upper[[2]]), c(expected$conf.int))
  expect_equal(pairs$p_value[[2]], expected$p.value)
  expect_equal(pairs$p_adjusted, p.adjust(pairs$p_value, "holm"))

  yes <- rep(c(TRUE, FALSE, TRUE, FALSE, TRUE), c(56, 14, 48, 32, 30))
  pair <- describe_labels(labels, yes)$contrasts[4, ]
  expect_equal(c(pair$lower, pair$upper), c(0.0528, 0.3382), tolerance = 1e-3)
  pearson <- prop.test(c(56, 48), c(70, 80), correct = FALSE)$statistic[[1]]
  expect_equal(pair$p_value, pchisq(pearson * 149 / 150, 1, lower.tail = FALSE))
})

test_that("the score interval of a difference ends where its statistic is critical", {
  compute_statistic <- function(difference, counts, sizes) {
    compute_loglik <- function(share) {
      sum(dbinom(counts, sizes, share + c(difference, 0), log = TRUE))
    }
    share <- optimize(
      compute_loglik, c(max(0, -difference), min(1, 1 - difference)),
      maximum = TRUE, tol = 1e-12
    )$maximum + c(difference, 0)
    variance <- sum(share * (1 - share) / sizes) * sum(sizes) / (sum(sizes) - 1)
    (-diff(counts / sizes) - difference) / sqrt(variance)
  }
  for (counts in list(c(0, 0), c(1, 0), c(7, 29), c(0, 12), c(3, 28))) {
    scores <- cpp_compare_shares(counts / c(7, 29), c(7, 29), 1L, 2L, 1.96)
    expect_equal(
      vapply(c(scores$lower, scores$upper), compute_statistic, 0, counts, c(7, 29)),
      c(1.96, -1.96), tolerance = 1e-5
    )
  }
  expect_equal(cpp_compare_shares(c(1, 0), c(7, 29), 1L, 2L, 1.96)$upper, 1)
})

test_that("the skewness of two like clusters cancels in their difference", {
  y <- rep(qlnorm(ppoints(40)), 2)
  described <- describe_labels(rep(1:2, each = 40), y)
  margins <- with(described$outcomes, (upper - estimate) / (estimate - lower))
  expect_gt(min(margins), 1.3)
  expected <- t.test(y[1:40], y[41:80])$conf.int[[2]]
  expect_equal(described$contrasts$upper, expected, tolerance = 0.03)
})

test_that("a small cluster's survival curve has Wilson's intervals", {
  times <- survival::Surv(c(1:8, 1:3), rep(1, 11))
  described <- describe_labels(rep(1:2, c(8, 3)), times)
  expected <- vapply(8:0, function(count) {
    c(suppressWarnings(prop.test(count, 8, correct = FALSE))$conf.int)
  }, c(0, 0))
  expect_equal(rbind(described$curves$lower, described$curves$upper)[, 1:9], expected)
  # Three rows cannot exclude any early median.
  expect_identical(described$survival$lower, c(2, NA))
})

test_that("BCH holds its level on PISA, with shares and intervals within 0 and 1", {
  pisa <- read_survey_file("pisa")
  withr::local_seed(1)
  fit <- fit_gmm(pisa, 4, "EEI", na = "fiml")
  for (shares in list(c(55, 20, 15, 6, 4), c(95, 5))) {
    outcomes <- replicate(
      150, factor(sample(length(shares), nrow(pisa), TRUE, shares)), simplify = FALSE
    )
    described <- describe_clusters(fit, pisa, setNames(outcomes, paste0("y", 1:150)))
    # The 99.9% point of the binomial distribution.
    expect_lte(sum(described$tests$p_value <= 0.05), 17)
    with(described$outcomes, {
      expect_true(all(lower >= 0 & lower <= estimate & estimate <= upper & upper <= 1))
      expect_true(all(lower < upper))
      expect_equal(range(tapply(estimate, list(outcome, cluster), sum)), c(1, 1))
    })
  }
})

test_that("in large classes BCH gives the sandwich errors and their Wald test", {
  withr::local_seed(1)
  class <- rbinom(600, 1, 0.4)
  x <- cbind(rnorm(600, 2 * class), rnorm(600, 2 * class))
  y <- rnorm(600, class)
  fit <- fit_gmm(x, 2, "EII")
  described <- describe_clusters(fit, x, y)
  weights <- prop.table(solve(described$classification)[fit$classification, ], 2)
  means <- unname(colSums(weights * y))
  influence <- unname(weights * outer(y, means, "-"))
  expect_equal(described$outcomes$estimate, means)
  expect_equal(described$outcomes$se, sqrt(colSums(influence^2)), tolerance = 0.005)
  expect_equal(described$tests$statistic, diff(means)^2 / sum((influence %*% c(1, -1))^2))
  expect_identical(described$tests$test, "BCH Wald")
})

test_that("a mixture's profiles are its own means, as in its plot", {
  withr::local_seed(1)
  raw <- replace(as.matrix(iris[1:4]), cbind(1:20 * 7, 1:4), NA)
  fit <- fit_gmm(raw, 3, "EEE", na = "fiml")
  described <- describe_clusters(fit, raw)
  expect_equal(described$means, t(fit$parameters$mean), ignore_attr = TRUE)
  expect_output(print(described), "3 classes of.*Model-estimated profiles")

  x <- prepare_features(iris[1:4])
  fit <- relabel_clusters(fit_gmm(x, 3, "EEI"), c(C = 3, A = 1, B = 2))
  expected <- t(fit$parameters$mean * sapply(iris[1:4], sd) + colMeans(iris[1:4]))
  for (data in list(x, iris[1:4])) {
    expect_equal(
      describe_clusters(fit, data)$means, expected[c(3, 1, 2), ], ignore_attr = TRUE
    )
  }
  expect_equal(
    describe_clusters(fit, x, bch = FALSE)$means,
    describe_clusters(cluster_labels(fit), x)$means
  )
})

test_that("an outcome of a few codes is said to be taken as a number", {
  labels <- rep(1:3, each = 20)
  expect_output(print(describe_labels(labels, rep(1:5, 12))), "taken as a number.*factor")
  for (y in list(factor(rep(1:5, 12)), cos(1:60))) {
    expect_no_match(capture_output(print(describe_labels(labels, y))), "as a number")
  }
})

test_that("categories take memory for their codes alone", {
  skip_if_not(capabilities("profmem"))
  count_large_allocations <- function(expression) {
    path <- withr::local_tempfile()
    utils::Rprofmem(path, threshold = 8 * 20000 * 10)
    force(expression)
    utils::Rprofmem(NULL)
    sum(grepl("^[0-9]+ :", readLines(path)))
  }
  labels <- rep_len(1:3, 20000)
  outcome <- factor(rep_len(1:100, 20000))
  expect_identical(count_large_allocations(describe_labels(labels, outcome)), 0L)
  x <- data.frame(v = sin(1:20000), town = factor(rep_len(1:5000, 20000)))
  fit <- list(cluster = labels, metric = "gower")
  expect_identical(count_large_allocations(described <- describe_clusters(fit, x)), 0L)
  expect_equal(
    described$means[, "town: 7"], tapply(x$town == 7, labels, mean), ignore_attr = TRUE
  )
})

test_that("a cluster of equal values has the interval of the overall variance", {
  y <- c(rep(0, 8), qpois(ppoints(60), 0.5))
  upper <- describe_labels(rep(1:2, c(8, 60)), y)$outcomes$upper[[1]]
  expect_equal(upper, qt(0.975, 67) * sd(y) / sqrt(8))
})
