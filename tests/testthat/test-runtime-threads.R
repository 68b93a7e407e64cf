local_default_threads <- function(..., .envir = parent.frame()) {
  withr::local_options(steadyclust.threads = NULL, mc.cores = NULL, .local_envir = .envir)
  withr::local_envvar(
    RCPP_PARALLEL_NUM_THREADS = NA, `_R_CHECK_PACKAGE_NAME_` = NA, ...,
    .local_envir = .envir
  )
}

test_that("the default thread count is the job's allocation", {
  local_default_threads()
  expect_identical(get_thread_count(), as.integer(parallelly::availableCores()))
  withr::with_options(list(mc.cores = 1), expect_identical(get_thread_count(), 1L))
  local_default_threads(SLURM_CPUS_PER_TASK = "1")
  # parallelly may itself cache the scheduler's value for the life of a process.
  skip_if_not_installed("callr")
  expect_identical(callr::r(function() steadyclust:::get_thread_count()), 1L)
})

test_that("the core count is looked up once", {
  call_count <- 0
  local_default_threads()
  withr::local_options(parallelly.availableCores.custom = function() {
    call_count <<- call_count + 1
    1L
  })
  expect_identical(replicate(3, get_thread_count()), rep(1L, 3))
  expect_identical(call_count, 1)
})

test_that("a future's worker uses one thread", {
  skip_if_not_installed("future")
  local_default_threads()
  old_plan <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(old_plan))
  expect_identical(future::value(future::future(steadyclust:::get_thread_count())), 1L)
})

test_that("a forked child that loads the package first uses one thread", {
  skip_on_os("windows")
  skip_if_not_installed("callr")
  local_default_threads()
  thread_counts <- callr::r(function() {
    parallel::mclapply(1:2, function(i) steadyclust:::get_thread_count(), mc.cores = 2)
  })
  expect_identical(thread_counts, list(1L, 1L))
})

test_that("the tinythread backend leaves no thread pool, and gives the same result", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  skip_if_not_installed("callr")
  x <- make_blobs(600, 5)
  result <- callr::r(function(x) {
    # cli starts a timer thread when it is loaded.
    lapply(c("cli", "steadyclust"), loadNamespace)
    options(steadyclust.threads = 2)
    Sys.setenv(RCPP_PARALLEL_BACKEND = "tinythread")
    threads_before <- dir("/proc/self/task")
    distances <- c(steadyclust::pairwise_distances(x))
    # A joined thread can stay listed for a moment.
    Sys.sleep(0.1)
    list(distances, setdiff(dir("/proc/self/task"), threads_before))
  }, list(x))
  expect_identical(result, list(c(dist(x)), character()))
})
