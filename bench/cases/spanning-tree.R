# quitefastmst gives only the edges of the tree, so only their lengths are compared.
speed_case(
  "spanning-single", "Single tree from 250,000 x 2",
  against = "`quitefastmst::mst_euclid`", target = 2,
  data = function() overlapping_groups(250000, 2),
  peer = function(x) quitefastmst::mst_euclid(x),
  ours = function(x) fit_hclust(x, "single"),
  agree = function(peer, ours) is_all_equal(sort(peer$mst.dist), ours$height)
)

speed_case(
  "spanning-hdbscan", "HDBSCAN, 250,000 x 2, `minPts = 10`",
  against = "the same with `M = 9`, which gives only the tree", target = 2,
  data = function() overlapping_groups(250000, 2),
  peer = function(x) quitefastmst::mst_euclid(x, M = 9),
  ours = function(x) fit_hdbscan(x, 10),
  agree = function(peer, ours) is_all_equal(sort(peer$mst.dist), ours$hc$height)
)
