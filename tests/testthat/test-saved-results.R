# Each file in saved/ holds a result of every class, as a release stored it. None is ever
# rewritten: tools/save-results.R adds one when the format version rises.

test_that("the current format has saved results, of every class", {
  saved <- readRDS(test_path("saved", sprintf("format-%d.rds", format_version)))
  current <- get_contract_results()
  current <- current[!startsWith(names(current), "plot_")]
  expect_identical(lapply(saved$results, class), lapply(current, class))
  expect_identical(lapply(saved$results, names), lapply(current, names))
})

test_that("results saved by any release still print, plot, label and predict", {
  has_method <- function(generic, result) {
    exists(paste0(generic, ".", class(result)[[1]]), asNamespace("steadyclust"))
  }
  for (file in list.files(test_path("saved"), "[0-9]\\.rds$", full.names = TRUE)) {
    saved <- readRDS(file)
    for (name in names(saved$results)) {
      result <- saved$results[[name]]
      expect_output(print(result), info = name)
      if (has_method("tidy", result)) expect_s3_class(tidy(result), "data.frame")
      if (has_method("autoplot", result)) expect_s3_class(autoplot(result), "ggplot")
    }
    for (name in names(saved$labels)) {
      result <- saved$results[[name]]
      expect_identical(cluster_labels(result, 3), saved$labels[[name]], info = name)
    }
    for (name in names(saved$predictions)) {
      newdata <- if (name %in% names(item_contract_calls)) "new_items" else "newdata"
      predicted <- predict(saved$results[[name]], saved[[newdata]])
      expect_equal(predicted, saved$predictions[[name]], info = name)
    }
  }
})

test_that("saved results keep their preprocessing", {
  files <- list.files(test_path("saved"), "-preprocessing\\.rds$", full.names = TRUE)
  expect_gt(length(files), 0)
  for (file in files) {
    cases <- readRDS(file)
    for (name in names(cases)) {
      actual <- suppressMessages(eval(cases[[name]]$call, cases[[name]]$data))
      expect_equal(actual, cases[[name]]$expected, info = paste(basename(file), name))
    }
  }
})

test_that("a result of a later format is refused", {
  fit <- fit_pam(faithful, 2)
  fit$format_version <- format_version + 1L
  for (verb in list(print, predict, cluster_labels, augment, tidy, autoplot)) {
    expect_refused(verb(fit), "version", "Update")
  }
})
