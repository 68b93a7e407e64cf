run_analysis <- function(..., seed = 1, reps = 10) {
  withr::with_seed(seed, suppressMessages(find_clusters(..., reps = reps)))
}

capture_print <- function(x) {
  paste(trimws(utils::capture.output(print(x))), collapse = " ")
}

make_survey <- function() {
  x <- make_three_groups()
  data.frame(
    person_id = 101:190, a = x[, 1] * 1000, town = rep(c("north", "south"), 45),
    b = x[, 2]
  )
}

test_that("one call takes a raw table to its groups, as the steps do one by one", {
  table <- make_survey()
  result <- run_analysis(table, id = "person_id", outcomes = "town", k = 1:5)
  expect_identical(result$k, 3L)
  expect_identical(cluster_agreement(result, rep(1:3, each = 30))$ari, 1)
  expect_named(cluster_labels(result), as.character(101:190))
  expect_match(
    capture_print(result), "Found 3 separated groups.*stable.*unit variance.*Runner-up"
  )

  withr::local_seed(1)
  x <- prepare_features(table[-3], id = "person_id")
  choice <- choose_k(x, k = 1:5)
  expect_identical(cluster_labels(result), cluster_labels(choice))
  expect_identical(cluster_labels(result, 4), cluster_labels(choice, 4))
  stability <- bootstrap_stability(x, clusters = choice$fits[["3"]], reps = 10)
  expect_identical(result$stability$summary, stability$summary)
  expect_identical(summary(result)$tests$outcome, "town")
})

test_that("unimodal data gets k = 1, and its best split is called segments", {
  x <- withr::with_seed(2, matrix(rnorm(450), 150))
  result <- run_analysis(x, k = 1:4)
  expect_identical(levels(cluster_labels(result)), "1")
  expect_identical(as.integer(predict(result, x[1:3, ])), rep(1L, 3))
  expect_match(
    capture_print(result), "no groups.*segments of a continuum"
  )
  expect_identical(
    glance(result)[c("k", "best_split")],
    new_tibble(list(k = 1L, best_split = result$choice$best_split))
  )
  expect_identical(nlevels(autoplot(result)$data$cluster), result$choice$best_split)
  expect_match(get_plot_label(autoplot(result), "title"), "No groups")
  expect_identical(get_plot_label(autoplot(result), "colour"), "Segment")
})

test_that("predict() repeats the preparation, for every kind of method", {
  table <- make_survey()
  own <- function(x, k, power) cutree(hclust(dist(x)^power), k)
  methods <- list(
    list(FUN = fit_kmeans), list(FUN = fit_hclust, method = "average"),
    list(FUN = fit_pam),
    list(FUN = fit_gmm, modelNames = "EEI"), list(FUN = own, power = 2)
  )
  for (method in methods) {
    result <- do.call(
      run_analysis, c(list(table, c("b", "a"), "person_id", k = 3), method)
    )
    result <- relabel_clusters(result, c(Third = 3, First = 1))
    labels <- cluster_labels(result)
    expect_identical(levels(labels), c("Third", "First", "2"))
    # One group alone would be split again, were it scaled on its own.
    expect_identical(predict(result, table[61:90, 4:1]), labels[61:90])
    expect_identical(predict(result, table[0, ]), labels[0], ignore_attr = "names")
    expect_match(methods_paragraph(result), "Hartigan-Wong|average|original|EEI|power")
    expect_identical(as.character(result$stability$summary$cluster), levels(labels))
  }
  expect_match(methods_paragraph(result), "power = 2")
  expect_refused(predict(result, table[1:2]), "columns", '"b"')
})

