test_that("pairs never drawn together are NA, and left out of PAC", {
  withr::local_seed(1)
  result <- consensus_cluster(make_blobs(40, 2), k = 3, reps = 3, p_item = 0.5)
  matrix <- consensus_matrix(result)
  expect_identical(matrix, compute_naive_consensus(result$assignments[, 1, ]))
  expect_true(anyNA(diag(matrix)))
  pairs <- na.omit(matrix[lower.tri(matrix)])
  expect_equal(result$summary$pac, mean(pairs > 0.1 & pairs < 0.9))
  expected <- hclust(as.dist(1 - replace(matrix, is.na(matrix), 0)), "average")
  expect_identical(consensus_tree(result)$merge, expected$merge)
})

test_that("the smallest cluster stands beside the PAC of an outlier's split", {
  withr::local_seed(1)
  x <- rbind(matrix(rnorm(118), 59), 50)
  result <- consensus_cluster(x, fit_hclust, 2:4, method = "single", reps = 30)
  expect_identical(result$summary$smallest[which.min(result$summary$pac)], 1L)
  expect_output(print(result), "outliers")
  area <- result$summary$area
  expect_equal(result$summary$delta_area, c(area[1], diff(area) / area[1:2]))
})

test_that("a best score at the end of the range of k is flagged", {
  withr::local_seed(1)
  withr::local_options(width = 200)
  x <- withr::with_seed(1, diag(12, 3)[rep(1:3, 20), ] + rnorm(180))
  for (analysis in list(consensus_cluster, subsample_stability)) {
    expect_output(print(analysis(x, k = 2:3, reps = 20)), "k = 3, the end of the range")
    wider <- capture.output(analysis(x, k = 2:4, reps = 20))
    expect_false(any(grepl("end of the range", wider)))
  }
})

test_that("above the exact limit the summary and the labels are close estimates", {
  withr::local_seed(1)
  group <- rep(1:3, c(5000, 1497, 3))
  x <- rnorm(6500, c(0, 20, 1000)[group])
  result <- consensus_cluster(x, k = 3:4, reps = 10, nstart = 1, init = "kmeans++")
  expect_true(result$is_estimate)
  expect_output(print(result), "estimated")
  expect_identical(as.integer(cluster_labels(result, 3)), group)
  expect_identical(result$summary$smallest[[1]], 3L)
  rows <- sample(6500, 4000)
  exact <- summarise_consensus(result$assignments[rows, , ], 3:4, c(0.1, 0.9))
  expect_lt(max(abs(result$cdf$cdf - exact$cdf$cdf)), 0.02)
  expect_gt(min(cluster_consensus(result, 3)$consensus), 0.9)
  expect_draws(autoplot(result, k = 3))
})

test_that("new rows go to the nearest centroid, and clustered rows keep their labels", {
  withr::local_seed(1)
  result <- consensus_cluster(prepare_features(iris[1:4]), k = 3:4, reps = 10, nstart = 2)
  labels <- cluster_labels(result, 3)
  expect_equal(predict(result, iris, k = 3), labels, ignore_attr = TRUE)
  means <- aggregate(iris[1:4], list(labels), mean)[-1]
  expect_identical(as.integer(predict(result, means, k = 3)), 1:3)
  named <- relabel_clusters(result, c(C = 3, A = 1, B = 2), k = 3)
  expect_identical(as.character(predict(named, means)), c("A", "B", "C"))
  expect_refused(predict(result, iris), "argument", "3 and 4")
  expect_warning(predict(named, means * 10), class = "steadyclust_warning_scale")
  of_distances <- consensus_cluster(dist(iris[1:4]), fit_hclust, 2, reps = 2)
  expect_refused(predict(of_distances, iris), "type", "assign_clusters")
})

test_that("a cluster keeps its colour across k", {
  withr::local_seed(1)
  x <- rnorm(60, rep(c(0, 10, 100), c(10, 30, 20)))
  result <- consensus_cluster(x, fit_hclust, 2:3, reps = 20)
  tracks <- expect_draws(autoplot(result, "tracking"))$data
  expect_identical(tracks$colour, unname(cluster_colours(3))[c(2, 3, 1, 2, 3)])
  items <- expect_draws(autoplot(result, "items", k = 3))$data
  expect_identical(
    items$consensus,
    item_consensus(result, 3)[cbind(items$row, as.integer(items$cluster))]
  )
})

test_that("item and cluster consensus are calcICL's", {
  skip_if_not_installed("ConsensusClusterPlus")
  withr::local_pdf(NULL)
  x <- scale(USArrests)
  theirs <- ConsensusClusterPlus::calcICL(
    run_reference_consensus(x, maxK = 3, reps = 20, seed = 1)$value
  )
  ours <- run_seeded(1, consensus_cluster(
    x, fit_hclust, 2:3,
    method = "average", metric = "pearson", reps = 20
  ))$value
  items <- theirs$itemConsensus[theirs$itemConsensus$k == 3, ]
  cells <- cbind(items$item, items$cluster)
  expect_equal(item_consensus(ours, 3)[cells], items$itemConsensus)
  expect_equal(cluster_consensus(ours, 3)$consensus, theirs$clusterConsensus[3:5, 3])
})

test_that("noise from a function is together with nothing", {
  withr::local_seed(1)
  halves <- function(x, k) (x[, 1] > 2) + (x[, 1] > 4)
  result <- consensus_cluster(1:6, halves, 2, reps = 2, p_item = 1, noise = 0)
  expect_identical(consensus_matrix(result)[cbind(c(1, 3), c(2, 4))], c(0, 1))
})

test_that("labels line up with the user's table, and k must be one that was tried", {
  withr::local_seed(1)
  x <- suppressMessages(
    prepare_features(replace(make_three_groups(), 2, NA), na = "omit")
  )
  result <- consensus_cluster(x, k = 2:3, reps = 10)
  labels <- cluster_labels(result, 3)
  expect_identical(as.integer(labels), replace(rep(1:3, each = 30), 2, NA))
  expect_identical(cluster_labels(consensus_tree(result, 3), 3), labels)
  expect_refused(cluster_labels(result), "argument", "2 and 3")
  expect_refused(consensus_matrix(result, 4), "argument", "2 and 3")
  expect_refused(consensus_matrix(list(), 2), "argument", "consensus_cluster")
})
