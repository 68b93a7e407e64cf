# The clustered rows, given back in any form, get their own labels or a classed error.

# The groups are clear only after scaling: the widest column is noise. `top` reorders.
make_uneven_table <- function(named) {
  groups <- rep(1:3, each = 12)
  means <- cbind(c(0, 16, 0), c(0, 0, 16), 0, c(16, 0, 8))[groups, ]
  x <- withr::with_seed(1, means + rnorm(144, sd = 0.3))
  x[, 3] <- c(-1, 0, 1) + groups / 10 + x[, 3] / 10
  x <- x * rep(c(0.1, 1, 900, 7), each = 36) + rep(c(30, 90, -9000, 500), each = 36)
  if (named) colnames(x) <- letters[1:4]
  x
}

run_quietly <- function(code) withr::with_seed(1, suppressMessages(code))

# `predictors` are functions of new rows, and `forms` are lists of `new` rows and their
# `rows`.
expect_own_labels <- function(fit, predictors, forms, info, may_refuse = FALSE) {
  own <- as.character(cluster_labels(fit))
  failures <- character()
  for (predictor in names(predictors)) {
    for (form in names(forms)) {
      found <- tryCatch(
        as.character(run_quietly(predictors[[predictor]](forms[[form]]$new))),
        steadyclust_error = function(error) NULL
      )
      is_right <- identical(found, own[forms[[form]]$rows])
      if (!is_right && !(may_refuse && is.null(found))) {
        failures <- c(failures, paste(predictor, form))
      }
    }
  }
  expect_identical(failures, character(), info = info)
}

make_row_forms <- function(table, transposed = FALSE) {
  rows <- c(30, 2, 17, 7)
  columns <- seq_len(ncol(table))
  if (!is.null(colnames(table))) columns <- rev(columns)
  forms <- list(
    all = list(new = table, rows = 1:36),
    some = list(new = table[c(rows, 1), columns], rows = c(rows, 1)),
    one = list(new = table[30, , drop = FALSE], rows = 30)
  )
  if (transposed) {
    forms <- lapply(forms, function(form) replace(form, 1, list(t(form$new))))
  }
  forms
}

make_predictors <- function(fit, table) {
  list(
    predict = function(new) predict(fit, new),
    like = function(new) predict(fit, prepare_features(new, like = fit)),
    augment = function(new) augment(fit, newdata = new)$.cluster,
    assign = function(new) assign_clusters(fit, table, new, "euclidean")$.cluster
  )
}

test_that("raw rows get their own labels, by every route to an analysis", {
  for (named in c(TRUE, FALSE)) {
    x <- make_uneven_table(named)
    ids <- cbind(id = 101:136, x)
    if (!named) ids <- unname(ids)
    routes <- list(
      top = list(x, x, top = 4, center = "median"),
      chosen = list(x, x, features = c(4, 1, 3, 2), components = 3),
      id = list(ids, ids, features = c(5, 2, 3), id = 1),
      prepared = list(x, prepare_features(x, top = 4), features = c(4, 1, 3, 2)),
      twice = list(x, prepare_features(prepare_features(x, top = 4, scale = FALSE))),
      transposed = list(t(x), t(x), observations = "columns", features = c(4, 1, 3, 2))
    )
    for (route in names(routes)) {
      table <- routes[[route]][[1]]
      fit <- run_quietly(do.call(find_clusters, c(routes[[route]][-1], k = 3, reps = 2)))
      fit <- relabel_clusters(fit, c(C = 3, A = 1))
      predictors <- make_predictors(fit, table)
      transposed <- route == "transposed"
      info <- paste(route, named)
      forms <- make_row_forms(if (transposed) x else table, transposed)
      expect_own_labels(
        fit, predictors[!transposed | names(predictors) != "augment"], forms, info
      )
      expect_own_labels(fit, predictors[-2], make_row_forms(fit$features), info)
      if (transposed) expect_own_labels(fit, predictors[3:4], make_row_forms(x), info)
    }
  }
})