test_that("incomplete rows are refused, or left out in line with the table", {
  expect_refused(
    run_analysis(airquality[1:4], k = 2), "missing", "find_clusters\\(\\) takes `na`"
  )
  result <- run_analysis(airquality, 1:4, k = 2, na = "omit", outcomes = "Month")
  labels <- cluster_labels(result)
  expect_identical(unname(is.na(labels)), !complete.cases(airquality[1:4]))
  suppressMessages({
    expect_identical(unname(predict(result, airquality)), unname(labels))
    expect_identical(augment(result, newdata = airquality)$.cluster, unname(labels))
    expect_false(anyNA(predict(result, airquality, na = "impute")))
  })
  expect_identical(augment(result, airquality)$.cluster, unname(labels))
  expect_equal(augment(result)$Wind, replace(airquality$Wind, is.na(labels), NA))
  expect_equal(tidy(result)$Temp, as.vector(tapply(airquality$Temp, labels, mean)))
  expect_identical(tidy(result)$jaccard, result$stability$summary$jaccard)
  expect_match(
    methods_paragraph(result), "Of the 153 observations, 42 had missing values"
  )
})

test_that("wide data is reduced, unless the metric would not survive it", {
  x <- make_blobs(60, 120)
  expect_identical(ncol(run_analysis(x, k = 3)$data$x), 3L)
  result <- run_analysis(x, FUN = fit_kmeans, k = 3)
  expect_identical(ncol(result$data$x), 15L)
  expect_identical(predict(result, x), cluster_labels(result))
  share <- format_share(sum(prcomp(x, scale. = TRUE)$sdev[1:15]^2) / 120)
  expect_match(methods_paragraph(result), paste("15 principal components, with", share))
  expect_identical(glance(run_analysis(x, k = 2, components = 3))$n.components, 3L)
  expect_null(run_analysis(x, k = 2, components = FALSE)[["pca"]])
  expect_null(run_analysis(x, FUN = fit_hclust, k = 2, metric = "pearson")[["pca"]])

  chosen <- run_analysis(x, features = c(9, 2, 4), k = 2)
  expect_identical(predict(chosen, x), cluster_labels(chosen))
})

test_that("prepared features and components are clustered as they are", {
  x <- prepare_features(USArrests, scale = FALSE)
  for (data in list(x, fit_pca(x, rank. = 2), fit_pca(USArrests, scale. = TRUE))) {
    result <- run_analysis(data, k = 3)
    expect_equal(as_features(result$data), as_features(data))
    expect_identical(predict(result, USArrests), cluster_labels(result))
  }
  expect_identical(predict(result, data$x), cluster_labels(result))
  expect_refused(
    run_analysis(x, k = 3, scale = TRUE), "argument", "already been prepared"
  )
})

test_that("a PCA gives its first components, and is not reduced a second time", {
  x <- make_blobs(80, 60)
  pca <- fit_pca(x)
  result <- run_analysis(pca, k = 3, components = 2)
  expect_identical(c(as_features(result$data)), c(pca$x[, 1:2]))
  expect_identical(predict(result, x), cluster_labels(result))
  expect_refused(run_analysis(pca, k = 3, components = 61), "argument", "`components`")

  result <- run_analysis(pca, features = 2:55, k = 3)
  expect_identical(c(as_features(result$data)), c(pca$x[, 2:55]))
  expect_identical(predict(result, x), cluster_labels(result))
})

test_that("containers and genes-by-samples tables have their samples clustered", {
  skip_if_not_installed("SummarizedExperiment")
  x <- make_blobs(40, 12)
  dimnames(x) <- list(paste0("s", 1:40), paste0("g", 1:12))
  genes <- paste0("g", 10:2)
  recipe <- function(data, ...) {
    run_analysis(
      data, genes, k = 2, top = 5, top_by = "mad", center = "median", scale = FALSE, ...
    )
  }
  expected <- cluster_labels(recipe(x))
  samples <- data.frame(batch = rep(c("a", "b"), 20), row.names = rownames(x))
  experiment <- SummarizedExperiment::SummarizedExperiment(
    list(counts = t(exp(x)), log = t(x)),
    colData = samples
  )
  result <- recipe(experiment, assay = "log", outcomes = "batch")
  expect_identical(cluster_labels(result), expected)
  expect_identical(predict(result, experiment[, 5:9]), expected[5:9])
  expect_match(
    methods_paragraph(result),
    "assay log.*5 of 9 with the largest median absolute.*medians and not scaled.*batch"
  )
  set <- Biobase::ExpressionSet(t(x), Biobase::AnnotatedDataFrame(samples))
  expect_identical(cluster_labels(recipe(set, outcomes = "batch")), expected)
  table <- data.frame(gene = colnames(x), t(x))
  turned <- recipe(table, id = "gene", observations = "columns")
  expect_identical(predict(turned, table), expected)
})

