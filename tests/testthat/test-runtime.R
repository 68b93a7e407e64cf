test_that("a time limit stops the core, and the next call works", {
  x <- make_blobs(3000, 400)
  stopped <- tryCatch(
    {
      setTimeLimit(elapsed = 0.2, transient = TRUE)
      with_threads(2, pairwise_distances(x, "minkowski", 3))
    },
    error = conditionMessage,
    finally = setTimeLimit()
  )
  expect_match(stopped, "time limit")
  expect_identical(c(pairwise_distances(x[1:200, ])), c(dist(x[1:200, ])))
})

test_that("a forked child gives the parent's answer", {
  skip_on_os("windows")
  x <- make_blobs(400, 5)
  parent <- with_threads(2, c(pairwise_distances(x)))
  children <- with_threads(2, parallel::mclapply(1:2, function(i) {
    c(pairwise_distances(x))
  }, mc.cores = 2))
  expect_identical(children, list(parent, parent))
})

test_that("the thread count follows the option, then RcppParallel, then R CMD check", {
  withr::local_options(steadyclust.threads = NULL)
  withr::local_envvar(RCPP_PARALLEL_NUM_THREADS = "6", `_R_CHECK_PACKAGE_NAME_` = "")
  expect_identical(get_thread_count(), 6L)
  withr::local_envvar(`_R_CHECK_PACKAGE_NAME_` = "steadyclust")
  expect_identical(get_thread_count(), 2L)
  expect_identical(with_threads(5, get_thread_count()), 5L)
  expect_refused(with_threads(0, pairwise_distances(1:3)), "argument", "threads")
})

test_that("the progress bar appears when enabled, and never while knitting", {
  withr::local_options(steadyclust.progress = TRUE, cli.progress_show_after = 1000)
  bars <- cli::cli_progress_num()
  bar <- show_progress(NULL, "Work", 0.5)
  expect_equal(cli::cli_progress_num(), bars + 1)
  close_progress(bar)
  expect_equal(cli::cli_progress_num(), bars)
  withr::local_options(knitr.in.progress = TRUE)
  expect_null(show_progress(NULL, "Work", 0.5))
})
