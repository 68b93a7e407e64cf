skip_if_not_installed("Matrix")

prepare_counts <- function(x, ...) {
  prepare_features(x, observations = "columns", transform = "counts", ...)
}

test_that("the transforms are their formulas, and new rows get them", {
  x <- t(simulate_counts()$dense[c(1:10, 31:40), ]) + 1
  formulas <- list(
    log = log2(1 + x / 5), asinh = asinh(x / 5),
    counts = log2(1 + x / rowSums(x) * mean(rowSums(x)) / 5)
  )
  for (transform in names(formulas)) {
    features <- prepare_features(x, transform = transform, cofactor = 5)
    expect_equal(c(features), c(scale(formulas[[transform]])))
    expect_equal(c(prepare_features(x[3:1, 20:1], like = features)), c(features[3:1, ]))
    fit <- withr::with_seed(1, fit_kmeans(features, 3))
    expect_identical(predict(fit, x[1:9, ]), fit$cluster[1:9])
  }
})

test_that("sparse input gives the dense result and stays sparse", {
  data <- simulate_counts()
  batch <- rep(1:2, each = 75)
  for (arguments in list(
    list(top = 60), list(top = 60, top_by = "trend", scale = FALSE),
    list(top = 60, adjust_for = list(batch = factor(batch), depth = sqrt(1:150)))
  )) {
    expected <- do.call(prepare_counts, c(list(data$dense), arguments))
    features <- do.call(prepare_counts, c(list(data$counts), arguments))
    by_rows <- do.call(
      prepare_features, c(list(Matrix::t(data$counts), transform = "counts"), arguments)
    )
    expect_s3_class(features, "steady_sparse_features")
    expect_equal(as.matrix(features), as.matrix(expected))
    expect_equal(as.matrix(by_rows), as.matrix(expected))
    expect_equal(as.matrix(features[5:2, c(9, 3)]), as.matrix(expected[5:2, c(9, 3)]))
    pca <- fit_pca(features, rank. = 4)
    expect_equal(pca$x, fit_pca(expected, rank. = 4)$x)
    expect_equal(
      compute_variance_shares(pca), compute_variance_shares(fit_pca(expected))[1:4]
    )
    fit <- withr::with_seed(1, fit_leiden(pca, 3))
    expect_equal(compute_ari(fit$cluster, data$types), 1)
    expect_identical(predict(fit, data$counts[, 9:1]), fit$cluster[9:1])
    expect_identical(predict(fit, features[1:9, ]), fit$cluster[1:9])
    fit <- withr::with_seed(1, fit_kmeans(features, 3))
    expect_identical(predict(fit, data$counts), fit$cluster)
  }
  expect_output(print(features), "stored sparse")
  expect_output(print(pca), "Kept: 4 of 60")
})

test_that("new counts may lack genes that only add to the library sizes", {
  data <- simulate_counts()
  features <- prepare_counts(data$counts, top = 30, top_by = "trend")
  fit <- withr::with_seed(1, fit_kmeans(features, 3))
  unused <- setdiff(rownames(data$dense), colnames(features))
  present <- setdiff(rownames(data$dense), unused[c(TRUE, FALSE, FALSE)])
  sizes <- colSums(data$dense[present, ])
  sizes <- sizes / mean(sizes)
  expected <- log2(1 + t(data$dense[colnames(features), ]) / sizes)
  scaling <- get_scaling(get_input(fit)$blueprint)
  for (counts in list(data$counts, data$dense)) {
    prepared <- as.matrix(prepare_features(counts[present, ], like = fit))
    expect_equal(c(prepared), c(scale(expected, scaling$center, scaling$scale)))
    expect_identical(predict(fit, counts[present, ]), fit$cluster)
    incomplete <- counts[setdiff(present, colnames(features)[[1]]), ]
    expect_refused(predict(fit, incomplete), "columns", colnames(features)[[1]])
    expect_message(assigned <- assign_clusters(fit, counts, incomplete), "29 of 30")
    expect_identical(as.integer(assigned$.cluster), unname(fit$cluster))
    expect_refused(predict(fit, counts[colnames(features), ]), "columns")
  }
})

