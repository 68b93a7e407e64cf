# Compares trees and medoids with their references on many more tied data sets than the
# tests have time for.
#
#   Rscript bench/checks/tree-agreement.R [sets]

library(steadyclust)

sets <- as.integer(c(commandArgs(TRUE), 1000)[[1]])
linkages <- c(
  "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"
)

tied_distances <- function(seed) {
  set.seed(seed)
  n <- sample(5:150, 1)
  x <- matrix(sample.int(sample(2:9, 1), n * sample.int(6, 1), TRUE), n)
  switch(1 + seed %% 5,
    dist(x),
    dist(x / 10, "manhattan"),
    dist(x / 3, "maximum"),
    dist(x)^2,
    as.dist(matrix(sample.int(sample(2:40, 1), n * n, TRUE) / 10, n))
  )
}

same_medoids <- function(d, k) {
  ours <- tryCatch(fit_pam(d, k), steadyclust_error_too_many_clusters = function(e) NULL)
  if (is.null(ours)) {
    return(nrow(unique(as.matrix(d))) < k)
  }
  fields <- c("id.med", "clustering", "objective", "isolation", "clusinfo", "silinfo")
  isTRUE(all.equal(ours[fields], cluster::pam(d, k)[fields], tolerance = 1e-12))
}

differences <- unlist(lapply(seq_len(sets), function(seed) {
  d <- tied_distances(seed)
  same <- vapply(linkages, function(method) {
    identical(fit_hclust(d, method)[1:3], hclust(d, method)[1:3])
  }, NA)
  same[["pam"]] <- same_medoids(d, sample.int(min(attr(d, "Size") - 1, 10), 1))
  sprintf("%s with seed %d", names(which(!same)), seed)
}))
writeLines(c(differences, paste(length(differences), "differences in", sets, "sets")))
quit(status = as.integer(length(differences) > 0))