test_that("find_clusters() names what is wrong with its input", {
  table <- make_survey()
  expect_refused(run_analysis(table[-3]), "id", 'id = "person_id"')
  as_text <- transform(table, a = paste(a))
  expect_refused(run_analysis(as_text, id = 1), "type", "`features`")
  expect_refused(run_analysis(table, c("a", "c")), "columns", '"c"')
  expect_refused(run_analysis(table, features = 7), "argument", "1 to 4")
  expect_refused(run_analysis(faithful, fit_hclust), "argument", "FUN =")
  expect_refused(run_analysis(faithful, centers = 3), "argument", "`k`")
  expect_refused(run_analysis(faithful, outcomes = 1:5), "size", "5 values")
  expect_refused(run_analysis(faithful, k = 260), "too_many_clusters", "`k` is 260")
  expect_refused(run_analysis(iris, metric = "gower", top = 2), "argument", "Gower")
  expect_refused(run_analysis(dist(faithful), FUN = fit_kmeans), "type", "dist")
  expect_refused(autoplot(run_analysis(faithful, k = 2), "k"), "argument", "given")
})

test_that("a table wrapped in I() keeps its columns", {
  skip_if_not_installed("data.table")
  table <- cbind(make_survey(), name = paste0("p", 1:90))
  for (x in list(table, tibble::as_tibble(table), data.table::as.data.table(table))) {
    result <- run_analysis(I(x), id = "name", outcomes = "town", k = 3)
    expect_identical(result$input$features, c("person_id", "a", "b"))
    expect_identical(predict(result, x), cluster_labels(result))
    expect_named(augment(result, I(x)), c(names(table), ".cluster"))
    expect_identical(nlevels(plot_clusters(result, I(x), shape = "town")$data$shape), 2L)
  }
})

test_that("features chosen by position are found in new rows of any form", {
  x <- unname(as.matrix(USArrests))
  for (features in list(4:1, c(4, 2))) {
    result <- run_analysis(x, features, k = 3)
    labels <- unname(cluster_labels(result))
    for (new in list(x, as.data.frame(x), result$features)) {
      expect_identical(unname(predict(result, new)), labels)
    }
    expect_identical(augment(result, newdata = x)$.cluster, labels)
    one_by_one <- lapply(1:9, function(row) predict(result, x[row, ]))
    expect_identical(unlist(one_by_one), labels[1:9])
    for (table in list(t(x), as.data.frame(t(x)))) {
      turned <- run_analysis(table, features, k = 3, observations = "columns")
      expect_identical(unname(predict(turned, table)), labels)
    }
  }
})

test_that("an analysis of scale(x) refuses new rows that are on another scale", {
  x <- as.matrix(USArrests)
  scaled <- scale(x)
  result <- run_analysis(scaled, k = 3, top = 3)
  expect_identical(predict(result, scaled[, 4:1]), cluster_labels(result))
  alike <- scale(x[1:9, ], colMeans(x), attr(scaled, "scaled:scale"))
  expect_identical(predict(result, alike), cluster_labels(result)[1:9])
  expect_refused(predict(result, scale(x[1:9, ])), "scale", "on its own")
  expect_identical(predict(result, x), cluster_labels(result))
  expect_refused(predict(result, x + 1), "scale", "scaled or unscaled")
  expect_warning(predict(result, I(x)), "outside the training data")
})

test_that("a function's own arguments reach it, whatever they are called", {
  own <- function(x, k, scheme, noise, p_item, B) { # nolint: object_name_linter.
    stopifnot(scheme == "mine", noise == 1, p_item == 7, B == 2)
    cutree(hclust(dist(x)), k)
  }
  for (k in list(3, 1:3)) {
    result <- run_analysis(
      make_three_groups(), FUN = own, k = k, scheme = "mine", noise = 1, p_item = 7, B = 2
    )
    expect_identical(result$stability$scheme, "boot")
    expect_identical(result$stability$summary$size, rep(30L, 3))
  }
})
