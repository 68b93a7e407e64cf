# Printing and messages, as text. Review a change with testthat::snapshot_review().

test_that("results saved in format 1 print as they did", {
  saved <- readRDS(test_path("saved", "format-1.rds"))$results
  is_ours <- vapply(saved, function(result) startsWith(class(result)[[1]], "steady"), NA)
  for (name in names(saved)[is_ours]) {
    file <- withr::local_tempfile()
    writeLines(utils::capture.output(print(saved[[name]])), file)
    expect_snapshot_file(file, paste0(name, ".txt"), compare = compare_file_text)
  }
})

test_that("errors name the argument, the cause and the remedy", {
  withr::local_options(cli.condition_width = Inf)
  show_error <- function(code) {
    writeLines(conditionMessage(tryCatch(code, steadyclust_error = identity)))
  }
  fit <- fit_kmeans(prepare_features(iris[1:4]), 1)
  expect_snapshot({
    show_error(fit_kmeans(iris, 3))
    show_error(fit_kmeans(airquality, 3))
    show_error(fit_kmeans(iris[1:4], k = 3))
    show_error(fit_kmeans(dist(1:5), 2))
    show_error(fit_kmeans(iris[1:4], 3, nstart = 0))
    show_error(predict(fit, prepare_features(iris[1:50, 1:4])))
    show_error(predict(fit, prepare_features(iris[1:4])[, 1:3]))
    show_error(silhouette_widths(1:3, iris[1:4]))
    show_error(cluster_labels(fit_hclust(iris[1:4])))
  })
})
