# The peer computes the same columns, but does not check the new rows for outliers.
assign_in_base_r <- function(labels, x) {
  centroids <- rowsum(x, labels) / tabulate(labels)
  rows <- t(x)
  distances <- sqrt(apply(centroids, 1, function(centre) colSums((rows - centre)^2)))
  find_smallest <- function(values) cbind(seq_len(nrow(x)), max.col(-values, "first"))
  nearest <- find_smallest(distances)
  others <- replace(distances, nearest, Inf)
  second <- others[find_smallest(others)]
  margin <- second - distances[nearest]
  data.frame(
    .cluster = factor(nearest[, 2]), margin, distance = distances[nearest],
    confidence = margin / second, 1 / (1 + distances)
  )
}

speed_case(
  "assign-clusters", "Assignment to 5 centroids with similarities, 10,000 x 10",
  against = "base R", target = 3,
  data = function() {
    x <- overlapping_groups(10000, 10)
    list(x = x, labels = unname(fit_kmeans(x, 5)$cluster))
  },
  peer = function(data) assign_in_base_r(data$labels, data$x),
  ours = function(data) assign_clusters(data$labels, data$x, data$x, "euclidean"),
  agree = function(peer, ours) is_all_equal(peer, as.data.frame(ours))
)