test_that("a matrix too large to be dense is clustered", {
  withr::local_seed(1)
  # The dense matrix would take 400 GB.
  types <- rep(1:2, each = 25000)
  genes <- sample.int(10, 5e5, TRUE) + 10 * rep(types, each = 10)
  counts <- Matrix::sparseMatrix(genes, rep(1:5e4, each = 10), x = 1, dims = c(1e6, 5e4))
  pca <- fit_pca(prepare_counts(counts, top = 20, top_by = "trend"), rank. = 3)
  expect_equal(compute_ari(pca$x[, 1] > 0, types), 1)
})

test_that("the trend prefers variable genes to abundant ones", {
  counts <- simulate_counts(300, 1000)$counts
  count_markers <- function(top_by) {
    selected <- colnames(prepare_counts(counts, top = 30, top_by = top_by))
    sum(selected %in% rownames(counts)[1:30])
  }
  expect_gte(count_markers("trend"), 28)
  expect_gt(count_markers("trend"), count_markers("variance"))
})

test_that("negative, non-finite and empty counts are errors that name the cells", {
  counts <- simulate_counts()$dense
  faults <- list(negative = -1, missing = NA, missing = Inf, empty = 0)
  for (i in seq_along(faults)) {
    damaged <- counts
    damaged[if (names(faults)[[i]] == "empty") TRUE else 2, 7] <- faults[[i]]
    for (input in list(damaged, Matrix::Matrix(damaged, sparse = TRUE))) {
      expect_error(
        prepare_counts(input), "cell7",
        class = paste0("steadyclust_error_", names(faults)[[i]])
      )
    }
  }
})

test_that("adjustment is limma's", {
  skip_if_not_installed("limma")
  withr::local_seed(1)
  samples <- data.frame(
    batch = sample(letters[1:3], 40, TRUE), lane = sample(c("x", "y"), 40, TRUE),
    age = rnorm(40, 50), group = sample(c("case", "control"), 40, TRUE)
  )
  x <- matrix(rnorm(200), 40, dimnames = list(NULL, LETTERS[1:5])) +
    (samples$batch == "a")
  adjust <- function(...) {
    unname(as.matrix(prepare_features(..., center = FALSE, scale = FALSE)))
  }
  expect_equal(
    adjust(x, adjust_for = samples$batch),
    unname(t(limma::removeBatchEffect(t(x), samples$batch)))
  )
  codes <- match(samples$batch, letters)
  expect_equal(adjust(x, adjust_for = codes), adjust(x, adjust_for = samples$batch))
  expect_equal(
    adjust(x, adjust_for = I(codes)),
    unname(t(limma::removeBatchEffect(t(x), covariates = codes - mean(codes))))
  )
  expected <- unname(t(limma::removeBatchEffect(
    t(x), samples$batch, samples$lane, samples$age - mean(samples$age),
    design = model.matrix(~group, samples)
  )))
  expect_equal(adjust(x, adjust_for = samples[1:3], preserve = samples$group), expected)
  expect_equal(
    adjust(x, adjust_for = samples[1:3], preserve = model.matrix(~group, samples)),
    expected
  )
  expect_equal(
    adjust(cbind(samples, x), adjust_for = names(samples)[1:3], preserve = "group"),
    expected
  )
})

test_that("new rows are adjusted by their own batch, or refused", {
  table <- cbind(iris[1:4], batch = rep(c("a", "b"), 75))
  table[1:4] <- table[1:4] + 10 * (table$batch == "b")
  features <- prepare_features(table, adjust_for = "batch")
  fit <- withr::with_seed(1, fit_kmeans(features, 3))
  new_rows <- transform(table[1:20, ], Sepal.Width = Sepal.Width + 0.01)
  expect_identical(unname(predict(fit, new_rows)), unname(fit$cluster[1:20]))
  expect_error(predict(fit, new_rows[1:4]), "batch", class = "steadyclust_error_columns")
  expect_error(
    predict(fit, transform(new_rows, batch = "c")), class = "steadyclust_error_type"
  )

  by_vector <- prepare_features(table[1:4], adjust_for = table$batch)
  expect_equal(c(prepare_features(table[9:1, 1:4], like = by_vector)), c(features[9:1, ]))
  expect_error(
    prepare_features(new_rows[1:4], like = by_vector), class = "steadyclust_error_columns"
  )
  expect_equal(
    c(prepare_features(new_rows[1:4], like = by_vector, adjust_for = new_rows$batch)),
    c(prepare_features(new_rows, like = features))
  )
})

