distance_case <- function(name, title, target, n, p) {
  speed_case(
    name, title,
    against = "`dist`", target = target,
    data = function() overlapping_groups(n, p),
    peer = function(x) dist(x),
    ours = function(x) pairwise_distances(x),
    agree = function(peer, ours) identical(c(peer), c(ours))
  )
}

distance_case("distances-tall", "Distances, 10,000 x 50", 20, 10000, 50)
distance_case("distances-wide", "Distances, 1,000 x 4,000", 100, 1000, 4000)
