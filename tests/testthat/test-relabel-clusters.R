make_sized_groups <- function() make_three_groups()[c(1:10, 31:50, 61:90), ]

test_that("names and order reach every table, print and prediction", {
  x <- make_sized_groups()
  withr::local_seed(1)
  fits <- list(
    fit_kmeans(x, 3), fit_gmm(x, 3), fit_dbscan(x, 3), fit_hdbscan(x, 5), fit_pam(x, 3)
  )
  for (fit in fits) {
    own <- as.integer(cluster_labels(fit))[c(60, 1, 11)]
    expected <- c("Large", "Small", "Middle")
    named <- relabel_clusters(fit, setNames(own, expected))
    labels <- factor(rep(c("Small", "Middle", "Large"), c(10, 20, 30)), expected)
    verdict <- function(table) table[[intersect(c(".cluster", ".class"), names(table))]]

    expect_identical(cluster_labels(named), labels)
    expect_identical(cluster_table(named)$cluster, labels)
    expect_identical(verdict(augment(named, x)), labels)
    expect_identical(verdict(augment(named, newdata = x[60:1, ])), rev(labels))
    expect_identical(assign_clusters(named, x, x, "euclidean")$.cluster, labels)
    expect_equal(tidy(named)$size, c(30, 10, 20))
    expect_identical(rownames(describe_clusters(named, x)$means), expected)
    expect_identical(rownames(cluster_agreement(named, fit)$table), expected)
    expect_output(print(named), "Large.*Small.*Middle")
    expect_output(print(silhouette_widths(named, x)), "Large.*Small.*Middle")
    expect_identical(predict(named, x), predict(fit, x))
  }
})

test_that("some clusters can be named, renamed or only reordered", {
  x <- make_sized_groups()
  fit <- fit_kmeans(x, x[c(1, 11, 60), ])
  sizes <- function(fit) c(table(cluster_labels(fit)))
  named <- relabel_clusters(fit, c(Large = 3))
  expect_identical(sizes(named), c(Large = 30L, "1" = 10L, "2" = 20L))
  named <- relabel_clusters(named, c(Small = 1, Big = 3))
  expect_identical(sizes(named), c(Small = 10L, Big = 30L, "2" = 20L))
  named <- relabel_clusters(named, c(Huge = "Big"))
  expect_identical(sizes(named), c(Huge = 30L, Small = 10L, "2" = 20L))
  expect_identical(
    sizes(relabel_clusters(named, 1:3)), c(Small = 10L, "2" = 20L, Huge = 30L)
  )
  expect_identical(
    sizes(relabel_clusters(fit, letters[1:3])), c(a = 10L, b = 20L, c = 30L)
  )
})

test_that("a tree stays plain and remembers its cut, and labels become a factor", {
  tree <- relabel_clusters(fit_hclust(make_sized_groups()), c(C = 3, B = 2, A = 1))
  expect_identical(class(tree), "hclust")
  expect_identical(c(table(cluster_labels(tree))), c(C = 30L, B = 20L, A = 10L))
  expect_identical(levels(cluster_labels(tree, 2)), c("1", "2"))
  expect_identical(
    relabel_clusters(c(a = 7, b = 5, c = NA), c(High = 7, Low = 5)),
    factor(c(a = "High", b = "Low", c = NA), c("High", "Low"))
  )
})

test_that("names that would mislead are refused", {
  labels <- c(1, 2, 3)
  expect_refused(relabel_clusters(labels, c(A = 4)), "argument", "no cluster")
  expect_refused(relabel_clusters(labels, c(A = 1, B = 1)), "argument", "twice")
  expect_refused(relabel_clusters(labels, c(A = 1, A = 2)), "argument", "of its own")
  expect_refused(relabel_clusters(labels, c("2" = 1)), "argument", "of its own")
  expect_refused(relabel_clusters(labels, c(noise = 1)), "argument", "noise")
  expect_refused(relabel_clusters(labels, c("1" = "A")), "argument", "on the left")
})

