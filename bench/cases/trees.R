same_tree <- function(peer, ours) {
  identical(peer$merge, ours$merge) && identical(peer$order, ours$order) &&
    is_all_equal(peer$height, ours$height)
}

stored_tree_case <- function(name, title, method) {
  speed_case(
    name, title,
    against = "fastcluster", target = 2,
    data = function() pairwise_distances(overlapping_groups(10000, 50)),
    peer = function(d) fastcluster::hclust(d, method),
    ours = function(d) fit_hclust(d, method),
    agree = same_tree
  )
}

stored_tree_case("tree-ward-dist", "Ward tree from a `dist` of 10,000", "ward.D2")
stored_tree_case("tree-average-dist", "Average tree from a `dist` of 10,000", "average")

speed_case(
  "tree-ward-data", "Ward tree from 10,000 x 50",
  against = "`dist` and `hclust`", target = 10,
  data = function() overlapping_groups(10000, 50),
  peer = function(x) stats::hclust(dist(x), "ward.D2"),
  ours = function(x) fit_hclust(x, "ward.D2"),
  agree = same_tree
)

speed_case(
  "silhouette", "Silhouette from 10,000 x 50",
  against = "`dist` and `silhouette`", target = 40,
  data = function() overlapping_groups(10000, 50),
  peer = function(x) cluster::silhouette(attr(x, "group"), dist(x)),
  ours = function(x) silhouette_widths(attr(x, "group"), x),
  agree = function(peer, ours) is_all_equal(peer[, 1:3], ours[, 1:3])
)

speed_case(
  "cophenetic", "Cophenetic correlation from a `dist` of 10,000",
  against = "`cor` and `cophenetic`", target = 30,
  data = function() {
    d <- pairwise_distances(overlapping_groups(10000, 50))
    list(d = d, tree = fit_hclust(d, "average"))
  },
  peer = function(given) cor(given$d, cophenetic(given$tree)),
  ours = function(given) cophenetic_correlation(given$tree, given$d),
  agree = is_all_equal
)

tree_scale_case <- function(name, title, ours) {
  scale_case(
    name, paste(title, "from 100,000 x 20"),
    limit_gb = 0.5, rows = 1e5,
    data = function(rows) overlapping_groups(rows, 20), ours = ours
  )
}

tree_scale_case("tree-ward-large", "Ward tree", function(x) fit_hclust(x, "ward.D2"))
tree_scale_case("tree-single-large", "Single tree", function(x) fit_hclust(x, "single"))
tree_scale_case("silhouette-large", "Silhouette", function(x) {
  silhouette_widths(attr(x, "group"), x)
})
tree_scale_case("cophenetic-large", "Ward tree and cophenetic correlation", function(x) {
  cophenetic_correlation(fit_hclust(x, "ward.D2"), x)
})
