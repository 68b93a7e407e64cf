test_that("communities are connected, with at least igraph's modularity", {
  skip_if_not_installed("igraph")
  for (seed in 1:6) {
    x <- make_groups(
      c(200, 100, 50), c(2, 12)[[seed %% 2 + 1]], distance = seed - 1, seed
    )$x
    if (seed > 4) x <- round(x)
    graph <- build_neighbour_graph(x, 10)
    network <- as_igraph(graph, nrow(x))
    withr::local_seed(seed)
    fit <- fit_leiden(graph)
    reference <- igraph::cluster_leiden(network, "modularity")$membership
    compute_modularity <- function(labels) {
      igraph::modularity(network, labels, weights = graph$weight)
    }
    expect_equal(fit$modularity, compute_modularity(fit$cluster))
    expect_gte(fit$modularity, compute_modularity(reference) - 0.005)
    internal <- graph[fit$cluster[graph$from] == fit$cluster[graph$to], ]
    expect_equal(igraph::count_components(as_igraph(internal, nrow(x))), fit$k)
  }
})

test_that("data, distances and a graph give one result on any number of threads", {
  x <- make_groups(c(900, 600), distance = 2)$x
  fit_labels <- function(input, threads, ...) {
    withr::local_options(steadyclust.threads = threads)
    withr::with_seed(1, fit_leiden(input, ...))[c("cluster", "modularity")]
  }
  expected <- fit_labels(x, 1, nstart = 1)
  expect_identical(fit_labels(x, 2, nstart = 1), expected)
  expect_identical(fit_labels(dist(x), 2, nstart = 1)$cluster, expected$cluster)
  expect_identical(
    fit_labels(build_neighbour_graph(x), 2, nstart = 1)$cluster, expected$cluster
  )
})

test_that("every reachable k is reached", {
  x <- make_groups(c(25, 15), distance = 2)$x
  for (k in c(1:12, 39, 40)) {
    fit <- fit_leiden(x, k, neighbours = 6)
    expect_identical(fit$k, as.integer(k))
    expect_false(is.unsorted(-fit$size))
  }
  expect_error(fit_leiden(x, 41), class = "steadyclust_error_too_many_clusters")
  expect_error(fit_leiden(x, 2, resolution = 2), class = "steadyclust_error_argument")
})

test_that("no community spans two components", {
  data <- make_groups()
  expect_identical(fit_leiden(data$x, 3)$cluster, data$groups)
  expect_identical(fit_leiden(data$x, resolution = 0)$cluster, data$groups)
  expect_error(
    fit_leiden(data$x, 2), "3 connected components",
    class = "steadyclust_error_disconnected"
  )
  expect_identical(fit_leiden(build_neighbour_graph(data$x)[0, ])$k, 130L)
})

test_that("copies of a row share a label and do not fragment the clusters", {
  data <- make_groups(c(30, 30, 30))
  rows <- rep(1:90, 30)
  expect_identical(fit_leiden(data$x[rows, ])$cluster, data$groups[rows])
  expect_identical(fit_spectral(data$x[rows, ], 3)$cluster, data$groups[rows])
  rows <- rep(c(1, 31, 61), 40)
  expect_identical(fit_leiden(data$x[rows, ])$cluster, data$groups[rows])
  expect_identical(fit_spectral(data$x[rows, ], 3)$cluster, data$groups[rows])
  expect_identical(fit_leiden(data$x[rep(1, 5), ])$cluster, rep(1L, 5))
})

test_that("a sweep holds the fit of each resolution", {
  resolutions <- c(2, 0.1, 1)
  sweep <- withr::with_seed(1, fit_leiden(iris[1:4], resolution = resolutions))
  for (resolution in resolutions) {
    alone <- withr::with_seed(1, fit_leiden(iris[1:4], resolution = resolution))
    expect_identical(sweep$clusters[, paste(resolution)], alone$cluster)
  }
  expect_identical(sweep$modularity, max(sweep$sweep$modularity))
  expect_output(print(sweep), "highest of the sweep")
  plot <- autoplot(sweep)
  expect_equal(as.vector(rowsum(plot$data$size, plot$data$level)), rep(150, 3))
  expect_s3_class(ggplot2::ggplot_build(plot)$plot, "ggplot")
  expect_s3_class(autoplot(sweep, "clusters"), "ggplot")
})

test_that("graph fits predict from their neighbours", {
  data <- make_groups(distance = 4)
  x <- data$x + 10
  new_rows <- cbind(4 * 1:3, 0, 0) + 10
  for (FUN in list(fit_leiden, fit_spectral)) {
    for (metric in c("euclidean", "manhattan", "gower", "cosine")) {
      fit <- withr::with_seed(1, FUN(x, 3, metric = metric))
      expect_identical(predict(fit, x), fit$cluster, info = metric)
    }
    fit <- withr::with_seed(1, FUN(x, 3))
    expect_identical(predict(fit, new_rows), 1:3)
    expect_identical(tidy(fit)$size, fit$size)
    expect_identical(glance(fit)$neighbours, fit$neighbours)
    expect_identical(as.integer(augment(fit)$.cluster), fit$cluster)
    expect_error(predict(FUN(dist(x), 3), new_rows), class = "steadyclust_error_type")
  }
})

test_that("native resampling equals calling the function", {
  x <- make_groups(distance = 3)$x
  for (FUN in list(fit_leiden, fit_spectral)) {
    call_function <- function(x, k) FUN(x, k, neighbours = 8)
    resample <- function(...) {
      withr::with_seed(1, subsample_stability(x, k = 2:3, reps = 4, ...))
    }
    expect_equal(
      tidy(resample(FUN = FUN, neighbours = 8)), tidy(resample(FUN = call_function))
    )
  }
  stability <- withr::with_seed(
    1,
    bootstrap_stability(
      make_groups(c(30, 30))$x, FUN = fit_leiden, resolution = 0.2, reps = 5,
      neighbours = 8
    )
  )
  expect_equal(unname(tidy(stability)$jaccard), c(1, 1))
})

test_that("a pruned graph is clustered, and a plain table of edges is refused", {
  graph <- build_neighbour_graph(make_three_groups())
  fit <- function(edges) withr::with_seed(1, fit_leiden(edges)$cluster)
  expect_identical(fit(subset(graph, weight > 0.2)), fit(graph[graph$weight > 0.2, ]))
  edges <- data.frame(from = graph$from, to = graph$to, weight = graph$weight)
  expect_refused(fit_leiden(edges), "type", "build_neighbour_graph")
  expect_refused(fit_spectral(edges, 3), "type", "build_neighbour_graph")
})
