test_that("our methods in C++ equal the same methods called from R", {
  x <- make_blobs(60, 4)
  methods <- list(
    list(FUN = fit_kmeans, nstart = 2, init = "kmeans++", algorithm = "MacQueen"),
    list(FUN = fit_hclust, method = "centroid"),
    list(FUN = fit_gmm, modelNames = c("EII", "VVI"), nstart = 2)
  )
  for (method in methods) {
    wrapped <- method
    wrapped$FUN <- function(x, k, ...) {
      is_tree <- identical(method$FUN, fit_hclust)
      suppressWarnings(if (is_tree) fit_hclust(x, ...) else method$FUN(x, k, ...))
    }
    analyses <- list(
      list(consensus_cluster, k = 2:3, p_feature = 0.75),
      list(subsample_stability, k = 2:3),
      list(bootstrap_stability, k = 3, scheme = "noise"), list(gap_statistic, k = 1:3)
    )
    for (analysis in analyses) {
      run <- function(method) {
        arguments <- c(list(x, reps = 3), method, analysis[-1])
        result <- run_seeded(1, suppressWarnings(do.call(analysis[[1]], arguments)))
        list(extract_figures(result$value), result$state)
      }
      expect_equal(run(wrapped), run(method))
    }
  }
})

test_that("k-means on sampled features equals a plain loop", {
  x <- make_likert(1, 50, 5)
  expected <- run_seeded(1, replicate(10, {
    rows <- sort(sample(50, 40))
    cols <- sort(sample(5, 3))
    sapply(2:4, function(k) {
      replace(rep(NA, 50), rows, kmeans(x[rows, cols], k, 100)$cluster)
    })
  }))
  ours <- run_seeded(
    1, consensus_cluster(x, k = 2:4, reps = 10, nstart = 1, p_feature = 0.6)
  )
  expect_identical(ours$value$assignments, expected$value)
  expect_identical(ours$state, expected$state)
})

test_that("subsample stability equals a plain loop, under each index", {
  skip_if_not_installed("mclust")
  x <- make_blobs(50, 3)
  pairs <- run_seeded(1, replicate(12, {
    rows <- sort(sample(50, 35))
    replace(rep(NA, 50), rows, kmeans(x[rows, ], 3, 100, 2)$cluster)
  }))$value
  joined <- function(id) c(dist(id) == 0)
  indices <- list(
    ari = mclust::adjustedRandIndex,
    jaccard = function(a, b) sum(joined(a) & joined(b)) / sum(joined(a) | joined(b)),
    fowlkes_mallows = function(a, b) {
      sum(joined(a) & joined(b)) / sqrt(sum(joined(a)) * sum(joined(b)))
    }
  )
  for (index in names(indices)) {
    expected <- vapply(1:6, function(rep) {
      shared <- na.omit(pairs[, 2 * rep - 1:0])
      indices[[index]](shared[, 1], shared[, 2])
    }, 0)
    ours <- run_seeded(
      1, subsample_stability(x, k = 3, reps = 6, p_item = 0.7, nstart = 2, index = index)
    )$value
    expect_equal(unlist(ours$summary), c(k = 3, mean = mean(expected), sd = sd(expected)))
  }
  expect_output(print(ours), "6 pairs of subsamples")
})

test_that("a function gets named rows, or a dist, and may use the generator", {
  seen <- NULL
  record <- function(x, k) {
    seen <<- x
    sample(letters[1:k], attr(x, "Size") %||% nrow(x), TRUE)
  }
  x <- as.matrix(USArrests)
  rows <- run_seeded(1, sort(sample(50, 40)))$value
  run_seeded(1, consensus_cluster(x, record, 2, reps = 1))
  expect_identical(seen, x[rows, ])
  run_seeded(1, consensus_cluster(dist(x), record, 2, reps = 1))
  expect_identical(as.matrix(seen), as.matrix(dist(x[rows, ])))
})

test_that("a k above the number of distinct rows is recorded as missing", {
  withr::local_seed(1)
  x <- cbind(rep(c(0, 5, 20), 10), rep(c(1, 2, 4), 10))
  for (FUN in list(fit_kmeans, fit_hclust)) {
    for (analysis in list(consensus_cluster, subsample_stability, gap_statistic)) {
      expect_warning(
        result <- analysis(x, FUN, 2:4, reps = 4),
        class = "steadyclust_warning_resamples"
      )
      expect_identical(is.na(result$summary[[2]])[-2], c(FALSE, TRUE))
      expect_identical(unique(result$failures$k), 4L)
      expect_output(print(result), "failed, at k = 4")
    }
  }
  expect_refused(consensus_cluster(x, k = 5:6), "resamples", "fewer distinct rows")
})

test_that("failures of a function are counted, and its mistakes are errors", {
  withr::local_seed(1)
  x <- make_three_groups()
  calls <- 0
  fail_sometimes <- function(x, k) {
    calls <<- calls + 1
    if (calls %% 3 == 0) stop("no {luck}") else fit_kmeans(x, k)
  }
  expect_warning(
    result <- bootstrap_stability(x, fail_sometimes, 3, reps = 6), "no \\{luck\\}"
  )
  expect_identical(result$failures$rep, c(2L, 5L))
  expect_identical(result$summary$jaccard, c(1, 1, 1))
  expect_identical(result$summary$recovered, c(4L, 4L, 4L))
  expect_refused(consensus_cluster(x, function(x, k) 1:3), "size", "3 labels for 72 rows")
  expect_refused(consensus_cluster(x, function(x, k) list(1)), "type", "FUN")
  expect_refused(consensus_cluster(x, function(x) 1, 2, reps = 2), "resamples", "unused")
})

