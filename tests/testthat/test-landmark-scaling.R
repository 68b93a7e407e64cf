scale_landmarks <- function(x, landmarks, dimension_count, are_squared = FALSE) {
  points <- mold_points(x)
  cpp_compute_landmark_scaling(
    points, seq_len(points$n), landmarks, dimension_count, are_squared
  )
}

test_that("landmark scaling with every point as a landmark is cmdscale()", {
  d <- dist(USArrests, "manhattan")
  actual <- scale_landmarks(d, 1:50, 3)
  expected <- cmdscale(d, 3, eig = TRUE)
  expect_equal(abs(actual$coordinates), abs(unname(expected$points)))
  expect_equal(actual$eigenvalues * max(d)^2, expected$eig)
  expect_equal(scale_landmarks(d^2, 1:50, 3, are_squared = TRUE), actual)
})

test_that("a subset of landmarks recovers Euclidean data of lower rank", {
  set.seed(1)
  x <- matrix(rnorm(1800), 600)
  coordinates <- scale_landmarks(x, sample.int(600, 70), 4)$coordinates
  expect_equal(c(dist(coordinates)), c(dist(x)))
  expect_identical(coordinates[, 4], numeric(600))
})

test_that("landmark scaling counts the ties at the smallest distance", {
  lattice <- scale_landmarks(dist(c(0, 0, 2, 4, 9)), 1:5, 1)
  expect_identical(lattice$min_distance, 2)
  expect_identical(lattice$min_distance_count, 6)
  expect_identical(c(scale_landmarks(dist(rep(1, 4)), 1:4, 1)$coordinates), numeric(4))
})
