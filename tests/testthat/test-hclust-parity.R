expect_same_trees <- function(actual, reference, label) {
  same <- vapply(all_linkages, function(method) {
    identical(get_tree_fields(actual(method)), get_tree_fields(reference(method)))
  }, NA)
  expect_identical(names(which(!same)), character(), label = label)
}

test_that("trees from data are hclust()'s, ties included", {
  for (seed in 1:6) {
    sets <- list(
      likert = make_likert(seed), scaled = scale(make_likert(seed)),
      repeated = make_likert(seed, 150, 2), offset = make_blobs(70, 3) + 1.7e9,
      blobs = make_blobs(60 + 41 * seed, seed, seed = seed)
    )
    for (name in names(sets)) {
      x <- sets[[name]]
      with_threads(1 + seed %% 2, expect_same_trees(
        function(method) fit_hclust(x, method),
        function(method) fit_reference_tree(x, method), paste(name, "with seed", seed)
      ))
    }
  }
})

test_that("trees from heavily tied distances are hclust()'s", {
  for (seed in 1:40) {
    d <- make_tied_dist(
      seed, n = 1 + seed * 4, values = c(2, 5, 30, 300)[[1 + seed %% 4]]
    )
    expect_same_trees(
      function(method) fit_hclust(d, method), function(method) hclust(d, method),
      paste("seed", seed)
    )
  }
})

test_that("degenerate layouts give hclust()'s trees", {
  sets <- list(
    pair = cbind(1:2), constant = matrix(3, 80, 2), line = cbind(1:90 / 10),
    chain = cbind((90:1)^2), grid = as.matrix(expand.grid(1:12, 1:9)), corners = diag(70)
  )
  for (name in names(sets)) {
    x <- sets[[name]]
    expect_same_trees(
      function(method) fit_hclust(x, method),
      function(method) fit_reference_tree(x, method),
      name
    )
  }
})

test_that("every metric of dist() gives its tree", {
  x <- make_likert(3, 80, 6) - 1
  for (metric in c("maximum", "manhattan", "canberra", "binary", "minkowski")) {
    expect_same_trees(
      function(method) fit_hclust(x, method, metric),
      function(method) fit_reference_tree(x, method, metric), metric
    )
  }
})

test_that("a tree large enough for parallel merges is hclust()'s", {
  d <- dist(make_likert(1, 1600, 6))
  for (method in c("ward.D2", "centroid")) {
    actual <- with_threads(2, fit_hclust(d, method))
    expect_identical(
      get_tree_fields(actual), get_tree_fields(hclust(d, method)), label = method
    )
  }
})

build_matrix_free_tree <- function(x, method, metric = "euclidean") {
  cpp_fit_hclust(mold_points(x, metric), method, matrix_limit = 0L)
}

test_that("Ward's tree from centroids alone is hclust()'s where nothing ties", {
  sets <- list(
    pair = cbind(1:2), line = make_blobs(700, 1), tall = make_blobs(900, 5),
    wide = make_blobs(300, 200),
    offset = make_blobs(400, 3) + 1.7e9, chain = cbind(1.01^(1:300)),
    hub = diag(sqrt(101:250))
  )
  for (name in names(sets)) {
    actual <- with_threads(2, build_matrix_free_tree(sets[[name]], "ward.D2"))
    reference <- get_tree_fields(hclust(dist(sets[[name]]), "ward.D2"))
    expect_equal(actual, reference, tolerance = 1e-11, label = name)
    expect_identical(
      with_threads(1, build_matrix_free_tree(sets[[name]], "ward.D2")), actual
    )
  }
})

test_that("Ward's tree from centroids is a valid one under ties", {
  for (x in list(make_likert(1, 500, 3), matrix(0.1, 200, 2))) {
    tree <- build_matrix_free_tree(x, "ward.D2")
    expect_null(find_tree_error(tree$merge, tree$height, NULL))
    expect_false(is.unsorted(tree$height))
    expect_identical(sum(tree$height > 0), nrow(unique(x)) - 1L)
    expect_equal(sum(tree$height^2) / 2, sum(scale(x, scale = FALSE)^2))
  }
})

test_that("single linkage from the spanning tree is hclust()'s", {
  for (p in c(1, 3, 12)) {
    x <- make_blobs(400, p, seed = p)
    for (metric in c("euclidean", "manhattan")) {
      reference <- get_tree_fields(hclust(dist(x, metric), "single"))
      expect_identical(
        build_matrix_free_tree(x, "single", metric), reference, label = metric
      )
    }
  }
  tied <- make_likert(1, 300)
  for (metric in c("euclidean", "manhattan")) {
    actual <- structure(build_matrix_free_tree(tied, "single", metric), class = "hclust")
    reference <- hclust(dist(tied, metric), "single")
    expect_identical(c(cophenetic(actual)), c(cophenetic(reference)), label = metric)
  }
  for (x in list(make_blobs(1000, 6), round(make_blobs(1000, 2), 2))) {
    reference <- get_tree_fields(hclust(dist(x), "single"))
    from_dist <- with_threads(2, fit_hclust(dist(x), "single"))
    expect_identical(get_tree_fields(from_dist), reference)
    expect_identical(get_tree_fields(fit_hclust(x, "single")), reference)
  }
})
