# The computation of each teaching analysis that the vignettes reproduce, by a toolkit of
# helper-toolkits.R. The tests hold the figures, and bench/chapters.R times both toolkits.

# `tcga` is a cohort from example_data().
run_tcga_chapter <- function(toolkit, tcga) {
  subtype <- tcga$metadata$subtype
  pca <- toolkit$pca(tcga$expression, 50)
  shares <- pca$sdev^2 / sum(pca$sdev^2)
  x <- pca$x
  space <- toolkit$space(x)
  ari <- function(labels) {
    if (max(labels) < 2) NA else toolkit$ari(labels[labels > 0], subtype[labels > 0])
  }
  score_labels <- function(labels) {
    width <- if (max(labels) < 2) NA else mean(toolkit$widths(labels, space))
    list(sizes = tabulate(labels), silhouette = width, ari = ari(labels))
  }

  withr::local_seed(1)
  fits <- lapply(1:8, function(k) toolkit$kmeans(x, k, 25))
  widths <- vapply(fits[-1], function(fit) mean(toolkit$widths(fit$cluster, space)), 0)
  set.seed(5381)
  two <- toolkit$kmeans(x, 2, 25)$cluster
  five <- toolkit$kmeans(x, 5, 25)$cluster
  linkages <- c("single", "complete", "average", "ward.D2")
  trees <- lapply(linkages, function(linkage) toolkit$tree(space, linkage))

  eps <- round(stats::quantile(toolkit$knn(x, 4), 0.1, names = FALSE))
  dense <- toolkit$dbscan(x, eps, 5)
  settings <- expand.grid(minPts = c(3, 5, 10), eps = round(eps * c(33, 35, 36, 38) / 33))
  grid <- t(mapply(function(eps, minPts) {
    labels <- toolkit$dbscan(x, eps, minPts)
    c(eps, minPts, max(labels), sum(labels == 0), ari(labels))
  }, settings$eps, settings$minPts))
  markers <- c("ESR1", "ERBB2", "MKI67", "FOXA1", "AURKA", "EGFR", "PGR", "CDH1")
  markers <- intersect(markers, colnames(tcga$expression))

  list(
    subtypes = as.vector(table(subtype)), shares = shares[1:2],
    components = c(sum(cumsum(shares) < 0.8), sum(cumsum(shares) < 0.9)) + 1,
    elbow = vapply(fits, `[[`, 0, "tot.withinss"), best_k = which.max(widths) + 1,
    two = score_labels(two), five = score_labels(five),
    cophenetic = vapply(trees, toolkit$cophenetic, 0, space),
    ward = score_labels(toolkit$cut(trees[[4]], 5)),
    dbscan = c(
      list(counts = c(eps, max(dense), sum(dense == 0))), score_labels(dense)[-1]
    ),
    grid = grid, best_setting = grid[which.max(grid[, 5]), ], markers = length(markers),
    marker_means = rowsum(tcga$expression[, markers], five) / tabulate(five)
  )
}

# A round group, a long one at `height`, and 15 scattered points, clustered three ways.
run_three_definitions <- function(toolkit, height) {
  withr::local_seed(8)
  x <- rbind(
    cbind(stats::rnorm(100, 0, 0.4), stats::rnorm(100, 0, 0.4)),
    cbind(stats::rnorm(100, 3, 2), stats::rnorm(100, height, 0.2)),
    cbind(stats::runif(15, -2, 7), stats::runif(15, -2, 4))
  )
  labels <- cbind(
    toolkit$kmeans(x, 2, 25)$cluster, toolkit$mixture(x, 2)$classification,
    toolkit$dbscan(x, 0.5, 5)
  )
  list(
    ari = apply(labels[1:200, ], 2, toolkit$ari, rep(1:2, each = 100)),
    outliers = sum(labels[201:215, 3] == 0)
  )
}

