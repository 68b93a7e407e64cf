test_that("truncated components are prcomp's, for tall and wide matrices", {
  skip_if_not_installed("Matrix")
  for (shape in list(c(150, 90), c(90, 150), c(20, 12))) {
    withr::local_seed(shape[[1]])
    x <- Matrix::rsparsematrix(shape[[1]], shape[[2]], 0.4)
    for (scaling in list(c(TRUE, FALSE), c(TRUE, TRUE), c(FALSE, FALSE))) {
      expected <- prcomp(as.matrix(x), center = scaling[[1]], scale. = scaling[[2]])
      pca <- fit_pca(x, scaling[[1]], scaling[[2]], rank. = 4)
      expect_equal(pca$sdev, expected$sdev[1:4])
      expect_equal(pca$total_variance, sum(expected$sdev^2))
      expect_equal(abs(pca$x), abs(expected$x[, 1:4]))
      expect_equal(
        pca$rotation, fit_pca(as.matrix(x), scaling[[1]], scaling[[2]], 4)$rotation
      )
      expect_equal(predict(pca, x[1:5, ]), pca$x[1:5, ])
    }
  }
})

test_that("truncated components do not depend on the unit of the values", {
  skip_if_not_installed("Matrix")
  x <- withr::with_seed(1, Matrix::rsparsematrix(150, 90, 0.3))
  expected <- fit_pca(x, rank. = 4)
  for (unit in c(1e-100, 1e-12, 1e100)) {
    expect_equal(fit_pca(x * unit, rank. = 4)$x / unit, expected$x)
  }
})

test_that("equal leading variances are all found", {
  skip_if_not_installed("Matrix")
  x <- Matrix::sparseMatrix(1:300, rep(1:100, 3), x = 1)
  expect_equal(fit_pca(x, rank. = 4)$sdev, prcomp(as.matrix(x))$sdev[1:4])
})

test_that("a matrix of low rank gets orthonormal loadings", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  x <- Matrix::rsparsematrix(3, 120, 0.5)[rep(1:3, 30), ]
  pca <- fit_pca(x, rank. = 5)
  expect_equal(unname(crossprod(pca$rotation)), diag(5))
  expect_equal(pca$sdev, prcomp(as.matrix(x))$sdev[1:5])
  expect_identical(pca$x[1, ], pca$x[4, ])
})
