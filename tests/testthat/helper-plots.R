# Draws a plot on a null device, and expects no message or warning from ggplot2.
expect_draws <- function(plot) {
  withr::local_options(lifecycle_verbosity = "warning")
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
  invisible(plot)
}

# What each layer of a kind of geom draws, in the order of the layers.
get_layer_data <- function(plot, geom) {
  built <- ggplot2::ggplot_build(plot)
  built$data[vapply(plot$layers, function(layer) inherits(layer$geom, geom), NA)]
}

get_drawn_rows <- function(plot, geom, columns) {
  do.call(rbind, lapply(get_layer_data(plot, geom), `[`, columns))
}

# A title or caption, on one line.
get_plot_label <- function(plot, name) gsub("\n", " ", plot$labels[[name]])

odd_names <- c("a`b {x} $y$", strrep("long name ", 12), "two\nlines", "alpha[1]^2")