test_that("confounded, incomplete or misplaced covariates are errors", {
  x <- iris[1:4]
  expect_refusal <- function(kind, ...) {
    expect_error(prepare_features(x, ...), class = paste0("steadyclust_error_", kind))
  }
  expect_refusal(
    "confounded", adjust_for = iris$Species, preserve = iris$Species == "setosa"
  )
  expect_refusal("confounded", adjust_for = paste("sample", 1:150))
  expect_refusal("missing", adjust_for = replace(iris$Species, 3, NA))
  expect_refusal("size", adjust_for = 1:3)
  expect_refusal("argument", adjust_for = "batch")
  expect_refusal("argument", preserve = iris$Species)
})

test_that("containers supply counts and sample data, and get their labels back", {
  skip_if_not_installed("SummarizedExperiment")
  data <- simulate_counts()
  batch <- rep(c("a", "b"), each = 75)
  experiment <- SummarizedExperiment::SummarizedExperiment(
    list(counts = data$counts), colData = data.frame(batch)
  )
  features <- prepare_features(
    experiment, transform = "counts", top = 50, adjust_for = "batch"
  )
  expect_equal(
    as.matrix(features),
    as.matrix(prepare_counts(data$dense, top = 50, adjust_for = batch))
  )
  fit <- withr::with_seed(1, fit_leiden(fit_pca(features, rank. = 5), 3))
  reversed <- experiment[, 150:1]
  for (labelled in list(augment(fit, reversed), augment(fit, newdata = reversed))) {
    expect_s4_class(labelled, "SummarizedExperiment")
    expect_identical(as.integer(labelled$.cluster), unname(fit$cluster[150:1]))
  }
  expect_message(find_markers(fit, experiment), "library size")
})

test_that("a DGEList is normalised by its effective library sizes", {
  skip_if_not_installed("edgeR")
  counts <- edgeR::calcNormFactors(edgeR::DGEList(simulate_counts(30)$dense + 1))
  sizes <- counts$samples$lib.size * counts$samples$norm.factors
  features <- prepare_features(
    counts, transform = "counts", center = FALSE, scale = FALSE
  )
  expect_equal(c(features), c(log2(1 + t(counts$counts) / sizes * mean(sizes))))
  fit <- withr::with_seed(1, fit_kmeans(features, 3))
  expect_identical(as.integer(augment(fit, counts)$samples$.cluster), unname(fit$cluster))
})

reduce_counts <- function(counts) {
  fit_pca(prepare_counts(counts, top = 2000, top_by = "trend"), rank. = 20)
}

test_that("sorted blood cells are recovered from their counts", {
  data <- read_omics_data("pbmc-sorted")
  fit <- withr::with_seed(1, fit_leiden(reduce_counts(data$counts), k = 5))
  expect_gt(compute_ari(fit$cluster, data$type), 0.9)
})

test_that("the eight cell types of pbmc3k get clusters of their own", {
  counts <- read_omics_data("pbmc3k")$counts
  fit <- withr::with_seed(1, fit_leiden(reduce_counts(counts)))
  markers <- suppressMessages(find_markers(fit, counts, top = Inf))
  genes <- c("MS4A1", "IL7R", "CD8A", "GNLY", "CD14", "FCGR3A", "FCER1A", "PPBP")
  best <- vapply(
    genes, function(gene) which.max(markers$auc[markers$feature == gene]), 0L
  )
  expect_identical(anyDuplicated(best), 0L)
})
