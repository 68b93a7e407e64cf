wide_task(
  "fit_dbscan",
  2000, function(x, eps) dbscan::dbscan(x, eps), function(x, eps) fit_dbscan(x, eps),
  compare_fields("cluster"),
  given = choose_radius
)

wide_task(
  "predict (DBSCAN)",
  1000, function(x, fits) predict(fits$peer, x, x),
  function(x, fits) predict(fits$ours, x), is_all_equal,
  given = function(x, k) {
    eps <- choose_radius(x, k)
    list(peer = dbscan::dbscan(x, eps), ours = fit_dbscan(x, eps))
  }
)

wide_task(
  "knn_distances",
  2000, function(x, k) dbscan::kNNdist(x, k), function(x, k) knn_distances(x, k),
  function(peer, ours) is_all_equal(as.double(peer), as.double(ours))
)

wide_task(
  "tune_dbscan",
  1000,
  function(x, eps) {
    vapply(eps, function(radius) {
      id <- dbscan::dbscan(x, radius)$cluster
      if (max(id) > 1) cluster::silhouette(id[id > 0], dist(x[id > 0, ]))
      max(id)
    }, 0)
  },
  function(x, eps) tune_dbscan(x, eps, 5),
  function(peer, ours) is_all_equal(peer, ours$clusters),
  given = function(x, k) choose_radius(x, k) * c(0.8, 1, 1.2)
)

wide_task(
  "fit_hdbscan",
  500, function(x, k) dbscan::hdbscan(x, k), function(x, k) fit_hdbscan(x, k),
  function(peer, ours) is_all_equal(sort(peer$hc$height), sort(ours$hc$height)),
  dist = TRUE
)

wide_task(
  "predict (HDBSCAN)",
  500, function(x, fits) predict(fits$peer, x, x),
  function(x, fits) predict(fits$ours, x),
  # Of equally near rows the reference takes any, which moves a few rating-scale rows.
  function(peer, ours) mean(peer == ours) > 0.9,
  given = function(x, k) {
    ties <- if (packageVersion("dbscan") < "1.2.1") "reached" else "row"
    list(peer = dbscan::hdbscan(x, 3), ours = fit_hdbscan(x, 3, ties))
  }
)
