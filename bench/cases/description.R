speed_case(
  "describe-clusters", "Cluster profiles, 10,000 x 10",
  against = "`aggregate`", target = 3,
  data = function() {
    x <- overlapping_groups(10000, 10)
    list(x = x, fit = fit_kmeans(x, 5))
  },
  peer = function(data) {
    labels <- list(data$fit$cluster)
    lapply(
      c(mean = mean, sd = sd), function(f) as.matrix(aggregate(data$x, labels, f)[-1])
    )
  },
  ours = function(data) describe_clusters(data$fit, data$x),
  agree = function(peer, ours) {
    isTRUE(all.equal(c(peer$mean, peer$sd), c(ours$profiles$mean, ours$profiles$sd)))
  }
)
