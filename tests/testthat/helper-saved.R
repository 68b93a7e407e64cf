# A result for each kind of preprocessing, with a call that uses it and that call's value.
# tools/save-results.R stores them, and later releases must return the same values.
make_preprocessing_cases <- function() {
  withr::local_seed(1)
  x <- USArrests
  new <- x[c(3, 20, 41), ] * 1.02
  unnamed <- unname(as.matrix(x))
  genes <- data.frame(gene = names(x), t(x), row.names = NULL)
  prepared <- prepare_features(x, top = 3)
  scaled <- scale(x)
  run_analysis <- function(...) suppressMessages(find_clusters(..., k = 3, reps = 2))
  make_case <- function(result, call) {
    data <- list(
      result = result, x = x, new = new, unnamed = unnamed, genes = genes,
      prepared = prepared, scaled = scaled
    )
    call <- substitute(call)
    list(data = data, call = call, expected = suppressMessages(eval(call, data)))
  }
  list(
    prepared_matrix = make_case(prepared, c(prepare_features(new, like = result))),
    prepared_fit = make_case(
      fit_kmeans(prepared, 3), predict(result, prepare_features(new, like = result))
    ),
    marked_rows = make_case(fit_pam(prepared, 3), predict(result, prepared[1:9, ])),
    scaled_fit = make_case(fit_kmeans(scaled, 3), predict(result, scaled[1:9, ])),
    scaled_mixture = make_case(fit_gmm(scaled, 2), predict(result, scaled[1:9, ])),
    scores = make_case(
      fit_kmeans(fit_pca(prepared), 3),
      assign_clusters(result, x, new, "euclidean")$.cluster
    ),
    tree = make_case(
      fit_hclust(prepared, "ward.D2"),
      assign_clusters(result, x, new, "euclidean", k = 3)$.cluster
    ),
    distances = make_case(
      pairwise_distances(prepared), cluster_labels(fit_pam(result, 3))
    ),
    gower = make_case(fit_pam(ToothGrowth, 4, "gower"), predict(result, ToothGrowth)),
    components = make_case(run_analysis(x, components = 2), predict(result, new)),
    of_pca = make_case(run_analysis(fit_pca(x, scale. = TRUE)), predict(result, new)),
    by_index = make_case(run_analysis(unnamed, c(4, 2)), predict(result, unnamed * 1.02)),
    taken = make_case(run_analysis(prepared, c(3, 1)), predict(result, new)),
    of_scaled = make_case(run_analysis(scaled, top = 3), predict(result, scaled[1:9, ])),
    transposed = make_case(
      run_analysis(genes, id = "gene", observations = "columns"), predict(result, genes)
    ),
    omitted = make_case(
      run_analysis(airquality, 1:4, na = "omit", outcomes = "Month"),
      list(predict(result, airquality), summary(result)$means, tidy(result)$size)
    ),
    imputed = make_case(
      run_analysis(airquality[1:4], na = "impute"), predict(result, airquality)
    ),
    ward = make_case(
      run_analysis(x, FUN = fit_hclust, method = "ward.D2"), predict(result, new)
    ),
    custom = make_case(
      run_analysis(x, FUN = function(x, k) cutree(hclust(dist(x)), k)),
      assign_clusters(result, x, new)$.cluster
    ),
    segments = make_case(
      find_clusters(unnamed[1:30, 3:4], k = 1:3, reps = 2),
      list(predict(result, unnamed[, 3:4]), autoplot(result)$data$cluster)
    )
  )
}
