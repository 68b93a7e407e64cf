# Plots of a consensus that follow its rows: across k, and across the clusters.

# For each of the rising `k`, the colours of its clusters, named by level. The reference
# k has the colours of cluster_colours(), and each other k inherits from its neighbour.
match_colours_across_k <- function(result, k) {
  labels <- lapply(k, function(each) as_label_factor(as_partition(result, each)))
  reference <- match(length(result[["cluster_names"]]), k, nomatch = length(k))
  indices <- vector("list", length(k))
  indices[[reference]] <- get_colour_indices(levels(labels[[reference]]))
  for (target in order(abs(seq_along(k) - reference))[-1]) {
    source <- target + sign(reference - target)
    matches <- match_by_overlap(table(labels[[target]], labels[[source]]))
    inherited <- indices[[source]][matches]
    inherited[is.na(matches)] <- max(unlist(indices)) + seq_len(sum(is.na(matches)))
    indices[[target]] <- inherited
  }
  Map(function(indices, labels) {
    stats::setNames(get_colours_by_index(indices), levels(labels))
  }, indices, labels)
}

# For each row of the contingency table `counts`, a distinct column or NA, matched
# greedily by the largest count.
match_by_overlap <- function(counts) {
  matches <- rep(NA_integer_, nrow(counts))
  while (any(counts > 0)) {
    pair <- arrayInd(which.max(counts), dim(counts))
    matches[[pair[[1]]]] <- pair[[2]]
    counts[pair[[1]], ] <- counts[, pair[[2]]] <- 0
  }
  matches
}

build_tracking_chart <- function(result, k) {
  labels <- lapply(k, function(each) as_partition(result, each)$id)
  rows <- do.call(order, labels)
  data <- do.call(rbind, Map(function(labels, colours, index) {
    runs <- find_runs(labels[rows])
    data.frame(
      k = k[[index]], cluster = names(colours)[runs$value],
      colour = unname(colours)[runs$value], xmin = length(rows) * runs$start,
      xmax = length(rows) * (runs$start + runs$size), ymin = index - 0.45,
      ymax = index + 0.45
    )
  }, labels, match_colours_across_k(result, k), seq_along(k)))
  new_plot(
    data, xmin = "xmin", xmax = "xmax", ymin = "ymin", ymax = "ymax", fill = "colour"
  ) +
    ggplot2::geom_rect() +
    ggplot2::scale_fill_identity() +
    ggplot2::scale_x_continuous(expand = c(0, 0), labels = format_number_labels) +
    ggplot2::scale_y_reverse(breaks = seq_along(k), labels = paste("k =", k)) +
    remove_theme_elements("panel.grid.major") +
    build_titles(
      x = "Rows, sorted by cluster", y = NULL,
      caption = "A cluster has the colour of the one it overlaps most at the next k."
    )
}

build_item_chart <- function(result, k) {
  colours <- match_colours_across_k(result, k)
  data <- do.call(rbind, Map(function(each, colours) {
    items <- item_consensus(result, each)
    items[is.na(items)] <- 0
    labels <- as_partition(result, each)$id
    rows <- order(labels, -items[cbind(seq_along(labels), labels)])
    rows <- rows[get_evenly_spaced_indices(length(rows), 600)]
    items <- items[rows, , drop = FALSE]
    data <- data.frame(
      panel = factor(each, k, paste("k =", k)), row = rows[row(items)],
      x = as.vector(row(items)), cluster = names(colours)[col(items)],
      colour = unname(colours)[col(items)], consensus = as.vector(items)
    )
    # A row's own cluster is at the bottom of its bar.
    data <- data[order(data$x, col(items) != labels[rows]), ]
    data$ymax <- stats::ave(data$consensus, data$x, FUN = cumsum)
    cbind(data, ymin = data$ymax - data$consensus, xmin = data$x - 1, xmax = data$x)
  }, k, colours))
  key <- if (length(k) == 1) colours[[1]]
  new_plot(data, xmin = "xmin", xmax = "xmax", ymin = "ymin", ymax = "ymax") +
    ggplot2::geom_rect(
      build_mapping(fill = "colour", colour = "colour"), linewidth = 0.1
    ) +
    ggplot2::scale_discrete_identity(
      c("fill", "colour"), name = "Cluster", breaks = unname(key),
      labels = truncate_text(names(key)), guide = if (is.null(key)) "none" else "legend"
    ) +
    ggplot2::scale_x_continuous(breaks = NULL, expand = c(0, 0)) +
    ggplot2::facet_wrap("panel", ncol = if (length(k) > 4) 2 else 1) +
    build_titles(
      x = "Rows, by cluster", y = "Mean consensus with each cluster",
      caption = format_thinning_note(max(data$x), result$input$n)
    )
}
