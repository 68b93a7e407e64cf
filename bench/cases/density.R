# Twenty round groups, far enough apart not to touch.
simulate_separate_groups <- function(n) {
  set.seed(1)
  group <- sample.int(20, n, TRUE) - 1
  cbind(group %% 5, group %/% 5) * 12 + rnorm(2 * n)
}

# The radius is a little off the median 4-NN distance, which is itself a distance.
add_median_radius <- function(x) {
  list(x = x, eps = median(knn_distances(x, 4)) * (1 + 1e-9))
}

define_dbscan_case <- function(name, title, target, data) {
  speed_case(
    name, title,
    against = "`dbscan`", target = target, data = data,
    peer = function(d) dbscan::dbscan(d$x, d$eps, 5),
    ours = function(d) fit_dbscan(d$x, d$eps, 5),
    agree = function(peer, ours) identical(peer$cluster, ours$cluster)
  )
}

define_dbscan_case(
  "dbscan-2", "DBSCAN, 200,000 x 2 (20 separate groups), eps 0.05", 5,
  function() list(x = simulate_separate_groups(2e5), eps = 0.05)
)

define_median_radius_case <- function(n, p, target) {
  rows <- format(n, big.mark = ",", scientific = FALSE)
  define_dbscan_case(
    paste0("dbscan-", p), paste0("DBSCAN, ", rows, " x ", p, ", median 4-NN radius"),
    target, function() add_median_radius(overlapping_groups(n, p))
  )
}

define_median_radius_case(1e5, 3, 5)
define_median_radius_case(5e4, 5, 5)
define_median_radius_case(2e4, 10, 5)
define_median_radius_case(1e4, 20, 5)
define_median_radius_case(1e4, 50, 25)

speed_case(
  "knn-distances", "4-NN distances, 10,000 x 50",
  against = "`kNNdist`", target = 20,
  data = function() overlapping_groups(1e4, 50),
  peer = function(x) dbscan::kNNdist(x, 4),
  ours = function(x) knn_distances(x, 4),
  agree = function(peer, ours) identical(peer, as.vector(ours))
)

score_reference_setting <- function(x, eps, minPts) {
  id <- dbscan::dbscan(x, eps, minPts)$cluster
  kept <- id > 0
  if (max(id) < 2) {
    return(c(NA, NA))
  }
  c(
    mean(cluster::silhouette(id[kept], dist(x[kept, ]))[, 3]),
    mclust::adjustedRandIndex(id[kept], attr(x, "group")[kept])
  )
}

speed_case(
  "dbscan-grid", "12 DBSCAN settings, scored, 5,000 x 50",
  against = "`dbscan`, `silhouette` and `adjustedRandIndex` in a loop", target = 30,
  data = function() {
    x <- overlapping_groups(5000, 50)
    eps <- quantile(knn_distances(x, 4), c(0.1, 0.25, 0.5, 0.75), names = FALSE)
    list(x = x, eps = eps, minPts = c(3, 5, 10))
  },
  peer = function(d) {
    grid <- expand.grid(d[c("eps", "minPts")])
    t(mapply(score_reference_setting, list(d$x), grid$eps, grid$minPts))
  },
  ours = function(d) tune_dbscan(d$x, d$eps, d$minPts, truth = attr(d$x, "group")),
  agree = function(peer, ours) is_all_equal(peer, cbind(ours$silhouette, ours$ari))
)

define_hdbscan_case <- function(name, title, target, p) {
  speed_case(
    name, title,
    against = "`hdbscan`", target = target,
    data = function() overlapping_groups(1e4, p),
    peer = function(x) dbscan::hdbscan(x, 10),
    ours = function(x) {
      # dbscan changed its order of tied merges in version 1.2.1.
      fit_hdbscan(x, 10, if (packageVersion("dbscan") < "1.2.1") "reached" else "row")
    },
    agree = function(peer, ours) {
      fields <- c("cluster", "membership_prob", "outlier_scores")
      is_all_equal(peer[fields], ours[fields])
    }
  )
}

define_hdbscan_case("hdbscan-2", "HDBSCAN, 10,000 x 2", 50, 2)
define_hdbscan_case("hdbscan-30", "HDBSCAN, 10,000 x 30", 10, 30)

define_dbscan_scale_case <- function(name, eps) {
  scale_case(
    name, paste("DBSCAN, 5,000,000 x 2, eps", eps),
    limit_gb = 1, rows = 5e6,
    data = function(rows) overlapping_groups(rows, 2, 20),
    ours = function(x) fit_dbscan(x, eps)
  )
}

define_dbscan_scale_case("dbscan-narrow", 0.002)
define_dbscan_scale_case("dbscan-wide", 1)

scale_case(
  "dbscan-repeats", "DBSCAN, 5,000,000 x 2, five distinct rows",
  limit_gb = 1, rows = 5e6,
  data = function(rows) matrix(rep_len(c(1, 2, 4, 8, 16), 2 * rows), rows),
  ours = function(x) fit_dbscan(x, 1.5)
)

scale_case(
  "hdbscan-million", "HDBSCAN, 1,000,000 x 2",
  limit_gb = 1, rows = 1e6,
  data = function(rows) overlapping_groups(rows, 2, 20),
  ours = function(x) fit_hdbscan(x, 10)
)

scale_case(
  "hdbscan-haversine", "HDBSCAN, 1,000,000 locations, haversine",
  limit_gb = 1, rows = 1e6,
  data = function(rows) 10 * overlapping_groups(rows, 2, 20),
  ours = function(x) fit_hdbscan(x, 10, metric = "haversine")
)

scale_case(
  "dbscan-cosine", "DBSCAN, 100,000 x 30, cosine",
  limit_gb = 1, rows = 1e5,
  data = function(rows) overlapping_groups(rows, 30, 20),
  ours = function(x) fit_dbscan(x, 0.1, metric = "cosine")
)
