computing <- grep("^plot_", names(contract_calls), invert = TRUE, value = TRUE)

test_that("computing changes no input or option, and draws and writes nothing", {
  get_contract_results()
  directory <- withr::local_tempdir()
  withr::local_dir(directory)
  x <- make_contract_data()
  before <- list(options(), grDevices::dev.list(), RNGkind())
  for (name in computing) expect_silent(try_call(contract_calls[[name]], x))
  expect_identical(x, make_contract_data())
  expect_identical(list(options(), grDevices::dev.list(), RNGkind()), before)
  expect_length(list.files(directory, all.files = TRUE, no.. = TRUE), 0)
})

test_that("threads and forks change neither a result nor the generator", {
  x <- make_blobs(700, 12) * 12
  run_all <- function(...) {
    lapply(c(contract_calls[computing], contract_options), function(call) {
      try_call(bquote(list(.(call), .Random.seed)), x)
    })
  }
  serial <- with_threads(1, run_all())
  expect_identical(with_threads(3, run_all()), serial)
  skip_on_os("windows")
  child <- with_threads(2, parallel::mccollect(parallel::mcparallel(run_all()))[[1]])
  expect_identical(child, serial)
})

test_that("results are plain objects that work in a new process", {
  skip_if_not_installed("callr")
  results <- get_contract_results()[computing]
  for (name in computing) {
    not_plain <- c("externalptr", "environment", "closure")
    expect_false(any(collect_types(results[[name]]) %in% not_plain), info = name)
  }
  use <- function(results, x) {
    loadNamespace("steadyclust")
    fits <- results[c("fit_kmeans", "fit_gmm", "fit_dbscan", "fit_hdbscan", "fit_pam")]
    list(lapply(fits, predict, x[1:9, ]), lapply(fits, steadyclust::cluster_labels))
  }
  environment(use) <- globalenv()
  arguments <- list(results, make_contract_data())
  expect_identical(callr::r(use, arguments), do.call(use, arguments))
})

test_that("shifting and scaling the data changes no partition", {
  for (seed in 1:5) {
    x <- make_blobs(150, 2 + seed, seed = seed)
    partitions <- function(shift, scale) {
      y <- x * scale + shift
      withr::local_seed(seed)
      list(
        kmeans = fit_kmeans(y, 4)$cluster,
        trees = lapply(c("ward.D2", "average", "single"), function(method) {
          fit_hclust(y, method)$merge
        }),
        dbscan = fit_dbscan(y, 0.7 * scale)$cluster,
        mixture = fit_gmm(y, 2, c("EEE", "VVI"), tol = 1e-12)$classification
      )
    }
    expected <- partitions(0, 1)
    expect_identical(partitions(1000, 1), expected, info = seed)
    expect_identical(partitions(-3e-6, 1e-7), expected, info = seed)
    expect_identical(partitions(0, 3e8), expected, info = seed)
  }
})
