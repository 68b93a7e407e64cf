# Scores find_clusters() on the labelled sets in STEADYCLUST_DATA, for docs/choosing-k.md.
#   Rscript bench/choose-k/real.R [SEED ...]
# With two seeds, it also gives the agreement between their answers.

library(steadyclust)

directory <- file.path(Sys.getenv("STEADYCLUST_DATA"), "labelled")
index <- read.csv(file.path(directory, "index.csv"))
seeds <- as.integer(commandArgs(trailingOnly = TRUE))
if (length(seeds) == 0) seeds <- 1L

compute_ari <- function(a, b) cluster_agreement(as.integer(a), as.integer(b))$ari

# Class 0 is noise, and is not scored.
compute_best_ari <- function(result, classes) {
  labels <- cluster_labels(result)
  max(vapply(classes, function(each) compute_ari(labels[each != 0], each[each != 0]), 0))
}

score_set <- function(name) {
  set <- readRDS(file.path(directory, paste0(name, ".rds")))
  set.seed(1)
  rows <- sample.int(nrow(set$x), min(nrow(set$x), 3000))
  x <- unname(set$x[rows, , drop = FALSE])
  classes <- lapply(set$labels, `[`, rows)
  results <- lapply(seeds, function(seed) {
    set.seed(seed)
    suppressMessages(suppressWarnings(find_clusters(x, scale = set$scale, reps = 2)))
  })
  first <- results[[1]]
  best_split <- if (is.null(first$segments)) first else first$segments$fit
  data.frame(
    returned = compute_best_ari(first, classes),
    best_split = compute_best_ari(best_split, classes), called_one = first$k == 1,
    seed_agreement = if (length(seeds) > 1) {
      compute_ari(cluster_labels(first), cluster_labels(results[[2]]))
    } else {
      NA
    }
  )
}

scores <- do.call(rbind, lapply(index$name, score_set))
is_real <- !index$kind %in% c("one-class", "synthetic")
print(aggregate(scores, list(kind = index$kind), mean), digits = 2, row.names = FALSE)
print(colMeans(scores[is_real, ]), digits = 3)
cat("Clear sets called 1:", sum(scores$called_one[is_real & index$clear]), "\n")
