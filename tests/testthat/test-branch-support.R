make_branch_data <- function() {
  withr::local_seed(2)
  matrix(rnorm(10 * 40), 10) + 0.8 * matrix(rnorm(3 * 40), 3)[rep_len(1:3, 10), ]
}

test_that("counts, AU and BP are pvclust's, seed for seed", {
  skip_if_not_installed("pvclust")
  x <- make_branch_data()
  cases <- list(
    list(x, "average", "pearson", "correlation"),
    list(x, "ward.D2", "euclidean", "euclidean"),
    list(replace(x, c(3, 47, 48, 200), NA), "complete", "pearson", "correlation")
  )
  scales <- c(0.6, 0.8, 1, 1.3)
  for (case in cases) {
    actual <- withr::with_seed(
      1, bootstrap_branches(case[[1]], case[[2]], case[[3]], 20, scales)
    )
    expected <- withr::with_seed(1, pvclust::pvclust(
      t(case[[1]]), case[[2]], case[[4]], nboot = 20, r = scales, quiet = TRUE
    ))
    expect_identical(actual$merge, expected$hclust$merge)
    expect_equal(actual$counts, as.matrix(expected$count), ignore_attr = TRUE)
    expect_equal(
      actual$edges[c("au", "bp", "se")], expected$edges[c("au", "bp", "se.au")],
      ignore_attr = TRUE
    )
  }
})

test_that("a result is a tree that is cut, printed and drawn with its support", {
  x <- make_branch_data()
  branches <- withr::with_seed(1, bootstrap_branches(x, reps = 50))
  expect_identical(cutree(branches, 3), cutree(fit_hclust(x, "average", "pearson"), 3))
  expect_identical(branches$edges$size[[9]], 10L)
  expect_output(print(branches), "of 8 branches")
  labels <- get_layer_data(expect_draws(autoplot(branches, k = 3)), "GeomText")
  expect_equal(labels[[1]]$y, branches$height[-9])
  expect_equal(as.numeric(labels[[2]]$label), round(100 * branches$edges$bp[-9]))
})

test_that("undefined resamples are left out, and too few columns are refused", {
  withr::local_seed(1)
  x <- rbind(make_branch_data(), c(1, numeric(39)))
  expect_warning(
    branches <- bootstrap_branches(x, reps = 30), class = "steadyclust_warning_resamples"
  )
  expect_true(all(branches$counts[10, ] < 30))
  expect_identical(branches$edges$bp[[10]], 1)
  expect_refused(
    bootstrap_branches(x[1:10, 1:2], metric = "euclidean"), "size", "columns"
  )
  expect_refused(bootstrap_branches(x, scales = -1), "argument", "scales")
  expect_refused(bootstrap_branches(dist(x)), "type", "distances")
})
