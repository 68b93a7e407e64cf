draw_to_png <- function(plot) {
  path <- tempfile(fileext = ".png")
  grDevices::png(path, 800, 700)
  on.exit(unlink(path))
  print(plot)
  grDevices::dev.off()
  plot
}

# Both build Ward's tree of the rows and of the columns, and draw every cell.
define_heatmap_case <- function(name, row_count, column_count) {
  shape <- paste(prettyNum(c(row_count, column_count), ","), collapse = " x ")
  speed_case(
    name, paste0("Heatmap with trees, ", shape, ", drawn to a PNG"),
    against = "pheatmap", target = 2,
    data = function() scale(overlapping_groups(row_count, column_count)),
    peer = function(x) {
      draw_to_png(pheatmap::pheatmap(t(x), clustering_method = "ward.D2", silent = TRUE))
    },
    ours = function(x) draw_to_png(plot_heatmap(x, top = ncol(x))),
    agree = function(peer, ours) identical(peer$tree_col$order, unique(ours$data$row))
  )
}

define_heatmap_case("heatmap", 500, 200)
define_heatmap_case("heatmap-large", 2000, 2000)
