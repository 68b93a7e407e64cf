# Where kmeans() abandons a start on large data, ours goes on, and must end no higher.
kmeans_agrees <- function(peer, ours) {
  if (peer$abandoned) {
    return(ours$tot.withinss <= peer$tot.withinss * (1 + 1e-8))
  }
  identical(peer$cluster, ours$cluster) && is_all_equal(peer$withinss, ours$withinss)
}

watched_kmeans <- function(...) {
  abandoned <- FALSE
  fit <- withCallingHandlers(kmeans(...), warning = function(w) {
    abandoned <<- abandoned || grepl("Quick-TRANSfer", conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  c(fit, abandoned = abandoned)
}

kmeans_case <- function(name, title, target, n, p, k, nstart,
                        algorithm = "Hartigan-Wong") {
  speed_case(
    name, title,
    against = "`kmeans`", target = target,
    data = function() overlapping_groups(n, p, k),
    peer = function(x) watched_kmeans(x, k, 100, nstart, algorithm),
    ours = function(x) suppressWarnings(fit_kmeans(x, k, 100, nstart, algorithm)),
    agree = kmeans_agrees
  )
}

kmeans_case("kmeans-small", "k-means, 1,000 x 50, k = 5, 25 starts", 30, 1000, 50, 5, 25)
kmeans_case("kmeans-tall", "k-means, 100,000 x 20, k = 10, 5 starts", 30, 1e5, 20, 10, 5)
kmeans_case("kmeans-narrow", "k-means, 5,000 x 2, k = 6, 25 starts", 15, 5000, 2, 6, 25)
kmeans_case(
  "kmeans-wide", "k-means, 1,000 x 4,000, k = 5, 5 starts", 40, 1000, 4000, 5, 5
)
kmeans_case(
  "kmeans-gram", "k-means, 500 x 1,000, k = 5, 25 starts", 40, 500, 1000, 5, 25
)
kmeans_case(
  "kmeans-lloyd", "Lloyd, 100,000 x 20, k = 50, 100 steps", 20, 1e5, 20, 50, 1, "Lloyd"
)

scale_case(
  "kmeans-million", "k-means, 1,000,000 x 50, k = 20, 25 starts",
  limit_gb = 1.2, rows = 1e6,
  data = function(rows) overlapping_groups(rows, 50, 20),
  ours = function(x) fit_kmeans(x, 20)
)
