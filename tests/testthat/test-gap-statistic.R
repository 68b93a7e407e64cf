test_that("row k of Tab is for k clusters, whichever k were tried", {
  x <- make_three_groups()
  run_gap <- function(k) withr::with_seed(1, gap_statistic(x, fit_hclust, k, reps = 5))
  expected <- run_gap(1:6)$Tab
  expect_identical(run_gap(2:6)$Tab, expected)
  gap <- run_gap(c(3, 6))
  expect_identical(gap$Tab[c(1, 3, 6), ], expected[c(1, 3, 6), ])
  expect_true(all(is.na(gap$Tab[c(2, 4, 5), ])))
  expect_identical(gap$summary$gap, expected[c(3, 6), "gap"])
})

test_that("fviz_gap_stat() draws each gap at its own k", {
  skip_if_not_installed("factoextra")
  gap <- withr::with_seed(1, gap_statistic(make_three_groups(), k = 2:6, reps = 5))
  drawn <- suppressWarnings(factoextra::fviz_gap_stat(gap))$data
  expect_identical(drawn$gap[match(2:6, drawn$clusters)], gap$summary$gap)
})