test_that("aliases and invalid arguments are refused", {
  x <- make_three_groups()
  expect_refused(consensus_cluster(x, maxK = 4), "argument", "`k`")
  expect_refused(consensus_cluster(x, pItem = 0.5), "argument", "p_item")
  expect_refused(consensus_cluster(x, seed = 1), "argument", "set.seed")
  expect_refused(consensus_cluster(x, 2:4), "argument", "FUN")
  expect_refused(consensus_cluster(x, k = 1:3), "argument", "at least 2")
  expect_refused(consensus_cluster(x, p_item = 0.01), "size", "p_item")
  expect_refused(consensus_cluster(x, p_feature = 0.2), "size", "p_feature")
  expect_refused(consensus_cluster(x, pac_bounds = c(0.9, 0.1)), "argument", "pac_bounds")
  expect_refused(consensus_cluster(x, reps = 2e9), "memory")
  expect_refused(consensus_cluster(x, nstarts = 2), "argument", "nstart")
  expect_refused(consensus_cluster(x, fit_dbscan, eps = 1), "argument", "bootstrap")
  expect_refused(consensus_cluster(dist(x)), "type", "dist")
  expect_refused(consensus_cluster(dist(x), fit_hclust, p_feature = 0.5), "type")
  expect_refused(subsample_stability(replace(x, 3, NA)), "missing", "row 3")
  expect_refused(gap_statistic(x, B = 10), "argument", "reps")
  expect_refused(gap_statistic(x, k = 5), "argument", "several")
  expect_refused(gap_statistic(dist(x), fit_hclust), "type")
  expect_refused(gap_statistic(x * 0), "constant")
  expect_refused(gap_statistic(x * 1e130, k = 1:2, d.power = 3), "scale", "d.power")
  expect_refused(bootstrap_stability(x, k = 3, p_noise = NA), "argument", "p_noise")
  expect_refused(bootstrap_stability(x), "argument", "`k`")
  expect_refused(bootstrap_stability(x, centers = 3), "argument", "`k`")
  expect_refused(bootstrap_stability(x, fit_dbscan, 3, eps = 1), "argument", "no `k`")
  expect_refused(bootstrap_stability(x, fit_dbscan, eps = 1e-6), "size", "noise")
  expect_refused(bootstrap_stability(x, fit_kmeans, clusters = 1:4), "size", "4 labels")
})

test_that("the gap's rules are maxSE's", {
  skip_if_not_installed("cluster")
  for (seed in 1:20) {
    withr::local_seed(seed)
    summary <- data.frame(k = 1:6, gap = cumsum(sample(-1:3, 6, TRUE)), SE.sim = 0:5 / 2)
    expect_equal(
      sapply(gap_rules, apply_gap_rule, summary = summary),
      sapply(gap_rules, cluster::maxSE, f = summary$gap, SE.f = summary$SE.sim),
      info = paste("seed", seed)
    )
  }
  gap <- gap_statistic(make_three_groups(), k = 2:3, reps = 5)
  expect_identical(gap$k, 3L)
  expect_output(print(gap), "end of the range")
})

test_that("the gap of large data, whose axes come from fit_pca(), is still clusGap's", {
  skip_if_not_installed("cluster")
  square <- make_blobs(300, 260)
  for (x in list(cbind(make_blobs(60, 5700), 1), square, cbind(square, 1))) {
    expect_true(is_slow_to_decompose(x))
    theirs <- run_seeded(
      1, cluster::clusGap(x, kmeans, 2, 2, iter.max = 100, verbose = FALSE)
    )
    ours <- run_seeded(1, gap_statistic(x, k = 1:2, reps = 2, nstart = 1))
    expect_equal(ours$value$Tab, theirs$value$Tab)
    expect_identical(ours$state, theirs$state)
  }
})

test_that("a large mixture draws a starting subset for each k, as fit_gmm() does", {
  x <- make_blobs(2600, 2)
  run <- function(FUN) {
    result <- run_seeded(
      1, subsample_stability(x, FUN, 2:3, modelNames = "EII", reps = 1)
    )
    list(result$value$agreement, result$state)
  }
  expect_identical(run(fit_gmm), run(function(x, k, ...) fit_gmm(x, k, ...)))
})

test_that("results knit as Markdown tables", {
  skip_if_not_installed("knitr")
  withr::local_seed(1)
  for (analysis in list(consensus_cluster, subsample_stability, gap_statistic)) {
    result <- analysis(make_three_groups(), k = 2:3, reps = 3)
    expect_match(
      knitr::knit(text = "```{r}\nresult\n```", quiet = TRUE), "\\| k = 3 \\|"
    )
  }
})

test_that("a lone resample that fails on several threads says why", {
  withr::local_seed(1)
  x <- make_blobs(300, 2)
  x[1:40, ] <- 0
  expect_refused(
    with_threads(2, subsample_stability(x, fit_hclust, 2, metric = "canberra", reps = 1)),
    "resamples", "no distance"
  )
})
