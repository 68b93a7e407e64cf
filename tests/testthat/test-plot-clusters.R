test_that("cluster i has colour i, whatever the number of clusters", {
  many <- cluster_colours(200)
  expect_named(many, as.character(1:200))
  expect_false(anyDuplicated(c(many, noise_colour)) > 0)
  for (k in c(1, 3, 9, 25)) expect_identical(cluster_colours(k), many[seq_len(k)])
  expect_identical(cluster_colours(c(5, 2, 5)), many[c(2, 5)])
  expect_identical(
    cluster_colours(c(0, 1, 2), noise = 0), c(many[1:2], noise = "#B3B3B3")
  )
  named <- factor(c("b", "c"), c("a", "b", "c"))
  expect_identical(cluster_colours(named), c(b = many[[2]], c = many[[3]]))
  expect_refused(cluster_colours(0), "argument", "clusters")
})

test_that("the first eight colours stay apart without red or green cones", {
  # Machado, Oliveira and Fernandes (2009), at full severity.
  protan <- c(0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052)
  deutan <- c(0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969)
  rgb <- t(grDevices::col2rgb(c(cluster_colours(8), noise_colour))) / 255
  for (vision in list(protan, deutan)) {
    seen <- pmin(pmax(rgb^2.2 %*% matrix(vision, 3), 0), 1)^(1 / 2.2)
    expect_gt(min(dist(grDevices::convertColor(seen, "sRGB", "Lab"))), 10)
  }
})

test_that("a scatter plot and a dendrogram give each row the same colour", {
  x <- make_three_groups()[c(61:90, 1:60), ]
  tree <- fit_hclust(x, "average")
  expected <- unname(cluster_colours(4)[cutree(tree, 4)])
  points <- get_layer_data(expect_draws(plot_clusters(tree, x, k = 4)), "GeomPoint")[[1]]
  expect_identical(points$colour, expected)
  branches <- get_layer_data(expect_draws(plot_cluster_tree(tree, 4)), "GeomSegment")[[1]]
  leaves <- branches[branches$y == 0, ]
  expect_identical(leaves$colour[order(leaves$x)], expected[tree$order])
})

test_that("rows are drawn in the space that was clustered", {
  x <- make_three_groups()
  expect_equal(
    plot_clusters(rep(1:3, 30), x)$data[c("x", "y")], as.data.frame(x), ignore_attr = TRUE
  )

  plot <- plot_clusters(rep(1:2, 25), USArrests, dims = c(1, 3))
  reference <- prcomp(USArrests)
  expect_equal(abs(plot$data$y), abs(unname(reference$x[, 3])))
  expect_identical(get_plot_label(plot, "x"), "PC1 (96.6% of the variance)")

  pca <- fit_pca(USArrests, scale. = TRUE, rank. = 3)
  expect_identical(
    get_plot_label(plot_clusters(rep(1:2, 25), pca), "y"), "PC2 (24.7% of the variance)"
  )
  expect_match(get_plot_label(plot_clusters(rep(1:2, 25), pca$x), "y"), "in 3 components")

  scaled <- scale(USArrests)
  fit <- fit_kmeans(scaled, scaled[1:3, ])
  for (same in list(USArrests, scaled[1:50, ])) {
    expect_equal(plot_clusters(fit, same)$data$x, unname(pca$x[, 1]))
  }

  # Centred rows of three columns lie in a plane, so it holds their distances exactly.
  x <- make_blobs(30, 3)
  plot <- plot_clusters(fit_hclust(x, metric = "pearson"), x, k = 2)
  expect_equal(c(dist(plot$data[c("x", "y")]))^2 / 2, c(pairwise_distances(x, "pearson")))
})

test_that("distances are drawn by classical scaling, from landmarks if many", {
  for (n in c(40, 450)) {
    distances <- dist(make_blobs(n, 2))
    plot <- plot_clusters(rep(1:2, n / 2), distances)
    expect_equal(c(dist(plot$data[c("x", "y")])), c(distances))
  }
  plot <- plot_clusters(rep(1:3, 7), eurodist)
  expect_equal(abs(plot$data$x), abs(unname(cmdscale(eurodist)[, 1])))
})

test_that("noise is grey, lies underneath, and gets no ellipse", {
  fit <- fit_dbscan(quakes[c("long", "lat")], 1.5, 10)
  plot <- expect_draws(plot_clusters(fit, ellipse = TRUE))
  expect_identical(get_layer_data(plot, "GeomPoint")[[1]]$colour, rep(noise_colour, 28))
  outlines <- get_layer_data(plot, "GeomPath")[[1]]
  expect_setequal(outlines$colour, cluster_colours(2))
  first <- quakes[fit$cluster == 1, c("long", "lat")]
  outline <- outlines[outlines$colour == cluster_colours(1), c("x", "y")]
  expect_equal(
    range(mahalanobis(outline, colMeans(first), cov(first))), rep(qchisq(0.95, 2), 2)
  )
})

