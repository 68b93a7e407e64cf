test_that("ggplot2 is loaded by the first use of autoplot(), which is its generic", {
  skip_if_not_installed("callr")
  skip_if(is.null(utils::packageDescription("steadyclust")$Built), "not installed")
  seen <- callr::r(function() {
    library(steadyclust)
    pca <- fit_pca(datasets::USArrests)
    before <- isNamespaceLoaded("ggplot2")
    c(before, inherits(autoplot(pca), "ggplot"), identical(autoplot, ggplot2::autoplot))
  })
  expect_identical(seen, c(FALSE, TRUE, TRUE))
})

test_that("plot() draws what autoplot() gives, and draws no random numbers", {
  withr::local_seed(1)
  withr::local_pdf(NULL)
  pca <- fit_pca(USArrests)
  state <- .Random.seed
  plot <- expect_invisible(plot(pca, "cumulative"))
  expect_identical(plot$data, autoplot(pca, "cumulative")$data)
  expect_identical(.Random.seed, state)
  expect_refused(autoplot(pca, "elbow"), "argument", "scree")
  expect_refused(autoplot(pca, type = "scree"), "argument", "what")
})

test_that("variance is drawn as a share of the total, whatever the rank", {
  pca <- fit_pca(USArrests, scale. = TRUE, rank. = 2)
  expect_equal(
    get_layer_data(expect_draws(autoplot(pca)), "GeomCol")[[1]]$y, pca$sdev^2 / 4
  )
  plot <- expect_draws(autoplot(pca, "cumulative"))
  expect_match(get_plot_label(plot, "subtitle"), "80%.* 2 components.*90%.* 3 components")
  expect_equal(autoplot(pca, "scores")$data$y, unname(pca$x[, 2]))
})

test_that("k-means centres follow the clusters' names and order", {
  fit <- withr::with_seed(1, fit_kmeans(scale(USArrests), 3))
  named <- relabel_clusters(fit, c(Last = 3, First = 1))
  data <- expect_draws(autoplot(named))$data
  expect_identical(levels(data$cluster), c("Last", "First", "2"))
  expect_equal(data$value[data$cluster == "Last"], unname(fit$centers[3, ]))
  expect_identical(autoplot(named, USArrests)$data$cluster, unname(cluster_labels(named)))
  expect_identical(
    expect_draws(autoplot(fit, "starts"))$data$objective, sort(fit$starts$objective)
  )
  expect_refused(autoplot(fit, "clusters"), "argument", "`data` is needed")
})

test_that("PAM's medoids are ringed", {
  x <- make_three_groups()
  fit <- fit_pam(x, 3)
  rings <- utils::tail(get_layer_data(expect_draws(autoplot(fit)), "GeomPoint"), 1)[[1]]
  expect_equal(cbind(rings$x, rings$y), fit$medoids, ignore_attr = TRUE)
  expect_equal(autoplot(fit, "centres")$data$value, c(fit$medoids))
  expect_equal(mean(autoplot(fit_pam(dist(x), 3))$data$width), fit$silinfo$avg.width)
})

test_that("silhouettes are sorted within clusters, without the noise", {
  x <- c(0, 1, 2, 10, 11, 12, -50, 60)
  widths <- silhouette_widths(c(1, 1, 1, 2, 2, 2, 0, 0), x, noise = 0)
  plot <- expect_draws(autoplot(widths))
  expect_identical(plot$data$width[1:3], sort(unname(widths[1:3, "sil_width"]), TRUE))
  expect_match(get_plot_label(plot, "subtitle"), "0.866.*noise: 2 rows")
  expect_setequal(get_layer_data(plot, "GeomPolygon")[[1]]$fill, cluster_colours(2))
  expect_refused(autoplot(silhouette_widths(rep(1, 8), x)), "size", "two clusters")

  assigned <- assign_clusters(rep(1:2, each = 3), x[1:6], c(5, 0, 20), "euclidean")
  expect_identical(autoplot(assigned)$data$width, c(10, 2, 10))
})

test_that("a contingency heatmap has the table's counts", {
  agreement <- cluster_agreement(rep(odd_names, 1:4), rep(1:2, 5))
  data <- expect_draws(autoplot(agreement))$data
  expect_identical(data$count, c(agreement$table))
  expect_equal(c(tapply(data$value, data$row, sum)), rep(1, 4), ignore_attr = TRUE)
  expect_refused(autoplot(cluster_agreement(1:2000, 1:2000)), "size", "too large")
})

