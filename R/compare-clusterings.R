#' Several clusterings side by side
#'
#' Scores clusterings of the same rows by [cluster_quality()], and by their agreement with
#' each other and with known classes, as [cluster_agreement()] does.
#'
#' Noise is left out of every score, which flatters a method that calls the hard rows
#' noise: read `n` beside them. Each fit is scored in its own space, and by its own metric
#' unless `metric` is given, and indices under different metrics cannot be compared.
#'
#' @param x The data that was clustered: a numeric matrix or data frame, a PCA or a
#'   `dist`.
#' @param ... Fits or vectors of labels, with names for the table, or one list of them.
#' @param truth A vector of known classes, of any type, or `NULL`.
#' @param metric A string, as in [pairwise_distances()]: score all by this distance.
#' @param noise A single label that marks noise in the plain vectors of `...`, usually 0.
#' @param k A whole number: where to cut any tree or consensus.
#'
#' @return A data frame of class `steady_comparison`, with a row for each clustering: its
#'   name (`clustering`), the `metric`, the columns of `cluster_quality()`; with `truth`,
#'   the `ari`, `ami` and `nmi` against it; and its ARI with each clustering, in
#'   `ari_<name>`. The attribute `labels` holds each clustering's labels.
#' @examples
#' x <- scale(iris[1:4])
#' compare_clusterings(
#'   x,
#'   kmeans = fit_kmeans(x, 3), ward = fit_hclust(x, "ward.D2"),
#'   dbscan = fit_dbscan(x, 0.6), k = 3, truth = iris$Species
#' )
#' @export
compare_clusterings <- function(x, ..., truth = NULL, metric = NULL, noise = NULL,
                                k = NULL) {
  check_supplied(x, "x")
  clusterings <- name_clusterings(list(...), as.list(substitute(list(...)))[-1])
  names <- names(clusterings)
  fit <- Find(function(clusters) !is.null(get_input(clusters)), clusterings)
  rows <- describe_data_rows(x, fit)
  scored <- Map(function(clusters, name) {
    cut <- if (has_multiple_k(clusters)) k
    data <- get_evaluation_data(clusters, x, metric, NULL, noise, cut, NULL, name)
    # Each fit may omit other rows of `x`, so the labels are compared on all of them.
    partition <- data$partition
    partition$hashes <- NULL
    list(
      partition = align_partition(partition, rows, name), metric = data$points$metric,
      quality = compute_cluster_quality(data)
    )
  }, clusterings, names)
  partitions <- lapply(scored, `[[`, "partition")
  metrics <- vapply(scored, function(each) each$metric %||% NA_character_, "")
  table <- c(
    list(clustering = names, metric = unname(metrics)),
    do.call(rbind, unname(lapply(scored, `[[`, "quality")))
  )
  compute_scores_against <- function(other, scores) {
    agreements <- lapply(unname(partitions), compute_agreement, other)
    sapply(scores, function(score) vapply(agreements, `[[`, 0, score), simplify = FALSE)
  }
  if (!is.null(truth)) {
    truth <- align_truth(truth, rows, fit)
    table <- c(table, compute_scores_against(truth, c("ari", "ami", "nmi")))
  }
  table[paste0("ari_", names)] <- lapply(
    partitions, function(b) compute_scores_against(b, "ari")$ari
  )
  structure(
    list2DF(table),
    labels = lapply(partitions, as_label_factor),
    truth = if (!is.null(truth)) as_label_factor(truth),
    format_version = format_version, class = c("steady_comparison", "data.frame")
  )
}

# Those without a name take that of their variable, or their index.
name_clusterings <- function(clusterings, expressions) {
  only <- if (length(clusterings) == 1 && is.null(names(clusterings))) clusterings[[1]]
  if (is.data.frame(only) || (is.list(only) && !is.object(only))) {
    clusterings <- as.list(only)
    expressions <- vector("list", length(clusterings))
  }
  if (length(clusterings) == 0) {
    abort("argument", c(
      "There are no clusterings to compare.",
      i = "Give them after the data: {.code compare_clusterings(x, a = fit, b = labels)}."
    ))
  }
  names <- names(clusterings) %||% character(length(clusterings))
  for (i in which(!nzchar(names))) {
    names[[i]] <- if (is.name(expressions[[i]])) as.character(expressions[[i]]) else i
  }
  if (anyDuplicated(names)) {
    abort("argument", "Two clusterings are called {.val {names[anyDuplicated(names)]}}.")
  }
  stats::setNames(clusterings, names)
}

build_comparison_sections <- function(x) {
  build_table <- function(columns, format) {
    cells <- vapply(as.list(x)[columns], format, character(nrow(x)))
    new_text_table("Clustering", x$clustering, cells, names(columns))
  }
  counts <- build_table(c(k = "k", Rows = "n", Noise = "noise"), as.character)
  quality <- cbind(
    counts, build_table(c(Silhouette = "silhouette"), format_fixed)[-1],
    build_table(c(CH = "calinski_harabasz"), format_figure)[-1],
    build_table(c(DB = "davies_bouldin", Dunn = "dunn"), format_fixed)[-1]
  )
  mixed <- length(unique(x$metric)) > 1
  if (mixed) quality$Metric <- x$metric
  notes <- c(
    "CH: Calinski-Harabasz. DB: Davies-Bouldin, for which lower is better.",
    if (any(x$noise > 0)) "Noise is left out, which makes scores look better.",
    if (mixed) "Indices under different metrics cannot be compared."
  )
  pairs <- stats::setNames(paste0("ari_", x$clustering), x$clustering)
  c(
    list(
      new_section("Quality of each clustering", quality, paste(notes, collapse = " "))
    ),
    if (all(c("ari", "ami", "nmi") %in% names(x))) {
      scores <- c(ARI = "ari", AMI = "ami", NMI = "nmi")
      list(new_section("Agreement with the truth", build_table(scores, format_fixed)))
    },
    if (nrow(x) > 1) {
      list(
        new_section("Agreement with each other (ARI)", build_table(pairs, format_fixed))
      )
    }
  )
}

# Taking or adding columns keeps the class, and makes it an ordinary table.
is_complete_comparison <- function(x) {
  needed <- c(
    "clustering", "metric", "k", "n", "noise", "wss", "silhouette", "calinski_harabasz",
    "davies_bouldin", "dunn", paste0("ari_", x[["clustering"]])
  )
  nrow(x) > 0 && all(needed %in% names(x)) &&
    all(names(x) %in% needed | grepl("^(ari|ami|nmi)($|_)", names(x)))
}

#' @export
print.steady_comparison <- function(x, ...) {
  if (!is_complete_comparison(x)) {
    return(NextMethod())
  }
  print_sections(build_comparison_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_comparison <- function(x, ...) {
  if (is_complete_comparison(x)) {
    knit_sections(x, build_comparison_sections(x))
  } else {
    NextMethod()
  }
}
