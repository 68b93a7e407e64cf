test_that("a tree is a plain hclust with the reference's fields", {
  actual <- fit_hclust(USArrests, "av", "manhattan")
  reference <- hclust(dist(USArrests, "manhattan"), "average")
  expect_identical(attributes(actual), attributes(reference))
  expect_equal(actual[names(actual) != "call"], reference[names(actual) != "call"])
  expect_identical(fit_hclust(dist(USArrests, "maximum"))$dist.method, "maximum")
})

test_that("centroid and median linkage square the distances of data, not of a dist", {
  x <- rbind(c(0, 0), c(2, 0), c(1, 3))
  for (method in c("centroid", "median")) {
    expect_equal(fit_hclust(x, method)$height, c(2, 3))
    expect_equal(fit_hclust(dist(x), method)$height, c(2, sqrt(10) - 0.5))
  }
})

test_that("a large offset changes no cut, and the input is unmodified", {
  x <- make_three_groups()
  d <- dist(x)
  for (method in all_linkages) {
    shifted <- cluster_labels(fit_hclust(x + 1.7e9, method), 3)
    expect_identical(shifted, cluster_labels(fit_hclust(d, method), 3))
  }
  expect_identical(c(d), c(dist(x)))
})

test_that("a large Ward tree is that of the dist, with or without a near tie", {
  x <- make_blobs(5100, 2)
  # Far from the rest: equal gaps, and then a point midway between two others.
  tied_heights <- rbind(x, cbind(20, c(0.1, 0.2, 0.7, 0.8)))
  tied_partners <- rbind(x, cbind(20, c(0.3, 0.2, 0.1)))
  for (tied in list(tied_heights, tied_partners)) {
    expect_identical(
      get_tree_fields(fit_hclust(tied, "ward.D2")),
      get_tree_fields(fit_hclust(pairwise_distances(tied), "ward.D2"))
    )
  }
  actual <- fit_hclust(x, "ward.D2")
  exact <- fit_hclust(pairwise_distances(x), "ward.D2")
  expect_identical(actual[c("merge", "order")], exact[c("merge", "order")])
  expect_lt(max(abs(actual$height / exact$height - 1)), 1e-11)
})

test_that("cuts are cutree()'s", {
  for (method in c("ward.D2", "single", "centroid")) {
    tree <- hclust(dist(make_likert(2, 40)), method)
    actual <- vapply(1:40, function(k) as.integer(cluster_labels(tree, k)), integer(40))
    expect_identical(actual, unname(cutree(tree, 1:40)))
  }
  tree <- fit_hclust(USArrests)
  for (h in c(-1, tree$height[c(1, 30, 49)], 60, Inf)) {
    expected <- if (is.finite(h)) cutree(tree, h = h) else cutree(tree, 1)
    expect_identical(cluster_labels(tree, h = h), factor(expected))
  }
})

test_that("trees from cluster can be cut and evaluated", {
  skip_if_not_installed("cluster")
  tree <- cluster::agnes(USArrests)
  expect_identical(cluster_labels(tree, 3), factor(cutree(as.hclust(tree), 3)))
  expect_equal(
    cophenetic_correlation(tree, USArrests), cor(dist(USArrests), cophenetic(tree))
  )
})

test_that("a cut needs one valid k or h", {
  tree <- fit_hclust(USArrests)
  expect_refused(cluster_labels(tree), "argument", "exactly one")
  expect_refused(cluster_labels(tree, 2, 10), "argument", "exactly one")
  expect_refused(cluster_labels(tree, 51), "argument", "from 1 to 50")
  expect_refused(cluster_labels(tree, h = NA), "argument", "`h`")
  inverted <- fit_hclust(rbind(c(0, 0), c(2, 0), c(1, 1.8)), "centroid")
  expect_refused(cluster_labels(inverted, h = 1.9), "argument", "Use `k`")
})

test_that("a tree as deep as it has leaves needs no stack", {
  n <- 200000L
  chain <- structure(
    list(merge = cbind(-(2:n), c(-1L, seq_len(n - 2))), height = 2:n),
    class = "hclust"
  )
  expect_identical(tabulate(cluster_labels(chain, 3)), c(n - 2L, 1L, 1L))
  x <- cumsum(1:1500)
  tree <- fit_hclust(x, "single")
  expect_identical(tree$order, c(1500:3, 1:2))
  expect_equal(cophenetic_correlation(tree, x), cor(dist(x), cophenetic(tree)))
})