test_that("a mixture's plots show its criteria, uncertainty and density", {
  fit <- fit_gmm(faithful$waiting, 1:3)
  plot <- expect_draws(autoplot(fit))
  expect_identical(plot$data$value, -c(fit$BIC))
  expect_identical(get_layer_data(plot, "GeomPoint")[[2]]$y, -fit$bic)
  expect_equal(get_layer_data(autoplot(fit_table(fit)), "GeomPoint")[[2]]$y, -fit$bic)
  expect_equal(
    expect_draws(autoplot(fit, "uncertainty"))$data$uncertainty,
    sort(unname(fit$uncertainty))
  )
  curve <- expect_draws(autoplot(fit, "density"))$data
  expect_equal(curve$density, exp(compute_gmm_log_density(fit, cbind(curve$x))))

  incomplete <- fit_gmm(airquality[1:3], 2, "VVI", na = "fiml")
  expect_match(get_plot_label(autoplot(incomplete), "caption"), "42 incomplete rows")
  for (what in c("uncertainty", "density")) expect_draws(autoplot(incomplete, what))
})

test_that("profiles carry their intervals into either unit", {
  fit <- relabel_clusters(fit_gmm(prepare_features(faithful), 2, "VVV"), c(B = 2, A = 1))
  intervals <- withr::with_seed(1, confint(fit, "mean", reps = 20))
  waiting <- intervals[intervals$feature == "waiting", ]
  data <- expect_draws(autoplot(fit, intervals = intervals))$data
  expect_equal(data$upper[data$feature == "waiting"], waiting$upper)
  data <- autoplot(fit, intervals = intervals, scale = FALSE)$data
  expect_equal(
    data$lower[data$feature == "waiting"],
    waiting$lower * sd(faithful$waiting) + mean(faithful$waiting)
  )
  expect_refused(
    autoplot(fit_gmm(faithful, 2), intervals = intervals), "argument", "this fit"
  )
})

test_that("likelihood-ratio tests show the data among the samples", {
  tests <- withr::with_seed(1, bootstrap_lrt(faithful$waiting, "E", reps = 19))
  plot <- autoplot(tests)
  expect_identical(plot$data$statistic, c(tests$boot))
  expect_identical(get_layer_data(plot, "GeomVline")[[1]]$xintercept, tests$obs)
})

test_that("density plots show the radius, the grid and the condensed tree", {
  x <- make_three_groups()
  distances <- knn_distances(x, 4)
  plot <- expect_draws(autoplot(distances))
  expect_identical(plot$data$distance, sort(as.vector(distances)))
  expect_identical(
    get_layer_data(plot, "GeomHline")[[1]]$yintercept, attr(distances, "eps")
  )
  grid <- tune_dbscan(x, c(0.01, 1, 50), 4:5)
  expect_identical(expect_draws(autoplot(grid))$data$value, grid$silhouette)
  expect_refused(autoplot(grid[1:2]), "columns", "clusters")
  expect_match(
    get_plot_label(expect_draws(autoplot(fit_dbscan(x, 0.001))), "subtitle"), "90 noise"
  )

  fit <- fit_hdbscan(x, 5)
  data <- expect_draws(autoplot(fit))$data
  expect_equal(
    c(tapply(data$x, data$group, function(x) diff(range(x)))), fit$condensed$size,
    ignore_attr = TRUE
  )
  chosen <- fit$condensed[fit$condensed$label > 0, ]
  expect_identical(
    as.integer(data$cluster[match(chosen$cluster, data$group)]), chosen$label
  )
  expect_draws(autoplot(fit_hdbscan(make_likert(1, p = 2), 3)))
  expect_draws(autoplot(fit_hdbscan(rep(1, 6), 5)))
})

test_that("descriptions are drawn as profiles, tiles, outcomes and curves", {
  skip_if_not_installed("survival")
  x <- stats::setNames(mtcars[c("mpg", "disp", "hp", "wt")], odd_names)
  outcomes <- list(
    manual = mtcars$am == 1, qsec = mtcars$qsec,
    life = survival::Surv(mtcars$drat, mtcars$vs)
  )
  described <- describe_clusters(mtcars$cyl, x, outcomes)
  expect_identical(expect_draws(autoplot(described))$data$value, described$profiles$z)
  tiles <- expect_draws(autoplot(described, "heatmap", features = odd_names[[4]]))$data
  expect_equal(as.double(tiles$text), unname(described$means[, 4]), tolerance = 0.005)
  estimates <- expect_draws(autoplot(described, "outcomes"))$data$estimate
  by_cluster <- function(values) unname(c(tapply(values, mtcars$cyl, mean)))
  expect_equal(estimates, c(100 * by_cluster(mtcars$am), by_cluster(mtcars$qsec)))
  curves <- expect_draws(autoplot(described, "survival", bands = TRUE))
  expect_identical(get_layer_data(curves, "GeomStep")[[1]]$y, described$curves$survival)
  expect_refused(
    autoplot(describe_clusters(mtcars$cyl, x), "survival"), "argument", "Surv"
  )
})