test_that("labels, shapes and texts line up with omitted and reordered rows", {
  x <- suppressMessages(prepare_features(airquality[1:4], na = "omit"))
  fit <- withr::with_seed(1, fit_kmeans(x, 3))
  complete <- complete.cases(airquality[1:4])
  for (data in list(x, airquality)) {
    plot <- plot_clusters(fit, data, shape = airquality$Month, labels = airquality$Day)
    expect_identical(as.integer(plot$data$cluster), unname(fit$cluster))
    expect_identical(
      as.character(plot$data$shape), as.character(airquality$Month[complete])
    )
    expect_identical(plot$data$label, as.character(airquality$Day[complete]))
  }
  expect_match(get_plot_label(expect_draws(plot), "caption"), "42 incomplete rows")

  labels <- cutree(hclust(dist(USArrests)), 3)
  expect_identical(
    as.integer(plot_clusters(rev(labels), USArrests)$data$cluster), unname(labels)
  )
  expect_identical(
    plot_clusters(rep(1:3, 50), iris, shape = "Species")$data$shape, iris$Species
  )
})

test_that("awkward data and names are drawn as they are", {
  x <- make_blobs(24, 4)
  colnames(x) <- odd_names
  labels <- factor(c(NA, rep(odd_names, length.out = 23)), odd_names)
  plot <- expect_draws(plot_clusters(labels, x, odd_names[c(1, 4)], labels, TRUE, labels))
  expect_identical(get_plot_label(plot, "x"), odd_names[[1]])
  expect_draws(plot_clusters(1:24, x, ellipse = TRUE))
  expect_draws(plot_clusters(1, x[1, , drop = FALSE]))
  expect_draws(plot_clusters(rep(1:2, 3), matrix(1, 6, 3), ellipse = TRUE))
  for (values in list(rep(3, 6), c(1, 2, 2, 3, 5, 5), 1.7e9 + x[1:6])) {
    expect_identical(
      sum(get_layer_data(plot_clusters(rep(1:2, 3), values), "GeomBar")[[1]]$count), 6
    )
  }
  expect_identical(truncate_text(c("caf\xe9", NA), 10), c("caf<e9>", "NA"))
})

test_that("plot_clusters() says what is wrong with its input", {
  labels <- rep(1:3, 50)
  expect_refused(plot_clusters(labels), "argument", "`x` is needed")
  expect_refused(plot_clusters(labels, iris), "type", "Species")
  expect_refused(plot_clusters(1:3, iris[1:4]), "size", "3 labels")
  expect_refused(plot_clusters(labels, iris[1:4], dims = c(1, 5)), "argument", "1 to 4")
  expect_refused(plot_clusters(labels, iris[1:4], dims = c("a", "b")), "columns", '"a"')
  expect_refused(
    plot_clusters(labels, iris[1:4], shape = 1:150), "argument", "150 levels"
  )
  expect_refused(plot_clusters(labels, iris[1:4] / 0), "missing", "infinite")
})

test_that("a dendrogram has its tree's heights, and any depth", {
  tree <- fit_hclust(USArrests, "centroid")
  segments <- expect_draws(plot_cluster_tree(tree, k = 5))$data
  expect_equal(sort(segments$yend), sort(rep(tree$height, 4)))
  axis <- ggplot2::layer_scales(plot_cluster_tree(tree))$x
  expect_identical(axis$get_labels(), tree$labels[tree$order])

  chain <- fit_hclust(cumsum(1:3000), "single")
  plot <- expect_draws(plot_cluster_tree(chain, h = 2998.5))
  expect_identical(nlevels(plot$data$cluster), 3L)
  expect_draws(plot_cluster_tree(fit_hclust(c(1, 1)), k = 2))

  named <- relabel_clusters(tree, c(High = 2, Low = 1))
  expect_identical(levels(plot_cluster_tree(named)$data$cluster), c("High", "Low"))
  tree$order[[1]] <- tree$order[[2]]
  expect_refused(plot_cluster_tree(tree), "type", "order")
})

test_that("repeated rows are one point with their count", {
  x <- data.frame(a = rep(1:3, c(5, 2, 1)), b = rep(c(1, 4, 2), c(5, 2, 1)))
  plot <- expect_draws(plot_clusters(rep(1:2, c(5, 3)), x))
  expect_identical(nrow(plot$data), 8L)
  expect_identical(plot$layers[[1]]$data$count, c(5L, 2L, 1L))
})

test_that("many rows are drawn in a bounded number of points, outliers included", {
  # The device cannot be interrupted within a layer, so this bounds the latency.
  x <- withr::with_seed(1, rbind(matrix(runif(3e5), ncol = 2), 1.01))
  points <- plot_clusters(1 + (x[, 1] > 0.5), x)$layers[[1]]$data
  expect_lte(nrow(points), (grid_side + 1)^2)
  expect_identical(max(points$x), 1.01)
})

test_that("axes have the original units and the variable labels", {
  table <- faithful
  attr(table$waiting, "label") <- "Minutes of waiting"
  x <- prepare_features(table)
  fit <- withr::with_seed(1, fit_kmeans(x, 2))
  for (data in list(x, table)) {
    plot <- plot_clusters(fit, data)
    expect_equal(plot$data$y, faithful$waiting)
    expect_identical(plot$labels$y, "Minutes of waiting")
  }
  lines <- get_layer_data(autoplot(fit), "GeomLine")[[1]]
  expect_length(unique(lines$linetype), 2)
})

test_that("numbers at risk are those of survfit()", {
  skip_if_not_installed("survival")
  lung <- survival::lung
  times <- survival::Surv(lung$time, lung$status)
  plot <- expect_draws(
    autoplot(describe_clusters(lung$sex, lung["age"], list(os = times)))
  )
  table <- get_layer_data(plot, "GeomText")[[1]]
  fit <- survival::survfit(times ~ lung$sex)
  expected <- summary(fit, times = unique(table$x), extend = TRUE)$n.risk
  expect_identical(as.numeric(table$label), expected)
})
