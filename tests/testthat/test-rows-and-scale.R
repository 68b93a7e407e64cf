# A result reads a table on its own scale, and matches rows by identity.

make_id_table <- function() {
  withr::local_seed(1)
  group <- rep(1:3, each = 30)
  data.frame(
    pid = sprintf("P%03d", sample(90)), a = c(0, 8, 0)[group] + rnorm(90),
    b = c(0, 0, 80)[group] + rnorm(90, sd = 10)
  )
}

find_three_clusters <- function(x, ..., FUN = fit_kmeans) {
  withr::with_seed(1, find_clusters(x, ..., FUN = FUN, k = 3, reps = 2))
}

test_that("a raw table is evaluated on the clustered scale", {
  withr::local_seed(1)
  result <- find_clusters(USArrests, FUN = fit_kmeans, k = 4, reps = 2)
  widths <- silhouette_widths(result, USArrests)[, "sil_width"]
  expect_equal(mean(widths), 0.3397, tolerance = 1e-3)
  expect_equal(compare_clusterings(USArrests, result)$silhouette, mean(widths))
  stability <- bootstrap_stability(USArrests, clusters = result, reps = 30)
  expect_gt(min(stability$summary$jaccard), 0.8)
  tree <- find_three_clusters(USArrests, FUN = fit_hclust)$fit
  expect_equal(
    cophenetic_correlation(tree, USArrests), cor(dist(scale(USArrests)), cophenetic(tree))
  )
  fit <- fit_kmeans(prepare_features(iris[1:4]), 3)
  expect_equal(cluster_quality(fit, iris)$wss, fit$tot.withinss)
})

test_that("a sorted or merged table gets each row's own label", {
  table <- make_id_table()
  order <- order(table$pid)
  sorted <- tibble::as_tibble(table[order, ])
  fits <- list(find_three_clusters(table, id = "pid"), fit_pam(table[-1], 3))
  for (fit in fits) {
    expected <- unname(cluster_labels(fit))[order]
    for (data in list(table[order, ], sorted, merge(table["pid"], table), sorted[-1])) {
      expect_identical(augment(fit, data)$.cluster, expected)
      expect_identical(plot_clusters(fit, data)$data$cluster, expected)
    }
  }
  expect_message(added <- augment(fit, table[order, "pid", drop = FALSE]), "row numbers")
  expect_identical(added$.cluster, expected)
})

test_that("a second table of outcomes is matched on the id column", {
  table <- make_id_table()
  outcomes <- data.frame(pid = table$pid, y = rep(1:3, each = 30) + sin(1:90) / 9)
  sorted <- tibble::as_tibble(outcomes[order(outcomes$pid), ])
  result <- find_three_clusters(table, id = "pid", outcomes = sorted)
  expect_identical(result$outcomes, list(y = outcomes$y))
  tests <- describe_clusters(result, table, sorted)$tests
  expect_identical(tests$outcome, "y")
  expect_lt(tests$p_value, 1e-50)
})

test_that("names that nearly match are never matched by index", {
  labels <- stats::setNames(rep(1:3, 20), sprintf("TUM-%02d", 1:60))
  x <- matrix(labels + sin(1:120) / 9, 60, dimnames = list(names(labels), NULL))
  other <- sort(labels)
  names(other)[[1]] <- "typo"
  expect_warning(agreement <- cluster_agreement(labels, other), '"TUM-01".*"typo"')
  expect_identical(agreement[c("ari", "n")], list(ari = 1, n = 59L), ignore_attr = TRUE)
  expect_warning(
    described <- describe_clusters(labels, x, list(y = other * 2)), "typo"
  ) |>
    suppressWarnings()
  expect_equal(described$outcomes$estimate, c(2, 4, 6))
  names(other) <- make.names(names(other))
  expect_refused(cluster_agreement(labels, other), "rows", "TUM-01.*TUM\\.")
  expect_refused(describe_clusters(labels, x, list(y = other)), "rows")
  expect_refused(plot_heatmap(x, labels, list(y = other)), "rows")
})

test_that("other rows of the same count are an error", {
  fit <- fit_pam(USArrests[1:25, ], 2)
  for (verb in list(augment, cluster_quality, describe_clusters, plot_clusters)) {
    expect_refused(verb(fit, USArrests[26:50, ]), "rows")
  }
  unnamed <- unname(as.matrix(USArrests))
  expect_refused(cluster_quality(fit_pam(unnamed[1:25, ], 2), unnamed[26:50, ]), "rows")
})

