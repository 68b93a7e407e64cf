test_that("the graph is bluster's", {
  skip_if_not_installed("bluster")
  x <- make_groups(c(150, 100), 8, distance = 2)$x
  expected <- igraph::as_data_frame(bluster::makeSNNGraph(x, k = 20, type = "jaccard"))
  expect_equal(
    as_weight_matrix(build_neighbour_graph(x), 250), as_weight_matrix(expected, 250)
  )
})

test_that("the approximate search has a recall of 0.95", {
  x <- make_groups(c(30000, 20001), 10, distance = 3)$x
  lists <- find_neighbours(new_points(x), 5L)
  expect_false(lists$exact)
  transposed <- t(x)
  recalls <- vapply(seq(1, 50001, by = 250), function(row) {
    mean(order(colSums((transposed - x[row, ])^2))[2:6] %in% lists$indices[, row])
  }, 0)
  expect_gte(mean(recalls), 0.95)
  expect_equal(
    lists$distances[, 7], sqrt(colSums((transposed[, lists$indices[, 7]] - x[7, ])^2))
  )
})

test_that("a repeated row has one edge, to its first copy", {
  x <- make_groups(30)$x
  repeated <- x[c(1:30, 4, 4), ]
  for (input in list(repeated, dist(repeated))) {
    graph <- build_neighbour_graph(input, 5)
    expect_equal(
      as_weight_matrix(graph, 32)[1:30, 1:30],
      as_weight_matrix(build_neighbour_graph(x, 5), 30)
    )
    expect_identical(graph$from[graph$to > 30], c(4L, 4L))
    expect_equal(graph$weight[graph$to > 30], rep(30 / 32, 2))
  }
})

test_that("a graph is printed, and refused where it was damaged or is not data", {
  graph <- build_neighbour_graph(USArrests, 5)
  expect_output(print(graph), "5 nearest neighbours")
  expect_error(fit_kmeans(graph, 2), "graph", class = "steadyclust_error_type")
  expect_error(fit_leiden(graph, neighbours = 3), class = "steadyclust_error_argument")
  expect_error(fit_leiden(graph[1:2]), class = "steadyclust_error_type")
  changes <- list(list(from = 51L), list(to = NA), list(weight = -1), list(weight = "a"))
  for (change in changes) {
    damaged <- graph
    damaged[[names(change)]][[1]] <- change[[1]]
    expect_error(fit_leiden(damaged), class = "steadyclust_error_type")
  }
  attr(graph, "search")$lists$indices[[1]] <- 99L
  expect_error(fit_spectral(graph, 2), class = "steadyclust_error_type")
})

test_that("a UMAP keeps groups apart and copies together", {
  skip_if_not_installed("uwot")
  data <- make_groups()
  rows <- c(1:130, 1)
  layout <- withr::with_seed(1, compute_umap(data$x[rows, ]))
  expect_identical(layout[131, ], layout[1, ])
  expect_equal(
    compute_ari(cutree(hclust(dist(layout), "single"), 3), data$groups[rows]), 1
  )
  expect_error(compute_umap(data$x[1:3, ]), class = "steadyclust_error_size")
})
