# The grobs of a class in a plot's only layer, in drawing order.
find_grobs <- function(plot, class) {
  withr::local_pdf(NULL)
  collect <- function(grob) {
    if (inherits(grob, class)) {
      list(grob)
    } else {
      do.call(c, unname(lapply(grob$children, collect)))
    }
  }
  collect(ggplot2::layer_grob(plot)[[1]])
}

# For each of the first `count` strips, the colour above each of `width` columns.
get_strip_colours <- function(plot, count, width) {
  lapply(find_grobs(plot, "rect")[seq_len(count)], function(strip) {
    rep(strip$gp$fill, round(width * as.numeric(strip$width)))
  })
}

get_feature_order <- function(plot) unique(plot$data$feature[order(-plot$data$y)])

test_that("a heatmap puts each row under its leaf, and its annotations with it", {
  x <- as.matrix(mtcars[1:7])
  tree <- fit_hclust(scale(x))
  shuffled <- x[32:1, ]
  plot <- expect_draws(plot_heatmap(
    shuffled, tree, mtcars[c("am", "qsec")], k = 3, top = 4, top_by = "variance",
    colours = list(am = c("1" = "black", "0" = "grey80"), qsec = c("white", "black"))
  ))
  cells <- plot$data[plot$data$feature == "hp", ]
  expect_identical(rownames(shuffled)[cells$row], tree$labels[tree$order])
  expect_equal(cells$value, scale(x)[tree$order, "hp"], ignore_attr = TRUE)
  expect_setequal(plot$data$feature, c("disp", "hp", "mpg", "qsec"))

  strips <- get_strip_colours(plot, 3, 32)
  expect_identical(strips[[1]], unname(cluster_colours(3)[cutree(tree, 3)[tree$order]]))
  expect_identical(strips[[2]], c("grey80", "black")[mtcars$am[tree$order] + 1])
  expect_lt(cor(col2rgb(strips[[3]])[1, ], mtcars$qsec[tree$order]), -0.99)

  prepared <- plot_heatmap(prepare_features(x), cutree(tree, 3), top = 4, top_by = "var")
  expect_setequal(prepared$data$feature, plot$data$feature)
  expect_false(is.unsorted(cutree(tree, 3)[unique(prepared$data$row)]))
  expect_draws(
    plot_heatmap(
      cbind(airquality[1:30, ], flat = 1), annotations = rep(odd_names, 8)[1:30]
    )
  )
  expect_refused(plot_heatmap(x, tree, list(1:32)), "argument", "named list")
  expect_refused(plot_heatmap(x, tree, list(age = 1:5)), "size", "age")
  expect_refused(
    plot_heatmap(x, tree, colours = list(a = "red")), "argument", "not a strip"
  )
})

test_that("the cells are one raster, with the features in the given order", {
  x <- cbind(a = c(0, 1, NA), b = c(1, 0, 0))
  plot <- plot_heatmap(x, c(1, 1, 2), features = c("b", "a"), scale = FALSE)
  expect_identical(get_feature_order(plot), c("b", "a"))
  grey <- suppressMessages(
    plot + ggplot2::scale_fill_gradient(low = "black", high = "white")
  )
  rasters <- find_grobs(grey, "rastergrob")
  expect_length(rasters, 1)
  expect_identical(dim(rasters[[1]]$raster), c(2L, 3L))
  red_channel <- as.integer(unclass(rasters[[1]]$raster)) %% 256L
  expect_identical(red_channel, c(255L, 0L, 0L, 0L, 255L, 224L))
  expect_refused(plot_heatmap(x, features = "c"), "columns", '"c"')
})

test_that("clusters get their markers in blocks, not the most variable features", {
  withr::local_seed(1)
  group <- rep(1:3, each = 20)
  x <- cbind(
    matrix(rnorm(240, sd = 20), 60), 5 * outer(group, c(3, 1, 2), `==`) + rnorm(180)
  )
  colnames(x) <- c(paste0("noise", 1:4), "third", "first", "second")
  plot <- expect_draws(plot_heatmap(x, group, top = 3))
  expect_identical(get_feature_order(plot), c("first", "second", "third"))
  given <- plot_heatmap(x, group, features = find_markers(group, x, top = 1))
  expect_identical(given$data, plot$data)
})

test_that("no two strips share a colour", {
  annotations <- lapply(c(a = 10, b = 10, cluster = 3, c = 12), function(count) {
    factor(rep_len(seq_len(count), 32))
  })
  plot <- plot_heatmap(mtcars, mtcars$cyl, annotations, colours = list(b = "#EE8866"))
  colours <- unlist(lapply(get_strip_colours(plot, 5, 32), unique))
  expect_length(unique(colours), 3 + 10 + 10 + 3 + 12)
})
