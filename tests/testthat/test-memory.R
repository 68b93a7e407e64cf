# The files that Linux would show, in a temporary directory.
local_system <- function(..., .envir = parent.frame()) {
  root <- withr::local_tempdir(.local_envir = .envir)
  files <- list("proc/meminfo" = c("MemFree: 9 kB", "MemAvailable: 8000000 kB"), ...)
  for (name in names(files)) {
    path <- file.path(root, name)
    dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
    writeLines(files[[name]], path)
  }
  root
}

test_that("available memory is the minimum over the machine and the cgroups", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  expect_identical(cpp_get_available_memory(local_system()), 8e6 * 1024)

  docker <- local_system(
    "proc/self/cgroup" = "0::/", "sys/fs/cgroup/memory.max" = "2000000000",
    "sys/fs/cgroup/memory.current" = "900000000",
    "sys/fs/cgroup/memory.stat" = c("active_file 100000000", "inactive_file 400000000")
  )
  expect_identical(cpp_get_available_memory(docker), 1.6e9)

  slurm <- local_system(
    "proc/self/cgroup" = "0::/job/step", "sys/fs/cgroup/job/step/memory.max" = "max",
    "sys/fs/cgroup/job/step/memory.current" = "100000000",
    "sys/fs/cgroup/job/memory.max" = "3000000000",
    "sys/fs/cgroup/job/memory.current" = "1000000000"
  )
  expect_identical(cpp_get_available_memory(slurm), 2e9)

  # A version 1 container sees its own group at the top, and the host's name for it.
  older <- local_system(
    "proc/self/cgroup" = c("5:cpu,cpuacct:/docker/abc", "4:memory:/docker/abc"),
    "sys/fs/cgroup/memory/memory.limit_in_bytes" = "1000000000",
    "sys/fs/cgroup/memory/memory.usage_in_bytes" = "1100000000",
    "sys/fs/cgroup/memory/memory.stat" = "total_inactive_file 50000000"
  )
  expect_identical(cpp_get_available_memory(older), 0)
})

test_that("a container's page cache is available, and its shared memory is not", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  statistics <- c("active_file 6000000000", "inactive_file 800000000", "shmem 100000000")
  version_2 <- local_system(
    "proc/self/cgroup" = "0::/", "sys/fs/cgroup/memory.max" = "8000000000",
    "sys/fs/cgroup/memory.current" = "7300000000",
    "sys/fs/cgroup/memory.stat" = statistics
  )
  version_1 <- local_system(
    "proc/self/cgroup" = "4:memory:/",
    "sys/fs/cgroup/memory/memory.limit_in_bytes" = "8000000000",
    "sys/fs/cgroup/memory/memory.usage_in_bytes" = "7300000000",
    "sys/fs/cgroup/memory/memory.stat" = paste0("total_", statistics)
  )
  expect_identical(cpp_get_available_memory(version_2), 7.5e9)
  expect_identical(cpp_get_available_memory(version_1), 7.5e9)
})

# What `code` prints in a session that may have 4 GB.
run_with_memory_limit <- function(code) {
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(c("library(steadyclust)", deparse(substitute(code))), script)
  rscript <- file.path(R.home("bin"), "Rscript")
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = ":"), OPENBLAS_NUM_THREADS = 1
  )
  system(paste("ulimit -v 4000000;", shQuote(rscript), shQuote(script)), intern = TRUE)
}

test_that("a job is refused under an address-space cap that it would exceed", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  output <- run_with_memory_limit(
    tryCatch(pairwise_distances(1:40000), error = conditionMessage)
  )
  expect_match(output, "6.4 GB", all = FALSE)
})

test_that("whatever grows with the resamples, clusters or zeros is sized first", {
  skip_if_not(Sys.info()[["sysname"]] == "Linux")
  skip_if_not_installed("Matrix")
  skip_if_not_installed("survival")
  sizes <- run_with_memory_limit({
    options(steadyclust.threads = 2)
    set.seed(1)
    x <- matrix(rnorm(200), 100)
    table <- data.frame(a = sqrt(1:40000))
    table$name <- paste0("p", 1:40000)
    jobs <- alist(
      bootstrap_stability(x, k = 3, reps = 1e9), subsample_stability(x, reps = 1e9),
      gap_statistic(x, reps = 1e9), subsample_stability(x, nstart = 1e9),
      choose_k(sqrt(1:1e6), fit_kmeans, k = 1:1000),
      subsample_stability(matrix(rnorm(1e5), 10), fit_gmm, modelNames = "VVV"),
      describe_clusters(table$name, table$a, survival::Surv(table$a)),
      fit_kmeans(Matrix::sparseMatrix(1:3, 1:3, x = 1, dims = c(1e5, 1e5)), 2)
    )
    for (job in jobs) {
      cat(tryCatch(eval(job), steadyclust_error_memory = function(e) e$bytes), "\n")
    }
  })
  expect_identical(as.double(sizes) > 4e9, rep(TRUE, 8))
})
