wide_task(
  "silhouette_widths",
  1000, function(x, labels) cluster::silhouette(labels, as_dist(x)),
  function(x, labels) silhouette_widths(labels, x),
  function(peer, ours) is_all_equal(peer[, 3], ours[, 3]),
  given = draw_labels, dist = TRUE
)

wide_task(
  "cophenetic_correlation",
  500, function(x, tree) cor(as_dist(x), cophenetic(tree)),
  function(x, tree) cophenetic_correlation(tree, x), is_all_equal,
  given = function(x, k) fit_hclust(x, "average"), dist = TRUE
)

wide_task(
  "cluster_quality",
  400, function(x, labels) fpc::cluster.stats(as_dist(x), labels),
  function(x, labels) cluster_quality(labels, x),
  function(peer, ours) {
    is_all_equal(c(peer$ch, peer$dunn), c(ours$calinski_harabasz, ours$dunn))
  },
  given = draw_labels, dist = TRUE
)

wide_task(
  "cluster_agreement",
  10000, function(x, two) aricode::compare_clustering(two$a, two$b, AMI = TRUE),
  function(x, two) cluster_agreement(two$a, two$b),
  function(peer, ours) is_all_equal(peer$ARI, ours$ari),
  given = function(x, k) list(a = draw_labels(x, k), b = draw_labels(x, k))
)

wide_task(
  "compare_clusterings",
  400,
  function(x, two) {
    d <- as_dist(x)
    list(
      fpc::cluster.stats(d, two$a), fpc::cluster.stats(d, two$b),
      aricode::compare_clustering(two$a, two$b, AMI = TRUE)
    )
  },
  function(x, two) compare_clusterings(x, a = two$a, b = two$b),
  function(peer, ours) is_all_equal(peer[[2]]$dunn, ours$dunn[[2]]),
  given = function(x, k) list(a = draw_labels(x, k), b = draw_labels(x, k)), dist = TRUE
)

wide_task(
  "describe_clusters (BCH and survival, against plain tables)",
  1000,
  function(x, d) {
    class <- d$fit$classification
    list(
      sizes = tabulate(class), aggregate(x, list(class), mean),
      aggregate(x, list(class), sd), summary(lm(d$outcomes$score ~ factor(class))),
      survival::survfit(d$outcomes$time ~ class),
      survival::survdiff(d$outcomes$time ~ class)
    )
  },
  function(x, d) describe_clusters(d$fit, x, d$outcomes),
  function(peer, ours) is_all_equal(peer$sizes, ours$sizes$size),
  given = function(x, k) {
    time <- survival::Surv(rexp(nrow(x)), runif(nrow(x)) < 0.7)
    list(
      fit = fit_gmm(x, 2, get_diagonal_model(x)),
      outcomes = data.frame(score = rnorm(nrow(x)), time = time)
    )
  }
)
