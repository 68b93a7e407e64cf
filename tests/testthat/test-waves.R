test_that("the assignment has the greatest total gain", {
  withr::local_seed(1)
  orders <- as.matrix(expand.grid(rep(list(1:5), 4)))
  orders <- orders[apply(orders, 1, anyDuplicated) == 0, ]
  for (trial in 1:40) {
    gains <- matrix(sample(0:trial, 20, TRUE), 4)
    best <- max(apply(orders, 1, function(order) sum(gains[cbind(1:4, order)])))
    expect_equal(sum(gains[cbind(1:4, solve_assignment(gains))]), best)
    expect_equal(sum(gains[cbind(solve_assignment(t(gains)), 1:5)], na.rm = TRUE), best)
  }
})

test_that("names carry over by the best overlap of respondents", {
  withr::local_seed(1)
  wave <- data.frame(pid = paste0("p", 1:90), make_three_groups())
  fit_wave <- function(data, k = 3) {
    fit_kmeans(prepare_features(data, id = "pid"), k, nstart = 20)
  }
  old <- relabel_clusters(fit_wave(wave[1:85, ]), c(Top = 3, Middle = 1, Bottom = 2))
  later <- wave[sample(11:90), ]
  expect_no_warning(new <- relabel_clusters(fit_wave(later), old))
  shared <- paste0("p", 11:85)
  expect_identical(cluster_labels(new)[shared], cluster_labels(old)[shared])
  tree <- fit_hclust(prepare_features(later, id = "pid"), "ward.D2")
  expect_identical(cluster_labels(relabel_clusters(tree, old)), cluster_labels(new))
  expect_identical(
    levels(cluster_labels(relabel_clusters(fit_wave(later, 4), cluster_labels(old)))),
    c("Top", "Middle", "Bottom", "New 1")
  )
  expect_length(levels(cluster_labels(relabel_clusters(fit_wave(later, 2), old))), 2)

  moves <- tabulate_transitions(old, new)
  expect_identical(
    unlist(moves[c("n", "dropped", "joined")]), c(n = 75L, dropped = 10L, joined = 5L)
  )
  expect_equal(unclass(moves$shares), diag(3), ignore_attr = TRUE)
  expect_output(print(moves), "100.0% are in the cluster of the same name")
  later$pid <- paste0("other", later$pid)
  expect_refused(relabel_clusters(fit_wave(later), old), "rows")
})

test_that("the matching is not greedy, and transitions are tidy and drawn", {
  old <- rep(c("a", "a", "b"), c(5, 4, 4))
  new <- rep(c(1, 2, 1), c(5, 4, 4))
  expect_identical(as.character(relabel_clusters(new, old)), c("b", "a")[new])
  moves <- tabulate_transitions(old, new)
  rows <- tidy(moves)
  expect_identical(
    paste(rows$from, rows$to, rows$n), c("a 1 5", "a 2 4", "b 1 4", "b 2 0")
  )
  expect_equal(rows$share, c(5 / 9, 4 / 9, 1, 0))
  ribbons <- ggplot2::layer_data(autoplot(moves))
  expect_setequal(round(ribbons$ymax - ribbons$ymin, 9), c(4, 5))
})