test_that("malformed trees are refused", {
  tree <- fit_hclust(USArrests[1:6, ])
  merge <- tree$merge
  corruptions <- list(
    list(merge = NULL), list(merge = c(merge)), list(merge = merge[-1, ]),
    list(merge = merge[5:1, ]), list(merge = replace(merge, 1, NA)),
    list(merge = replace(merge, 1, 0)), list(merge = replace(merge, 1, -99)),
    list(merge = replace(merge, 1, merge[[2]])), list(merge = merge / 2),
    list(merge = merge[0, ]), list(height = 1:3), list(height = c(1:4, NA)),
    list(height = letters[1:5]), list(labels = "a")
  )
  for (corruption in corruptions) {
    corrupted <- utils::modifyList(tree, corruption)
    expect_refused(cluster_labels(corrupted, 2), "type", "not a valid")
    expect_refused(cophenetic_correlation(corrupted, 1:6), "type", "not a valid")
  }
})

test_that("bad input to fit_hclust() is explained", {
  x <- make_three_groups()
  expect_refused(fit_hclust(x, k = 3), "argument", "cluster_labels")
  expect_refused(fit_hclust(x, "ward"), "argument", "ward.D2")
  expect_refused(fit_hclust(x, "pearson"), "argument", "`metric`")
  expect_refused(fit_hclust(dist(x), metric = "pearson"), "argument", "data itself")
  expect_refused(fit_hclust(x[1, , drop = FALSE]), "size")
  expect_refused(fit_hclust(as.matrix(dist(x))), "type", "as.dist")
  expect_refused(fit_hclust(replace(x, 5, NA)), "missing", "row 5")
  expect_refused(fit_hclust(iris), "type", "gower")
  zeros <- rbind(0, 0, x)
  expect_refused(fit_hclust(zeros, metric = "canberra"), "missing", "no distance")
  expect_refused(fit_hclust(dist(x) * 1e200, "ward.D2"), "scale", "too large")
  expect_refused(fit_hclust(seq_len(3e6), "average"), "memory", "ward.D2")
})

test_that("omitted rows are labelled NA", {
  x <- replace(make_three_groups(), 4, NA)
  prepared <- suppressMessages(prepare_features(x, na = "omit"))
  tree <- fit_hclust(prepared)
  expect_identical(class(tree), "hclust")
  labels <- cluster_labels(tree, 3)
  expect_identical(unname(which(is.na(labels))), 4L)
  expect_identical(
    cluster_quality(labels, prepared), cluster_quality(tree, prepared, k = 3)
  )
})

test_that("the TCGA subset gives the reference's tree figures", {
  tcga <- tcga_components()
  fits <- vapply(c("single", "complete", "average", "ward.D2"), function(method) {
    cophenetic_correlation(fit_hclust(tcga$x, method), tcga$x)
  }, 0, USE.NAMES = FALSE)
  expect_identical(round(fits, 4), c(0.6843, 0.3406, 0.7440, 0.4925))
  labels <- cluster_labels(fit_hclust(tcga$x, "ward.D2"), 5)
  expect_identical(tabulate(labels), c(132L, 139L, 88L, 30L, 101L))
  expect_identical(round(mean(silhouette_widths(labels, tcga$x)[, 3]), 4), 0.0573)
  expect_identical(round(cluster_agreement(labels, tcga$metadata$subtype)$ari, 4), 0.3033)
})

test_that("NCI60 gives the published cuts", {
  skip_if_not_installed("ISLR2")
  x <- scale(ISLR2::NCI60$data)
  labels <- cluster_labels(fit_hclust(x), 5)
  expect_identical(tabulate(labels), c(31L, 7L, 8L, 9L, 9L))
  expect_match(ISLR2::NCI60$labs[labels == 3], "LEUKEMIA|K562")
  on_components <- cluster_labels(fit_hclust(fit_pca(x, rank. = 7)), 7)
  expect_identical(tabulate(on_components), c(27L, 6L, 10L, 6L, 2L, 4L, 9L))
})
