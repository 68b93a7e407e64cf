# A wider search for disagreement with stats::kmeans() than the tests have time for.
#   Rscript bench/checks/kmeans-agreement.R [first seed] [last seed]

library(steadyclust)
source("tests/testthat/helper-data.R")
source("tests/testthat/helper-kmeans.R")

given <- as.integer(commandArgs(trailingOnly = TRUE))
seeds <- if (length(given) == 2) given[[1]]:given[[2]] else 1:5000
compared <- vapply(seeds, function(seed) {
  set.seed(seed)
  n <- sample(c(8, 20, 65, 150, 400, 1500), 1)
  x <- make_degenerate_data(seed, n, sample(c(1:4, 7, 9, 17, 50), 1))
  k <- min(sample(c(1:10, 17, 40), 1), nrow(unique(x)), n - 1)
  expect_same_kmeans(
    x, k, seed,
    nstart = sample(c(1, 4), 1), iter.max = sample(c(2, 10, 100), 1),
    algorithm = sample(c("Hartigan-Wong", "Lloyd", "MacQueen"), 1, prob = c(3, 1, 1))
  )
}, NA)
cat(sum(compared), "fits agree; kmeans() gave up on", sum(!compared), "more.\n")