test_that("cluster_table() has a row for each row of the user's table", {
  tree <- fit_hclust(USArrests)
  table <- cluster_table(tree, 2:3)
  expect_named(table, c("sample", "cluster_2", "cluster_3"))
  expect_identical(table$sample, rownames(USArrests))
  expect_identical(as.integer(table$cluster_3), unname(cutree(tree, 3)))

  x <- suppressMessages(prepare_features(airquality[1:4], na = "omit"))
  table <- cluster_table(fit_hclust(x), 2)
  expect_identical(table$sample, 1:153)
  expect_identical(is.na(table$cluster), !complete.cases(airquality))
  expect_refused(cluster_table(tree), "argument", "`k`")
})

test_that("names reach the tables of a k-means fit whose last cluster is empty", {
  centres <- rbind(c(0, 0), c(8, 0), 1000)
  fit <- suppressWarnings(fit_kmeans(make_three_groups(), centres, algorithm = "Lloyd"))
  fit <- relabel_clusters(fit, c(A = 2, B = 1))
  expect_identical(levels(cluster_labels(fit)), c("A", "B", "3"))
  expect_identical(levels(summary(fit)$cluster), c("A", "B", "3"))
})

test_that("every kind of result says what its plain labels say", {
  withr::local_seed(1)
  table <- rbind(make_sized_groups(), far = c(30, -20))[sample(61), ]
  rownames(table) <- paste0("s", 61:1)
  table[c(2, 40), 1] <- NA
  x <- suppressMessages(prepare_features(table, na = "omit"))
  run_analysis <- function(FUN) find_clusters(x, FUN = FUN, k = 3, reps = 2)
  results <- list(
    kmeans = fit_kmeans(x, 3), mixture = fit_gmm(x, 3, "EII"), pam = fit_pam(x, 3),
    dbscan = fit_dbscan(x, 0.4), hdbscan = fit_hdbscan(x, 5),
    tree = relabel_clusters(fit_hclust(x), 1:3),
    consensus = consensus_cluster(x, k = 3, reps = 10),
    bootstrap = bootstrap_stability(x, fit_dbscan, eps = 0.4, reps = 2),
    choice = choose_k(x, k = 3:4, reps = 0), analysis = run_analysis(fit_hclust),
    text = run_analysis(function(x, k) letters[4:1][fit_pam(x, k)$clustering]),
    named = run_analysis(function(x, k) relabel_clusters(fit_pam(x, k), c(B = 2, A = 1)))
  )
  said <- function(clusters) {
    assessed <- withr::with_seed(
      1, bootstrap_stability(x, fit_pam, clusters = clusters, reps = 2)
    )
    list(
      cluster_table(clusters), cluster_colours(clusters), cluster_quality(clusters, x),
      silhouette_widths(clusters, x), compare_clusterings(x, a = clusters),
      cluster_agreement(clusters, results$kmeans)[c("ari", "n", "table")],
      describe_clusters(clusters, x, list(y = sin(1:61)), bch = FALSE),
      assessed[c("summary", "jaccard", "observations")]
    )
  }
  for (kind in names(results)) {
    fit <- results[[kind]]
    turned <- levels(cluster_labels(fit))[c(2, 3, 1)]
    for (names in list(NULL, turned, setNames(turned, c("X", "Y", "Z")))) {
      result <- if (is.null(names)) fit else relabel_clusters(fit, names)
      labels <- cluster_labels(fit)
      if (!is.null(names)) labels <- relabel_clusters(labels, names)
      expect_equal(said(result), said(labels), label = kind)
      if (inherits(result, "steady_clusters")) {
        expect_identical(cluster_labels(result$stability), labels, label = kind)
        expect_identical(summary(result)$sizes, describe_clusters(labels, x)$sizes)
        expect_identical(tidy(result)$jaccard, result$stability$summary$jaccard)
      }
    }
  }
})

test_that("reordered clusters keep their colours in the panels of a consensus", {
  withr::local_seed(1)
  consensus <- consensus_cluster(make_sized_groups(), k = 2:3, reps = 10)
  strips <- function(result) {
    get_drawn_rows(autoplot(result, "heatmap", k = 2:3), "GeomSegment", c("x", "colour"))
  }
  expect_identical(
    strips(relabel_clusters(consensus, c(2, 3, 1), k = 3)), strips(consensus)
  )
})
