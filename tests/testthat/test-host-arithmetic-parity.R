# Rating scales tie in exact arithmetic, so the last bit of each multiply-add decides the
# clusters. These tests fail if the package and the host R fuse differently.

make_scaled_ratings <- function(seed) scale(make_likert(seed, 40, 5))[, ]

test_that("distances of scaled ratings have the host's bits", {
  x <- make_scaled_ratings(1)
  x[2, 3] <- NA
  for (metric in c("euclidean", "minkowski")) {
    expect_identical(c(pairwise_distances(x, metric)), c(dist(x, metric)), info = metric)
  }
})

test_that("trees of 60 tables of ratings are those of the host's hclust()", {
  methods <- c("ward.D2", "average", "ward.D", "centroid")
  for (seed in 1:60) {
    d <- dist(make_scaled_ratings(seed))
    method <- methods[[seed %% 4 + 1]]
    input <- if (method == "centroid") d else make_scaled_ratings(seed)
    expect_identical(
      get_tree_fields(fit_hclust(input, method)), get_tree_fields(hclust(d, method)),
      info = paste("seed", seed)
    )
  }
})

test_that("k-means of scaled ratings gives the labels of the host's kmeans()", {
  for (algorithm in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
    for (seed in 1:5) {
      x <- make_scaled_ratings(seed)
      expect_identical(
        withr::with_seed(seed, fit_kmeans(x, 6, 100, 3, algorithm))$cluster,
        withr::with_seed(seed, kmeans(x, 6, 100, 3, algorithm))$cluster,
        info = paste(algorithm, "seed", seed)
      )
    }
  }
})
