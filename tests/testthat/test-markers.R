test_that("the statistics are those of their definitions", {
  withr::local_seed(1)
  x <- cbind(
    normal = rnorm(200), tied = rpois(200, 1) - 1,
    rare = rbinom(200, 1, 0.05) * rexp(200),
    constant = 2, zero = 0, gaps = replace(rexp(200), 1:20, NA)
  )
  labels <- sample(c("a", "b", "c", NA), 200, TRUE)
  markers <- find_markers(labels, x, top = Inf)
  expect_identical(nrow(markers), 18L)
  for (row in seq_len(nrow(markers))) {
    values <- x[, markers$feature[[row]]]
    inside <- stats::na.omit(values[which(labels == markers$cluster[[row]])])
    outside <- stats::na.omit(values[which(labels != markers$cluster[[row]])])
    expect_equal(unlist(markers[row, 3:6]), c(
      difference = mean(inside) - mean(outside),
      auc = mean(sign(outer(inside, outside, `-`)) + 1) / 2,
      share_in = mean(inside > 0), share_out = mean(outside > 0)
    ))
  }
  expect_false(any(tapply(-markers$auc, markers$cluster, is.unsorted)))
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(x[, 1:5], sparse = TRUE)
  expected <- find_markers(labels, x[, 1:5])
  expect_equal(find_markers(labels, sparse), expected)
  expect_equal(
    find_markers(labels, Matrix::t(sparse), observations = "columns"), expected
  )
})

fit_counts <- function(counts) {
  features <- prepare_features(
    counts, observations = "columns", transform = "counts", top = 50
  )
  withr::with_seed(1, fit_leiden(fit_pca(features, rank. = 5), 3))
}

test_that("the counts behind a fit are normalised, and its rows are matched by name", {
  skip_if_not_installed("Matrix")
  data <- simulate_counts()
  fit <- fit_counts(data$counts)
  expect_message(markers <- find_markers(fit, data$counts[, 150:1], 5), "library size")
  logged <- log2(1 + t(data$dense) / colSums(data$dense) * mean(colSums(data$dense)))
  expect_equal(markers$difference, expect_silent(find_markers(fit, logged, 5))$difference)
  types <- data$types[match(as.integer(markers$cluster), fit$cluster)]
  expect_equal(ceiling(match(markers$feature, rownames(data$dense)) / 10), types)
})

test_that("descriptions and heatmaps normalise the fit's counts, sparse or dense", {
  skip_if_not_installed("Matrix")
  data <- simulate_counts()
  fit <- fit_counts(data$counts)
  logged <- log2(1 + t(data$dense) / colSums(data$dense) * mean(colSums(data$dense)))
  outcomes <- list(age = sin(1:150))
  fields <- c("profiles", "features", "tests")
  expected <- describe_clusters(fit$cluster, logged, outcomes)
  for (counts in list(data$counts, data$dense, as.data.frame(t(data$dense)))) {
    expect_message(described <- describe_clusters(fit, counts, outcomes), "library size")
    expect_equal(described[fields], expected[fields])
    expect_message(plot <- plot_heatmap(counts, fit), "library size")
    expect_equal(plot$data, plot_heatmap(logged, fit$cluster)$data)
  }
  raw <- expect_silent(find_markers(fit, data$counts, transform = "none"))
  expect_equal(raw$difference, find_markers(fit$cluster, t(data$dense))$difference)
  expect_match(methods_paragraph(fit), "on 50 features.*reduced to 5 principal")
})

test_that("the dot plot has every cluster by every feature", {
  markers <- find_markers(iris$Species, iris[1:4], top = 1)
  plot <- autoplot(markers, features = c("Petal.Width", "Sepal.Length"))
  expect_equal(
    plot$data$mean[1:3], unname(c(tapply(iris$Petal.Width, iris$Species, mean)))
  )
  expect_identical(nrow(ggplot2::layer_data(plot)), 6L)
  expect_error(autoplot(markers, "Stem"), "Stem", class = "steadyclust_error_argument")
  expect_error(find_markers(rep(1, 150), iris[1:4]), class = "steadyclust_error_size")
})
