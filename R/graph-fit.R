# What the fits on a neighbour graph share: class `steady_graph_fit`.

# `search` has the `points` and their neighbour `lists`.
new_graph_fit <- function(fields, search, settings, class) {
  points <- search$points
  names(fields$cluster) <- points$input$row_names
  fields <- c(fields, list(
    k = max(fields$cluster), size = tabulate(fields$cluster),
    neighbours = nrow(search$lists$indices), exact = search$lists$exact,
    metric = points$metric %||% NA_character_, settings = settings
  ))
  if (identical(points$metric, "minkowski")) fields$p <- points$p
  if (!points$stored) {
    field <- if (points$metric == "gower") "encoded_data" else "data"
    fields[[field]] <- drop_blueprint(points$values)
  }
  new_cluster_fit(fields, points, c(class, "steady_graph_fit"))
}

#' @export
predict_clusters.steady_graph_fit <- function(fit, x, training = NULL, ...) {
  values <- fit[["data"]] %||% fit[["encoded_data"]]
  if (!is.matrix(values) || nrow(values) != length(fit$cluster)) {
    abort("type", "The fit holds no features, so it has no rule for new rows.")
  }
  check_directions(x, fit$metric, "newdata")
  points <- new_points(
    unname(rbind(values, drop_blueprint(x))),
    metric = fit$metric, p = fit[["p"]] %||% 2
  )
  if (fit$metric == "gower") points <- as_gower_points(points, get_input(fit)$blueprint)
  cpp_predict_from_neighbours(points, fit$cluster, max(fit$neighbours, 1L))
}

describe_fit_neighbours <- function(fit) {
  paste(
    describe_neighbours(fit$neighbours, fit$exact), "by",
    describe_distance(if (is.na(fit$metric)) "given" else fit$metric, fit[["p"]])
  )
}

print_graph_fit <- function(fit, title, details) {
  sizes <- tidy.steady_fit(fit)
  shown <- utils::head(paste(sizes$cluster, "=", sizes$size), 20)
  print_lines(
    paste(title, "with", format_count(fit$k, "cluster")),
    paste("Data:", format_input(get_input(fit))),
    paste("Graph:", describe_fit_neighbours(fit)),
    details,
    paste0("Sizes: ", paste(c(shown, if (fit$k > 20) "..."), collapse = ", "))
  )
  invisible(fit)
}
