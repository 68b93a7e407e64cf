wide_task(
  "fit_kmeans",
  2000, function(x, k) watched_kmeans(x, k, 100, 10),
  function(x, k) fit_kmeans(x, k, nstart = 10), kmeans_agrees
)

lapply(c("Lloyd", "MacQueen"), function(algorithm) {
  wide_task(
    sprintf("fit_kmeans (%s)", algorithm),
    2000, function(x, k) kmeans(x, k, 100, 10, algorithm),
    function(x, k) fit_kmeans(x, k, 100, 10, algorithm), compare_fields("cluster")
  )
})

wide_task(
  "predict (k-means, against base R)",
  10000, function(x, fit) find_nearest_in_base_r(x, fit$centers),
  function(x, fit) predict(fit, x), is_all_equal,
  given = function(x, k) fit_kmeans(x, k, nstart = 1)
)

wide_task(
  "fit_pam",
  300, function(x, k) cluster::pam(x, k), function(x, k) fit_pam(x, k),
  compare_fields("id.med"),
  dist = TRUE
)

wide_task(
  "fit_pam (faster)",
  300, function(x, k) cluster::pam(x, k, variant = "faster"),
  function(x, k) fit_pam(x, k, variant = "faster"),
  function(peer, ours) is_all_equal(peer$objective[[2]], ours$objective[[2]], 0.01),
  dist = TRUE
)

wide_task(
  "predict (PAM, against base R)",
  10000,
  function(x, fit) {
    earliest <- order(fit$id.med)
    earliest[find_nearest_in_base_r(x, fit$medoids[earliest, , drop = FALSE])]
  },
  function(x, fit) predict(fit, x), is_all_equal,
  given = function(x, k) fit_pam(utils::head(x, 400), k)
)

wide_task(
  "fit_hclust",
  700, function(x, k) stats::hclust(as_dist(x)), function(x, k) fit_hclust(x),
  compare_fields("merge", "height"),
  dist = TRUE
)

lapply(c("single", "average", "ward.D2"), function(method) {
  wide_task(
    sprintf("fit_hclust (%s)", method),
    700, function(x, k) stats::hclust(as_dist(x), method),
    function(x, k) fit_hclust(x, method), compare_fields("merge", "height"),
    dist = TRUE
  )
})

wide_task(
  "cluster_labels",
  1000, function(x, tree) cutree(tree, 5), function(x, tree) cluster_labels(tree, 5),
  function(peer, ours) is_all_equal(peer, as.integer(ours)),
  given = function(x, k) fit_hclust(x)
)

wide_task(
  "assign_clusters (against base R)",
  10000,
  function(x, labels) {
    find_nearest_in_base_r(x, rowsum(as.matrix(x), labels) / tabulate(labels))
  },
  function(x, labels) assign_clusters(labels, x, x, "euclidean"),
  function(peer, ours) is_all_equal(peer, as.integer(ours$.cluster)),
  given = function(x, k) unname(fit_kmeans(x, k, nstart = 1)$cluster)
)
