test_that("the gap statistic of a large table avoids LAPACK, which ignores interrupts", {
  expect_true(should_avoid_lapack(matrix(FALSE, 1999, 2500), is_euclidean = FALSE))
  expect_false(should_avoid_lapack(matrix(FALSE, 1000, 500), is_euclidean = FALSE))
})

test_that("the box on the package's own axes is LAPACK's, up to their signs", {
  x <- make_blobs(60, 4) + 10
  compute_centre <- function(box) c(box$axes %*% (box$lower + box$upper) / 2 + box$origin)
  actual <- new_principal_box_scheme(x, is_euclidean = FALSE)
  expected <- new_box_scheme(mold_points(x, "manhattan"), "scaledPCA")
  expect_equal(abs(unname(actual$axes)), abs(expected$axes))
  expect_equal(unname(actual$upper - actual$lower), expected$upper - expected$lower)
  expect_equal(compute_centre(actual), compute_centre(expected))
})
