# fastcluster breaks ties differently, so only the heights are compared.
define_single_linkage_case <- function(name, title, make_data) {
  speed_case(
    name, title,
    against = "fastcluster", target = 2,
    data = make_data,
    peer = function(d) fastcluster::hclust(d, "single"),
    ours = function(d) fit_hclust(d, "single"),
    agree = function(peer, ours) identical(peer$height, ours$height)
  )
}

define_single_linkage_case(
  "tree-single-sorted", "Single tree from a sorted `dist` of 10,000",
  function() pairwise_distances(sort(overlapping_groups(10000, 1)))
)
define_single_linkage_case(
  "tree-single-constant", "Single tree from a constant `dist` of 10,000",
  function() pairwise_distances(seq_len(10000), "binary") + 1
)
