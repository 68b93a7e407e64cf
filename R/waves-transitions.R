#' Moves between the clusters of two waves
#'
#' Cross-tabulates the clusters of the same respondents at two times. Give the later wave
#' the earlier one's names first, with `relabel_clusters(new, old)`.
#'
#' Respondents are matched by id or row name where both waves have them, and otherwise by
#' position. Those who are in only one wave are counted beside the table. For a latent
#' model the table is of likeliest classes, so misclassification adds to the moves.
#'
#' @param old,new A fit, or a vector of labels, for each wave.
#' @inheritParams rlang::args_dots_empty
#' @return A list of class `steady_transitions`:
#' * `counts`: a table with a row for each old cluster and a column for each new one.
#' * `shares`: the same, as shares of each row.
#' * `n`, `dropped` and `joined`: how many have a label in both waves, in the old wave
#'   alone, and in the new wave alone.
#'
#'   `tidy()` gives `from`, `to`, `n` and `share`. `autoplot()` draws the flows.
#' @examples
#' set.seed(1)
#' old <- relabel_clusters(fit_kmeans(scale(USArrests), 3), c("A", "B", "C"))
#' later <- scale(USArrests + rnorm(200, sd = 3))
#' new <- relabel_clusters(fit_kmeans(later, 3), old)
#' moves <- tabulate_transitions(old, new)
#' moves
#' autoplot(moves)
#' @export
tabulate_transitions <- function(old, new, ...) {
  check_dots_empty(...)
  old <- as_partition(old, arg = "old")
  new <- as_partition(new, arg = "new")
  counts <- count_transitions(old, new, c("old", "new"))
  n <- sum(counts)
  new_result(list(
    counts = counts, shares = counts / replace(rowSums(counts), rowSums(counts) == 0, NA),
    n = n, dropped = sum(!is.na(old$id)) - n, joined = sum(!is.na(new$id)) - n
  ), "steady_transitions")
}

# The table of the partitions `old` and `new`, which `args` name, with noise last.
count_transitions <- function(old, new, args) {
  # Waves are expected to gain and lose respondents.
  rows <- suppressWarnings(
    match_rows(get_partition_rows(old), get_partition_rows(new), args),
    "steadyclust_warning_rows"
  )
  if (anyDuplicated(rows, incomparables = NA)) {
    repeated <- unique(new$names[duplicated(rows, incomparables = NA)])
    abort("rows", paste(
      "Respondents are matched by name, and {.arg {args[[2]]}} repeats",
      "{format_list(repeated)}."
    ))
  }
  check_cluster_pairs_memory(max(length(old$levels), length(new$levels)), 32)
  counts <- table(from = as_label_factor(old)[rows], to = as_label_factor(new))
  if (sum(counts) == 0) {
    abort("rows", "No row has a label in both {.arg {args[[1]]}} and {.arg {args[[2]]}}.")
  }
  counts
}

# Whether the `names` argument of relabel_clusters() is another clustering.
is_clustering <- function(names) {
  is.object(names) && is.list(names) ||
    is.atomic(names) && length(names) > 2 * length(unique(names))
}

# As parse_cluster_order(): the indices of the clusters of the partition `new`, in the
# order and under the names of the `old` clusters that they overlap most.
match_cluster_order <- function(new, old) {
  counts <- count_transitions(old, new, c("names", "fit"))
  counts <- unclass(counts)[seq_along(old$levels), seq_along(new$levels), drop = FALSE]
  order <- if (length(counts) > 0) solve_assignment(counts) else rep(NA, nrow(counts))
  has_overlap <- counts[cbind(seq_along(order), order)] > 0
  order <- stats::setNames(order, old$levels)[which(has_overlap)]
  unmatched <- setdiff(seq_along(new$levels), order)
  # An unmatched cluster must not take the name of any old one.
  candidates <- seq_len(length(old$levels) + length(unmatched))
  is_numbered <- all(old$levels %in% candidates)
  names <- setdiff(
    if (is_numbered) as.character(candidates) else paste("New", candidates), old$levels
  )
  c(order, stats::setNames(unmatched, names[seq_along(unmatched)]))
}

#' @export
tidy.steady_transitions <- function(x, ...) {
  cells <- as.data.frame(t(x$counts))
  new_tibble(list(
    from = cells$from, to = cells$to, n = cells$Freq, share = as.vector(t(x$shares))
  ))
}

build_transition_sections <- function(x) {
  counts <- x$counts
  cells <- paste0(format_integers(counts), " (", format_share(x$shares), ")")
  shared <- intersect(rownames(counts), colnames(counts))
  list(new_section(
    paste(
      "Moves of", format_count(x$n, "respondent"),
      "from old clusters (rows) to new (columns)"
    ),
    new_text_table(
      "From", rownames(counts), c(cells, format_integers(rowSums(counts))),
      c(colnames(counts), "Total")
    ),
    c(
      if (length(shared) > 0) {
        unchanged <- sum(counts[cbind(shared, shared)]) / x$n
        paste(format_share(unchanged), "are in the cluster of the same name.")
      },
      if (x$dropped + x$joined > 0) {
        sprintf(
          "Not in the table: %s in the old wave alone, and %s in the new wave alone.",
          format_integers(x$dropped), format_integers(x$joined)
        )
      }
    )
  ))
}

#' @export
print.steady_transitions <- function(x, ...) {
  print_sections(build_transition_sections(x))
  invisible(x)
}

#' @exportS3Method knitr::knit_print
knit_print.steady_transitions <- function(x, ...) {
  knit_sections(x, build_transition_sections(x))
}
