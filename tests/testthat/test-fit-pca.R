test_that("a PCA is a prcomp with every standard deviation, whatever its rank", {
  pca <- fit_pca(USArrests, scale. = TRUE, rank. = 2)
  expect_s3_class(pca, c("steady_pca", "prcomp"), exact = TRUE)
  expect_identical(round(pca$sdev, 3), c(1.575, 0.995, 0.597, 0.416))
  expect_identical(dim(pca$x), c(50L, 2L))
  reference <- prcomp(USArrests, scale. = TRUE, rank. = 2)
  expect_equal(summary(pca)$importance, summary(reference)$importance)
  expect_identical(ncol(fit_pca(USArrests, rank. = 99)$x), 4L)
  expect_output(print(pca), '"Alabama".*2 of 4, with 86.8%')
})

test_that("the largest loading is positive, and the first of equal ones", {
  for (x in list(make_blobs(40, 9), make_blobs(9, 40))) {
    loadings <- fit_pca(x, rank. = 8)$rotation
    expect_true(all(apply(loadings, 2, function(v) v[which.max(abs(v))] > 0)))
    expect_equal(fit_pca(-x, rank. = 8)$rotation, loadings)
  }
  for (seed in 1:10) {
    expect_true(
      all(fit_pca(make_blobs(20, 2, seed = seed), scale. = TRUE)$rotation[1, ] > 0)
    )
  }
})

test_that("given centres and scales are used", {
  ours <- fit_pca(USArrests, center = 1:4, scale. = 4:1)
  expect_equal(ours$sdev, prcomp(USArrests, center = 1:4, scale. = 4:1)$sdev)
})

test_that("predict() matches columns by name, and scales only once", {
  pca <- fit_pca(USArrests, scale. = TRUE, rank. = 3)
  expect_equal(predict(pca, USArrests[5:9, 4:1]), pca$x[5:9, ])
  expect_identical(predict(pca), pca$x)
  expect_identical(dim(predict(pca, USArrests[0, ])), c(0L, 3L))
  expect_refused(predict(pca, USArrests[1:3]), "columns", "Rape")

  x <- scale(USArrests)
  expect_equal(predict(fit_pca(x), x), fit_pca(x)$x)
  expect_refused(predict(fit_pca(x), scale(USArrests[1:9, ])), "scale", "like")
})

test_that("bad input is refused", {
  x <- make_three_groups()
  expect_refused(fit_pca(cbind(x, one = 1), scale. = TRUE), "constant", '"one"')
  expect_refused(fit_pca(cbind(x, (x[, 1] + 1) - x[, 1]), scale. = TRUE), "constant")
  expect_refused(fit_pca(replace(x, 3, NA)), "missing", "row 3")
  expect_refused(fit_pca(iris), "type", "Species")
  expect_refused(fit_pca(dist(x)), "type")
  expect_refused(fit_pca(x, rank. = 0), "argument", "rank.")
  expect_refused(fit_pca(x, scale. = c(1, 0)), "argument", "scale.")
  expect_refused(fit_pca(x, scale. = c(1, 1e-300)), "scale")
  expect_refused(fit_pca(x, ncp = 2), "argument", "rank.")
})

test_that("the published figures for NCI60 hold", {
  skip_without_example("nci60")
  pca <- fit_pca(example_data("nci60")$expression, scale. = TRUE)
  expect_identical(round(pca$sdev[1:5], 3), c(27.853, 21.481, 19.820, 17.033, 15.972))
  expect_identical(round(glance(nci60_components()$pca)$cumulative, 3), 0.568)
})

test_that("the figures for the TCGA subset hold", {
  tcga <- tcga_components()
  expect_identical(round(100 * compute_variance_shares(tcga$pca)[1:2], 1), c(10.2, 8.1))
  expect_identical(dim(tcga$x), c(490L, 50L))
})