test_that("methods are drawn side by side in their own colours", {
  x <- make_three_groups()
  density <- fit_dbscan(x, 0.7)
  compared <- compare_clusterings(
    x, thirds = rep(1:3, 30), density = density, truth = rep(c("a", "b"), 45)
  )
  points <- get_drawn_rows(
    expect_draws(autoplot(compared, x)), "GeomPoint", c("x", "colour", "PANEL")
  )
  second <- points[points$PANEL == 2, ]
  expect_identical(
    second$colour[match(x[, 1], second$x)],
    unname(cluster_colours(density)[cluster_labels(density)])
  )
  scores <- expect_draws(autoplot(compared))$data
  expect_identical(scores$value[scores$panel == "Silhouette"], compared$silhouette)
  expect_identical(autoplot(compared, "agreement")$data$value[1:2], compared$ari_thirds)
})

test_that("the choice of k has a panel for each measure, with gaps where undefined", {
  choice <- withr::with_seed(1, choose_k(make_three_groups(), k = 1:4, reps = 2))
  plot <- expect_draws(autoplot(choice))
  expect_identical(nlevels(plot$data$panel), 6L)
  expect_identical(get_layer_data(plot, "GeomHline")[[1]]$yintercept, choice$threshold)
  points <- get_layer_data(autoplot(choice, "silhouette"), "GeomPoint")
  expect_identical(points[[1]]$y, choice$summary$silhouette[2:4])
  expect_identical(points[[2]]$x, 3)
})

test_that("a consensus is drawn in its tree's order, and as its distributions", {
  result <- withr::with_seed(
    1, consensus_cluster(make_blobs(40, 2), k = 2:4, reps = 3, p_item = 0.6)
  )
  order <- consensus_tree(result, 3)$order
  cells <- expect_draws(autoplot(result, k = 3))$data
  expect_identical(cells$value, c(consensus_matrix(result, 3)[order, order]))
  expect_true(anyNA(cells$value))
  panels <- expect_draws(autoplot(result, "heatmap"))$data
  expect_identical(panels$value[as.integer(panels$panel) == 2], cells$value)
  expect_identical(expect_draws(autoplot(result))$data$cdf, result$cdf$cdf)
  expect_identical(autoplot(result, "pac")$data$value, result$summary$pac)
  expect_refused(autoplot(result, k = 7), "argument", "tried")

  result$labels <- NULL
  expect_length(compute_consensus_cells(result, 3, max_rows = 10)$drawn, 10)
})

test_that("stability is drawn under the clusters' names, with the spread of resamples", {
  withr::local_seed(1)
  x <- make_blobs(60, 2)
  result <- bootstrap_stability(x, k = 3, reps = 20)
  data <- expect_draws(autoplot(relabel_clusters(result, c(Last = 3))))$data
  expect_identical(data$jaccard[[1]], result$summary$jaccard[[3]])
  expect_identical(data$q25[[1]], unname(quantile(result$jaccard[3, ], 0.25)))

  pairs <- subsample_stability(x, k = 2:3, reps = 5)
  expect_identical(expect_draws(autoplot(pairs))$data$mean, pairs$summary$mean)
  gap <- gap_statistic(x, k = 1:3, reps = 5)
  plot <- expect_draws(autoplot(gap))
  expect_equal(plot$data$upper, unname(gap$Tab[, "gap"] + gap$Tab[, "SE.sim"]))
  expect_equal(get_layer_data(plot, "GeomPoint")[[2]]$x, gap$k)
})

test_that("a mixture's axes are labelled over any range, and uncertainty from zero", {
  y_axis <- function(plot) ggplot2::ggplot_build(plot)$layout$panel_params[[1]]$y
  labelled <- function(plot) {
    axis <- y_axis(plot)
    shown <- !is.na(axis$get_breaks())
    expect_gt(sum(shown), 2)
    expect_equal(
      as.double(gsub(",", "", axis$get_labels()[shown])), axis$get_breaks()[shown]
    )
  }
  fit <- fit_gmm(faithful, 2:3, c("EEE", "VVV"))
  for (what in c("entropy", "BIC")) labelled(autoplot(fit_table(fit), what))
  labelled(autoplot(fit_gmm(faithful, 2, "VVV"), "BIC"))
  certain <- autoplot(fit_gmm(make_three_groups()[, "b"], 2, "E"), "uncertainty")
  expect_identical(y_axis(certain)$limits, c(0, 0.5))
})