test_that("raw ratings get the labels of a fit on scaled ratings", {
  withr::local_seed(1)
  means <- rbind(c(2, 2, 4), c(4, 2, 2), c(3, 4, 4))[rep(1:3, each = 30), ]
  ratings <- as.data.frame(pmin(pmax(round(means + rnorm(270, sd = 0.5)), 1), 5))
  forms <- list(
    scale(ratings), sapply(ratings, scale),
    replace(ratings, TRUE, lapply(ratings, scale)),
    as.data.frame(lapply(ratings, function(item) (item - mean(item)) / sd(item)))
  )
  for (scaled in forms) {
    fit <- fit_kmeans(scaled, 3)
    expect_identical(predict(fit, ratings), fit$cluster)
    mixture <- suppressWarnings(fit_gmm(scaled, 3, "EII"))
    expect_equal(predict(mixture, ratings)$classification, mixture$classification)
  }
})

test_that("a mark decides the scale, and I() overrides it", {
  expect_refused(predict(fit_pam(iris[1:4], 3), prepare_features(iris[1:4])), "scale")
  result <- find_three_clusters(make_id_table(), id = "pid")
  expect_identical(predict(result, I(as.matrix(result$features))), cluster_labels(result))
})

test_that("a change to prepared values drops their mark", {
  x <- prepare_features(iris[1:4])
  changed <- x
  changed[, 2] <- 3 * changed[, 2]
  expect_identical(attributes(changed), attributes(as.matrix(x)))
  for (values in list(changed, pmin(x, 1), pmin(x, 1)[1:90, 1:3], rbind(x, x), t(t(x)))) {
    fit <- fit_pam(values, 3)
    expect_length(fit$input$blueprint$steps, 0)
    expect_equal(c(
      describe_clusters(rep(1, nrow(values)), values)$means
    ), colMeans(values),
      ignore_attr = TRUE
    )
  }
  expect_refused(prepare_features(iris, like = fit), "argument", "unprepared")
})

test_that("scale() attributes of the other axis are ignored", {
  for (columns in c(8, 12)) {
    genes <- make_blobs(12, columns) + 5
    labels <- rep(1:2, 6)
    x <- t(scale(t(genes)))
    expect_equal(
      describe_clusters(labels, x)$means, rowsum(x, labels) / 6, ignore_attr = TRUE
    )
    expect_s3_class(plot_heatmap(x), "ggplot")
  }
})

test_that("predict() warns of a cohort outside the training data", {
  x <- make_blobs(300, 40)
  fits <- list(
    fit_kmeans(x[1:150, ], 3), fit_pam(x[1:150, ], 3), fit_gmm(x[1:150, ], 3, "EEI"),
    find_three_clusters(x[1:150, ], FUN = fit_hclust, method = "ward.D2")
  )
  for (fit in fits) {
    expect_no_warning(predict(fit, x[151:300, ]))
    expect_warning(predict(fit, x[151:300, ] + 1.5), "outside the training data")
  }
})

test_that("an error about repeated column names blames the table that has them", {
  x <- `colnames<-`(make_blobs(30, 3), c("a", "a", "b"))
  expect_refused(predict(fit_pam(x, 2), x[, 3:1]), "columns", "fit's data has more")
  expect_refused(predict(fit_pam(x[, 2:3], 2), x), "columns", "`newdata` has more")
})

test_that("augment() gives class probabilities, aligned and named", {
  fit <- suppressMessages(fit_gmm(airquality[1:4], 2, "VVI", na = "omit"))
  added <- augment(relabel_clusters(fit, c(High = 2, Low = 1)), airquality)
  is_complete <- complete.cases(airquality[1:4])
  expect_identical(!is.na(added$.prob_High), is_complete)
  expect_equal(added$.prob_High[is_complete], unname(fit$z[, 2]))
  expect_identical(added$.prob_Low > 0.5, added$.class == "Low")
})

test_that("new columns are converted to the fit's units and levels, or refused", {
  x <- data.frame(wait = as.difftime(c(1:20, 101:120), units = "hours"), z = sin(1:40))
  fit <- fit_pam(x, 2)
  units(x$wait) <- "days"
  expect_identical(predict(fit, x), fit$clustering)
  people <- data.frame(sex = factor(c("F", "M")), age = c(21:40, 61:80))
  renamed <- transform(people, sex = factor(sex, labels = c("Female", "Male")))
  expect_refused(
    predict(fit_pam(people, 2, "gower"), renamed), "type", '"Female" and "Male"'
  )
})

test_that("a tree predicts by a rule that suits its linkage", {
  angle <- seq(0, 2 * pi, length.out = 150)
  rings <- rep(c(1, 4), each = 150) * cbind(x = cos(angle), y = sin(angle))
  result <- find_clusters(rings, FUN = fit_hclust, method = "single", k = 2, reps = 2)
  expect_identical(predict(result, rings), cluster_labels(result))
  expect_identical(predict(result, rings * 1.01), cluster_labels(result))
  result <- find_three_clusters(USArrests, FUN = fit_hclust)
  expect_identical(predict(result, USArrests), cluster_labels(result))
})

