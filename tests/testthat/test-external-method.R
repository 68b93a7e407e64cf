# A method that another package could define, from exported functions alone.

local_band_method <- function() {
  local(envir = new.env(parent = globalenv()), {
    parse_band_options <- function(points, column) {
      stopifnot(column <= ncol(points$values))
      list(column = column)
    }
    fit_bands <- function(x, k, column = 1) {
      points <- steadyclust::mold_features(x)
      options <- parse_band_options(points, column)
      values <- sort(points$values[, column])
      widest <- sort(order(diff(values), decreasing = TRUE)[seq_len(k - 1)])
      breaks <- (values[widest] + values[widest + 1]) / 2
      labels <- findInterval(points$values[, column], breaks) + 1L
      fields <- c(options, list(cluster = labels, breaks = breaks))
      steadyclust::new_cluster_fit(fields, points, "band_fit")
    }
    fit_bands <- steadyclust::define_method(fit_bands, "bands", parse_band_options)
    methods <- list(
      predict_clusters = function(fit, x, ...) {
        findInterval(x[, fit$column], fit$breaks) + 1L
      },
      describe_method = function(fit, ...) "the widest gaps in one column",
      get_refit_method = function(fit, ...) {
        list(FUN = fit_bands, arguments = fit["column"])
      }
    )
    for (generic in names(methods)) {
      registerS3method(
        generic, "band_fit", methods[[generic]], asNamespace("steadyclust")
      )
    }
    fit_bands
  })
}

test_that("an external method gets analyses, stability, predict, plots and tidiers", {
  skip_if_not_installed("rmarkdown")
  withr::local_seed(1)
  fit_bands <- local_band_method()
  x <- make_three_groups()
  expected <- factor(rep(c(1, 1, 2), each = 30))

  fit <- fit_bands(prepare_features(x), 2, column = 2)
  expect_identical(cluster_labels(fit), expected)
  expect_identical(predict(fit, x + 0.1), as.integer(expected))
  expect_identical(tidy(fit)$size, c(60L, 30L))
  expect_identical(glance(fit)$n.clusters, 2L)
  expect_identical(augment(fit, x[90:1, ])$.cluster, rev(expected))
  expect_identical(autoplot(fit, x)$data$cluster, expected)
  expect_output(print(fit), "widest gaps")
  expect_identical(
    bootstrap_stability(x, clusters = fit, reps = 5)$summary$jaccard, c(1, 1)
  )
  expect_identical(
    consensus_cluster(x, fit_bands, 2, column = 2, reps = 9)$summary$pac, 0
  )
  expect_refused(gap_statistic(x, fit_bands, colum_n = 2), "argument", "colum_n")

  expect_s3_class(choose_k(x, fit_bands, 1:3, column = 2, reps = 2), "steady_k_choice")
  result <- find_clusters(x, FUN = fit_bands, k = 2, column = 2, reps = 5)
  expect_identical(predict(result, x + 0.1), expected)
  expect_identical(tidy(result)$jaccard, c(1, 1))
  expect_s3_class(autoplot(result), "ggplot")
  skip_if_not(rmarkdown::pandoc_available("2.0"))
  report <- write_report(result, withr::local_tempfile(fileext = ".html"))
  expect_match(paste(readLines(report), collapse = " "), "widest gaps in one column")
})

test_that("a method without a rule for new rows says so", {
  x <- make_three_groups()
  cut_tree <- function(x, k) cutree(hclust(dist(x)), k)
  result <- find_clusters(x, FUN = cut_tree, k = 3, reps = 2)
  expect_identical(predict(result, x), cluster_labels(result))
  expect_refused(predict(result, x + 0.1), "type", "assign_clusters")
})

test_that("constructors validate their arguments", {
  points <- mold_features(faithful)
  expect_refused(new_cluster_fit(list(cluster = 1:3), points, "a"), "size", "3 labels")
  expect_refused(new_cluster_fit(list(cluster = 1), faithful, "a"), "argument", "points")
  expect_refused(define_method(identity, "a", k = "some"), "argument", "`k`")
})