# `profiles` has the seven measures of the complete students. The exercises are included.
run_wellbeing_chapter <- function(toolkit, profiles) {
  mixture <- function(x, G) {
    fit <- toolkit$mixture(x, G)
    labels <- unname(fit$classification)
    list(model = fit$modelName, bic = unname(fit$bic), labels = labels)
  }
  x <- toolkit$scale(profiles)
  space <- toolkit$space(x)
  best <- mixture(x, 1:8)
  withr::local_seed(123)
  means <- toolkit$kmeans(x, 4, 25)$cluster
  dense <- lapply(c(2, 1.2, 1.6, 2.4), toolkit$dbscan, x = x, minPts = 8)
  list(
    best = best, ari = toolkit$ari(best$labels, means),
    silhouettes = c(
      mean(toolkit$widths(means, space)), mean(toolkit$widths(best$labels, space))
    ),
    reach = toolkit$knn(x, 7), dense = dense,
    waiting = mixture(datasets::faithful$waiting, 1:9),
    quakes = toolkit$dbscan(datasets::quakes[c("long", "lat")], 1.5, 10),
    near = run_three_definitions(toolkit, 1.4), apart = run_three_definitions(toolkit, 3),
    four = mixture(x, 4), refit = mixture(x[dense[[1]] > 0, ], 1:8),
    ward = toolkit$ari(best$labels, toolkit$cut(toolkit$tree(space, "ward.D2"), 3))
  )
}

# Choosing and assessing clusters of the lines of known type. The paired subsamples are
# left out, since no reference package has them.
run_nci60_chapter <- function(toolkit, nci60) {
  known <- !is.na(nci60$metadata$type)
  x <- toolkit$pca(nci60$expression[known, ], 15)$x
  space <- toolkit$space(x)
  labels <- lapply(2:10, function(k) {
    withr::with_seed(42 + k, unname(toolkit$kmeans(x, k, 50)$cluster))
  })
  widths <- lapply(labels, toolkit$widths, space)
  k <- c(2, 5, 10)
  ward <- lapply(k, toolkit$cut, tree = toolkit$tree(space, "ward.D2"))
  agreement <- function(others) {
    c(
      mapply(toolkit$ari, labels[k - 1], others),
      mapply(toolkit$ami, labels[k - 1], others)
    )
  }
  list(
    silhouettes = vapply(widths, mean, 0),
    negative = Map(function(id, width) sort(id[width < 0]), labels, widths)[k - 1],
    gap = withr::with_seed(42, toolkit$gap(x, 10, 100, 50)),
    pac = toolkit$pac(x, 10, 500, 42),
    jaccard = lapply(k, function(k) withr::with_seed(42, toolkit$jaccard(x, k, 300, 50))),
    with_type = agreement(list(nci60$metadata$type[known])), with_ward = agreement(ward),
    first_of_five = nci60$metadata$type[known][labels[[4]] == 1]
  )
}

# Components, trees and k-means of all the lines, and the components of USArrests.
run_nci60_labs <- function(toolkit, nci60) {
  x <- toolkit$scale(nci60$expression)
  pca <- toolkit$pca(nci60$expression, 7)
  cut_sizes <- function(x, k) {
    tabulate(toolkit$cut(toolkit$tree(toolkit$space(x), "complete"), k))
  }
  withr::local_preserve_seed()
  kind <- RNGkind()[[3]]
  withr::defer(RNGkind(sample.kind = kind))
  suppressWarnings(RNGkind(sample.kind = "Rounding"))
  set.seed(2)
  means <- toolkit$kmeans(x, 5, 20)
  list(
    sdev = pca$sdev[1:5], genes = cut_sizes(x, 5), components = cut_sizes(pca$x, 7),
    sizes = means$size, withinss = means$tot.withinss,
    arrests = toolkit$pca(datasets::USArrests)$sdev
  )
}

# A tree and repeated k-means, from NCI60 transposed to a table with a column per sample.
run_nci60_samples <- function(toolkit, wide) {
  x <- toolkit$samples(wide)
  withr::local_seed(1)
  runs <- replicate(6, toolkit$kmeans(x, 4, 50)$cluster)
  list(
    tree = toolkit$cut(toolkit$tree(toolkit$space(x), "ward.D2"), 4), kmeans = runs[, 1],
    repeats = apply(runs[, -1], 2, toolkit$ari, runs[, 1])
  )
}

make_genes_by_samples <- function(expression) {
  data.frame(ID = paste0("gene", seq_len(ncol(expression))), t(expression))
}