test_that("assign_clusters() uses the fit's metric, and leaves outliers unassigned", {
  result <- find_three_clusters(iris[1:4])
  assigned <- assign_clusters(result, iris[1:4], iris[1:4])
  expect_identical(cluster_labels(assigned), cluster_labels(result))

  x <- make_blobs(200, 300) * rep(sqrt(1:300), each = 200) +
    rep(5 + sin(1:300), each = 200)
  training <- x[1:100, ]
  cohort <- x[101:200, ]
  centred <- sweep(cohort, 2, apply(cohort, 2, median))
  noise <- withr::with_seed(1, matrix(rnorm(30000), 100))
  for (metric in c("euclidean", "pearson")) {
    fit <- fit_pam(prepare_features(training), 3, metric)
    expect_false(anyNA(assign_clusters(fit, training, cohort)$.cluster))
    for (new in list(centred, noise)) {
      expect_message(assigned <- assign_clusters(fit, training, new), "I\\(")
      expect_true(all(is.na(assigned$.cluster)))
    }
  }
})

test_that("plain labels need the method that produced them", {
  expect_refused(
    bootstrap_stability(iris[1:4], clusters = iris$Species), "argument", "FUN"
  )
})

test_that("ids may repeat in new rows, and may differ between waves", {
  skip_if_not_installed("haven")
  table <- make_id_table()
  result <- find_three_clusters(table, id = "pid")
  expect_identical(
    predict(result, table[c(1, 1, 90), ]), cluster_labels(result)[c(1, 1, 90)]
  )
  later <- find_three_clusters(table[seq(90, 1, by = -2), ], id = "pid")
  agreement <- cluster_agreement(result, later)
  expect_identical(agreement[c("ari", "n")], list(ari = 1, n = 45L), ignore_attr = TRUE)
  table$pid <- haven::labelled(1e5 * 1:90, c(first = 1e5))
  expect_identical(rownames(prepare_features(table, id = "pid"))[[1]], "100000")
})

test_that("a consensus passes its names to its tree, and needs k to be named", {
  withr::local_seed(1)
  consensus <- consensus_cluster(scale(USArrests), k = 2:4, reps = 10)
  names <- c(D = 4, C = 3, B = 2, A = 1)
  expect_refused(relabel_clusters(consensus, names), "argument", "`k`")
  named <- relabel_clusters(consensus, names, k = 4)
  expect_identical(cluster_labels(consensus_tree(named), k = 4), cluster_labels(named))
  expect_identical(cluster_colours(consensus_tree(named)), cluster_colours(named))
})

test_that("features and outcomes take tidyselect expressions", {
  expected <- find_three_clusters(iris, features = 3:4, outcomes = "Species")
  actual <- find_three_clusters(iris, features = starts_with("Petal"), outcomes = Species)
  expect_identical(actual[c("features", "outcomes")], expected[c("features", "outcomes")])
  expect_identical(
    colnames(prepare_features(iris, features = -Species)), names(iris)[1:4]
  )
  expect_refused(prepare_features(iris, features = c(Petal.Width, no_such)), "columns")
})

test_that("a median-centred tumour cohort is unassigned, and the raw one is not", {
  skip_without_example("tcga_brca_subset")
  genes <- example_data("tcga_brca_subset")$expression
  x <- prepare_features(
    genes[c(TRUE, FALSE), ], top = 500, center = "median", scale = FALSE
  )
  fit <- withr::with_seed(1, fit_kmeans(x, 4))
  cohort <- genes[c(FALSE, TRUE), ]
  centred <- sweep(cohort, 2, apply(cohort, 2, median))
  for (metric in c("euclidean", "pearson")) {
    expect_false(anyNA(assign_clusters(fit, x, cohort, metric)$.cluster))
    expect_false(anyNA(assign_clusters(fit, x, I(centred), metric)$.cluster))
    expect_message(assigned <- assign_clusters(fit, x, centred, metric), "I\\(")
    expect_gt(mean(is.na(assigned$.cluster)), 0.95)
  }
})

test_that("row hashes tell rows apart, and survive rounding error", {
  lattice <- as.matrix(expand.grid(rep(list(c(0, 1, 2, -1, 0.5)), 7)))
  hashes <- cpp_hash_rows(lattice, 7L)
  expect_identical(anyDuplicated(hashes), 0L)
  expect_identical(cpp_hash_rows(lattice * (1 + 2^-50), 7L), hashes)
  expect_identical(cpp_hash_rows(cbind(-0, NA), 2L), cpp_hash_rows(cbind(0, NaN), 2L))
})
