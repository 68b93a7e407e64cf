# Signs are arbitrary, and the last component of centred wide data has no direction.
same_components <- function(peer, ours) {
  kept <- seq_len(min(ncol(peer$x), nrow(peer$x) - 1))
  is_all_equal(peer$sdev, ours$sdev) &&
    is_all_equal(abs(peer$x[, kept]), abs(ours$x[, kept])) &&
    is_all_equal(abs(peer$rotation[, kept]), abs(ours$rotation[, kept]))
}

pca_case <- function(name, title, n, p, rank = NULL) {
  speed_case(
    name, title,
    against = "`prcomp`", target = 8,
    data = function() overlapping_groups(n, p),
    peer = function(x) prcomp(x, scale. = TRUE, rank. = rank),
    ours = function(x) fit_pca(x, scale. = TRUE, rank. = rank),
    agree = same_components
  )
}

pca_case("pca-wide", "PCA, 1,000 x 4,000, scaled, rank 50", 1000, 4000, 50)
pca_case("pca-wide-all", "PCA, 1,000 x 4,000, scaled, all components", 1000, 4000)
pca_case("pca-tall", "PCA, 100,000 x 50, scaled, all components", 100000, 50)