test_that("centroids are on the fit's scale, even from the raw table", {
  for (named in c(TRUE, FALSE)) {
    x <- make_uneven_table(named)
    prepared <- prepare_features(x, top = 4)
    fits <- run_quietly(list(
      prepared = fit_kmeans(prepared, 3), scaled = fit_pam(scale(x), 3),
      mixture = fit_gmm(prepared, 3, "EEI"), pca = fit_kmeans(fit_pca(prepared), 3),
      scaled_pca = fit_kmeans(prcomp(x, scale. = TRUE), 3),
      tree = relabel_clusters(fit_hclust(prepared, "ward.D2"), c(A = 1, B = 2, C = 3)),
      analysis = find_clusters(fit_pca(x, scale. = TRUE), k = 3, reps = 2)
    ))
    for (name in names(fits)) {
      predictors <- make_predictors(fits[[name]], x)["assign"]
      expect_own_labels(fits[[name]], predictors, make_row_forms(x), paste(name, named))
    }
    fit <- fits$prepared
    assign <- function(...) assign_clusters(fit, ..., "euclidean")$.cluster
    own <- unname(cluster_labels(fit))
    expect_identical(assign(x, I(as.matrix(prepared))), own)
    expect_identical(assign(prepared, as.data.frame(x)[1:36, ]), own)
    expect_identical(assign(as.matrix(prepared), as.matrix(prepared)), own)
    expect_identical(assign(as.matrix(prepared), x), own)
    expect_warning(
      assign_clusters(own, x, x, "euclidean"), class = "steadyclust_warning_centroids"
    )
  }
})

test_that("rows on another scale never get other labels", {
  for (named in c(TRUE, FALSE)) {
    x <- make_uneven_table(named)
    analysis <- function(...) find_clusters(..., k = 3, reps = 2)
    fits <- run_quietly(list(
      chosen = analysis(scale(x), features = c(4, 2, 1)),
      centred = analysis(scale(x, scale = FALSE)),
      centred_fit = fit_kmeans(scale(x, scale = FALSE), 3),
      plain_pca = analysis(prcomp(x, scale. = TRUE)),
      scores = fit_kmeans(fit_pca(x), 3)
    ))
    for (name in names(fits)) {
      predictors <- make_predictors(fits[[name]], x)[1:3]
      expect_own_labels(
        fits[[name]], predictors, make_row_forms(x), paste(name, named), TRUE
      )
    }
    expect_identical(predict(fits$chosen, scale(x)), cluster_labels(fits$chosen))
    expect_refused(predict(fits$chosen, scale(x[1:20, ])), "scale", "on its own")
    expect_refused(predict(fits$plain_pca, x + 1), "columns", "predict\\(pca, newdata\\)")

    scaled <- scale(cbind(1:36, x))
    with_id <- run_quietly(analysis(scaled, id = 1))
    expect_equal(predict(with_id, scaled[1:36, ]), cluster_labels(with_id))
    expect_refused(predict(with_id, cbind(1:36, x + 1)), "scale", "unscaled")

    expect_refused(
      predict(run_quietly(analysis(x)), scale(x[1:20, ])), "scale", "on its own"
    )
    of_pca <- run_quietly(analysis(fit_pca(scale(x))))
    expect_identical(predict(of_pca, scale(x)), cluster_labels(of_pca))
  }
})

test_that("augment() reads an unnamed table in the orientation of the fit's", {
  table <- t(make_uneven_table(FALSE))
  fit <- run_quietly(fit_kmeans(prepare_features(table, observations = "columns"), 3))
  new <- table[, c(30, 2, 17, 7)]
  expect_identical(
    augment(fit, newdata = new)$.cluster, cluster_labels(fit)[c(30, 2, 17, 7)]
  )
  expect_identical(
    augment(fit, newdata = prepare_features(new, like = fit))$.cluster,
    cluster_labels(fit)[c(30, 2, 17, 7)]
  )
})

test_that("a container's samples are predicted on the scale of its analysis", {
  skip_if_not_installed("SummarizedExperiment")
  for (named in c(TRUE, FALSE)) {
    x <- make_uneven_table(named)
    set <- SummarizedExperiment::SummarizedExperiment(list(a = t(x) * 0, b = t(x)))
    fit <- run_quietly(find_clusters(set, c(4, 1, 3, 2), k = 3, assay = "b", reps = 2))
    forms <- c(make_row_forms(x), set = list(list(new = set[, 36:30], rows = 36:30)))
    expect_own_labels(fit, make_predictors(fit, set)[-3], forms, named)
  }
})
