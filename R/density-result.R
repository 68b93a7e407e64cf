# Shared by DBSCAN and HDBSCAN fits: the memory check, the input fields and printing.

check_density_memory <- function(bytes, points, task, remedy = "Use fewer rows.") {
  check_memory(bytes, paste(task, "of", format_count(points$n, "row")), remedy)
}

# The last item of a list of options, or NULL for a Euclidean or unknown metric.
format_metric_option <- function(points) {
  metric <- points[["metric"]]
  if (isTRUE(metric %in% setdiff(metric_names, "euclidean"))) {
    paste0(
      ", ", sub("^the ", "", describe_distance(metric, points[["p"]])),
      if (metric == "haversine") " in km"
    )
  }
}

get_density_input_fields <- function(points) {
  list(
    data = if (!points$stored) points$values, metric = points$metric,
    p = if (identical(points$metric, "minkowski")) points$p, input = points$input
  )
}

print_density_fit <- function(fit, method, settings) {
  partition <- as_partition(fit)
  sizes <- tabulate(partition$id, length(partition$levels))
  noise_count <- length(partition$id) - sum(sizes)
  print_lines(
    paste0(method, " of ", format_input(fit$input)),
    settings,
    paste0(
      format_count(length(sizes), "cluster"), " and ",
      format_count(noise_count, "noise point"), " (",
      format(100 * noise_count / length(partition$id), digits = 3), "% of the rows)."
    )
  )
  if (length(sizes) == 0) {
    return(invisible())
  }
  indices <- seq_len(min(length(sizes), 20))
  print_lines(if (length(indices) < length(sizes)) "Sizes of the first 20:" else "Sizes:")
  print(stats::setNames(sizes[indices], partition$levels[indices]))
}
