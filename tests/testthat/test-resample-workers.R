run_every_analysis <- function(x) {
  lapply(list(
    run_seeded(1, consensus_cluster(x, k = 2:4, reps = 7, nstart = 2, p_feature = 0.8)),
    run_seeded(2, consensus_cluster(x, fit_hclust, 2:4, reps = 7)),
    run_seeded(3, bootstrap_stability(x, k = 3, reps = 7, scheme = "jitter")),
    run_seeded(4, subsample_stability(x, fit_gmm, 2:3, modelNames = "VVI", reps = 5)),
    run_seeded(5, gap_statistic(x, k = 1:4, reps = 5, nstart = 2)),
    run_seeded(6, suppressWarnings(consensus_cluster(x[1:6, ], k = 4:5, reps = 5)))
  ), function(run) list(extract_figures(run$value), run$state))
}

run_on_streams <- function(x) {
  starts <- 2
  own <- function(x, k) stats::kmeans(x, k, nstart = starts)
  environment(own) <- list2env(list(starts = starts), parent = globalenv())
  run_seeded(1, bootstrap_stability(x, own, 4, reps = 6, streams = TRUE))
}

local_plan <- function(..., .env = parent.frame()) {
  before <- future::plan(...)
  withr::defer(future::plan(before), .env)
}

test_that("results and the generator's state do not depend on the threads", {
  x <- make_blobs(120, 10)
  expect_identical(
    with_threads(2, run_every_analysis(x)), with_threads(1, run_every_analysis(x))
  )
})

test_that("streams are repeatable, differ from each other, and leave the kind alone", {
  x <- make_blobs(60, 3)
  first <- run_on_streams(x)
  expect_identical(run_on_streams(x), first)
  expect_gt(length(unique(first$value$jaccard[1, ])), 3)
  expect_identical(first$state[[1]], run_seeded(1, NULL)$state[[1]])
})

test_that("two workers give what one thread gives", {
  skip_if_not_installed("future")
  x <- make_blobs(120, 10)
  expected <- with_threads(1, list(run_every_analysis(x), run_on_streams(x)))
  local_plan(future::multisession, workers = 2)
  expect_identical(list(run_every_analysis(x), run_on_streams(x)), expected)

  # The function reports through the reason of its failure.
  where <- function(x, k) {
    if (nrow(x) < 120) stop(Sys.getpid(), " ", getOption("steadyclust.threads"))
    1:120 %% 2
  }
  environment(where) <- globalenv()
  here <- paste(Sys.getpid())
  expect_refused(bootstrap_stability(x, where, 2, reps = 2), "resamples", here)
  error <- expect_refused(
    bootstrap_stability(x, where, 2, reps = 2, streams = TRUE), "resamples", "[0-9] 1$"
  )
  expect_false(grepl(here, conditionMessage(error)))
})

test_that("a cluster plan gives the same, and a lost worker is an error", {
  skip_if_not_installed("future")
  x <- make_blobs(120, 10)
  expected <- run_seeded(1, consensus_cluster(x, k = 2:3, reps = 5))
  nodes <- parallel::makePSOCKcluster(2)
  withr::defer(for (i in 1:2) try(parallel::stopCluster(nodes[i]), silent = TRUE))
  local_plan(future::cluster, workers = nodes)
  expect_identical(run_seeded(1, consensus_cluster(x, k = 2:3, reps = 5)), expected)

  terminate_worker <- function(x, k) quit("no")
  environment(terminate_worker) <- globalenv()
  expect_refused(
    consensus_cluster(x, terminate_worker, 2, reps = 2, streams = TRUE), "worker"
  )
})

test_that("a worker stops once the run is cancelled", {
  method <- as_core_method(specify_method(make_three_groups(), fit_kmeans, list()))
  job <- list(
    method = method, k = 2L, scheme = new_boot_scheme(),
    stop_file = withr::local_tempfile()
  )
  withr::local_seed(1)
  expect_identical(dim(cpp_run_consensus_batch(job, 2, FALSE)$scores), c(90L, 1L, 2L))
  file.create(job$stop_file)
  expect_refused(cpp_run_consensus_batch(job, 2, FALSE), "cancelled")
})
