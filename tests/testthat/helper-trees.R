all_linkages <- c(
  "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"
)

get_tree_fields <- function(tree) unclass(tree)[c("merge", "height", "order")]

# hclust() on what fit_hclust() documents for data.
fit_reference_tree <- function(x, method, metric = "euclidean") {
  if (!method %in% c("median", "centroid")) {
    return(hclust(dist(x, metric), method))
  }
  tree <- hclust(dist(x, metric)^2, method)
  tree$height <- sqrt(tree$height)
  tree
}

# Distances from a few values, with no geometry behind them.
make_tied_dist <- function(seed, n, values = 4) {
  withr::local_seed(seed)
  stats::as.dist(matrix(sample.int(values, n * n, TRUE) / 10, n))
}

# Numbers, categories, ordered levels and logical values, with a share of them missing.
make_mixed_table <- function(seed, n = 90, missing = 0) {
  withr::local_seed(seed)
  x <- data.frame(
    age = round(rnorm(n, 40, 12)), colour = factor(sample(letters[1:4], n, TRUE)),
    smokes = runif(n) < 0.3, income = rlnorm(n, 10),
    grade = ordered(sample(c(1, 2, 4), n, TRUE), 1:5), flat = 7L
  )
  for (j in 2:5) x[[j]][runif(n) < missing] <- NA
  x
}

compute_daisy_gower <- function(x, ...) cluster::daisy(x, "gower", warnType = FALSE, ...)
