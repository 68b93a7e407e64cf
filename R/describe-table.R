#' The segment table
#'
#' The sizes, features and outcomes of a description in one table, with a total over all
#' clusters. `as.data.frame()` gives it as text, for a paper or a spreadsheet. `tidy()`
#' gives its numbers.
#'
#' The *index* is a cluster's mean or share as a percentage of the total's. A variable
#' with a negative mean has none.
#'
#' Clusters are lettered A, B, C in order. An outcome's cell lists the clusters that it is
#' significantly higher than, at 5% after Holm's adjustment for the pairs in its row.
#' Features have no letters, since clustering makes groups differ on them. Survival
#' outcomes are not in the table.
#'
#' @param x A result of [describe_clusters()].
#' @param cells A string: `"estimate"` for means with standard deviations and shares, or
#'   `"index"`.
#' @param row.names,optional,... Unused.
#' @return `as.data.frame()`: the text columns `Variable`, `Level`, `Total`, one for each
#'   cluster, and `p` of each outcome's test.
#'
#'   `tidy()`: a tibble with a row for each variable, level and cluster, and the columns
#'   `role` (`"size"`, `"feature"` or `"outcome"`), `variable`, its `label`, `level` (`NA`
#'   for a mean), `cluster`, `n`, `estimate`, `sd`, `total`, `index`, `std.error`,
#'   `conf.low`, `conf.high`, `letters` and `p.value`.
#' @examples
#' x <- prepare_features(mtcars[c("mpg", "disp", "hp", "wt")])
#' outcomes <- data.frame(quarter_mile = mtcars$qsec, manual = mtcars$am == 1)
#' described <- describe_clusters(fit_hclust(x, "ward.D2"), x, outcomes, k = 3)
#' as.data.frame(described)
#' as.data.frame(described, cells = "index")
#' tidy(described)
#' @name segment_table
#' @export
tidy.steady_description <- function(x, ...) {
  rows <- tabulate_segments(upgrade_result(x))
  new_tibble(rows[names(rows) != "total_sd"])
}

#' @rdname segment_table
#' @export
as.data.frame.steady_description <- function(x, row.names = NULL, optional = FALSE, ...,
                                             cells = "estimate") {
  cells <- check_choice(cells, c("estimate", "index"))
  x <- upgrade_result(x)
  rows <- tabulate_segments(x)
  clusters <- levels(rows$cluster)
  by_cluster <- function(values) matrix(values, ncol = length(clusters), byrow = TRUE)
  first <- rows[rows$cluster == clusters[[1]], ]
  with_total <- function(total, values) cbind(total, by_cluster(values))
  text <- if (cells == "index") {
    with_total(ifelse(is.na(first$index), "-", "100"), format_fixed(rows$index, 0))
  } else {
    format_estimates(
      with_total(first$total, rows$estimate), with_total(first$total_sd, rows$sd),
      !is.na(first$level) | first$role == "size"
    )
  }
  text[] <- trimws(paste(text, with_total("", rows$letters)))
  text <- rbind(format_integers(c(sum(x$sizes$size), x$sizes$size)), text)
  is_repeat <- duplicated(first[c("role", "variable")])
  table <- c(
    list(
      Variable = c("Rows", first$label),
      Level = c("", replace(first$level, is.na(first$level), ""))
    ),
    stats::setNames(asplit(text, 2), c("Total", letter_clusters(x, clusters))),
    if (!is.null(x[["outcomes"]])) {
      list(
        p = c(
          "", ifelse(is.na(first$p.value) | is_repeat, "", format_p_values(first$p.value))
        )
      )
    }
  )
  list2DF(stats::setNames(lapply(table, as.vector), make.unique(names(table), " ")))
}

# Shares as percentages, and other rows as "mean (SD)".
format_estimates <- function(estimates, sds, is_share) {
  text <- matrix(format_share(estimates), nrow(estimates))
  if (!all(is_share)) {
    sds <- sds[!is_share, , drop = FALSE]
    figures <- format_rows(estimates[!is_share, , drop = FALSE], sds)
    columns <- seq_len(ncol(estimates))
    text[!is_share, ] <- paste0(
      figures[, columns], ifelse(is.na(sds), "", paste0(" (", figures[, -columns], ")"))
    )
  }
  text
}

format_p_values <- function(p_values) {
  ifelse(!is.na(p_values) & p_values < 0.001, "< 0.001", format_fixed(p_values))
}

# The names of `clusters`, with their letters if the description compares pairs.
letter_clusters <- function(description, clusters) {
  indices <- seq_len(nlevels(description[["contrasts"]]$cluster))
  replace(clusters, indices, sprintf("%s (%s)", clusters[indices], LETTERS[indices]))
}

# For each row of the description's `outcomes`, the letters of the clusters below it.
compute_significance_letters <- function(description) {
  outcomes <- description[["outcomes"]]
  letters <- character(NROW(outcomes))
  contrasts <- description[["contrasts"]]
  pairs <- contrasts[which(contrasts$p_adjusted < 0.05), ]
  if (NROW(pairs) > 0) {
    higher <- ifelse(pairs$estimate > 0, pairs$cluster, pairs$versus)
    lower <- as.integer(pairs$cluster) + as.integer(pairs$versus) - higher
    rows <- match_outcome_rows(pairs, outcomes) + higher - 1
    joined <- tapply(
      LETTERS[lower], rows, function(found) paste(sort(found), collapse = "")
    )
    letters[as.integer(names(joined))] <- joined
  }
  letters
}

# For each row of `rows`, the first row of `table` with its `outcome` and `level`.
match_outcome_rows <- function(rows, table) {
  get_keys <- function(side) {
    paste(match(side$outcome, table$outcome), match(side$level, table$level))
  }
  match(get_keys(rows), get_keys(table))
}

# A row for each variable, level and cluster, with the clusters varying fastest.
tabulate_segments <- function(description) {
  sizes <- description$sizes
  profiles <- description$profiles
  overall <- description$overall[match(profiles$feature, description$overall$feature), ]
  keep_for_means <- function(values) replace(values, !is.na(overall$level), NA)
  rows <- list2DF(stack_columns(Filter(length, list(
    new_segment_rows(
      "size", "Share", NA, sizes$cluster, sizes$size, sizes$share, total = 1
    ),
    new_segment_rows(
      "feature", overall$variable, overall$level, profiles$cluster, profiles$n,
      profiles$mean, overall$mean, keep_for_means(profiles$sd), keep_for_means(overall$sd)
    ),
    if (!is.null(description[["outcomes"]])) tabulate_outcome_segments(description)
  ))))
  is_variable <- rows$role != "size"
  rows$label[is_variable] <- get_variable_labels(description, rows$variable[is_variable])
  estimates <- matrix(rows$estimate, nrow(sizes))
  has_index <- rep(colSums(estimates < 0, na.rm = TRUE) == 0, each = nrow(sizes))
  rows$index <- replace(
    100 * divide_or_na(rows$estimate, rows$total), !has_index | !is_variable, NA
  )
  rows
}

# Noise has no outcomes, and its rows are NA.
tabulate_outcome_segments <- function(description) {
  clusters <- description$sizes$cluster
  totals <- description$totals[rep(
    seq_len(nrow(description$totals)), each = length(clusters)
  ), ]
  indices <- match_outcome_rows(totals, description$outcomes) - 1 +
    match(clusters, levels(description$outcomes$cluster))
  outcomes <- description$outcomes[indices, ]
  new_segment_rows(
    "outcome", totals$outcome, totals$level, rep_len(clusters, nrow(totals)), outcomes$n,
    outcomes$estimate, totals$estimate, outcomes$sd, totals$sd,
    outcomes[c("se", "lower", "upper")],
    replace(compute_significance_letters(description)[indices], is.na(indices), ""),
    description$tests$p_value[match(totals$outcome, description$tests$outcome)]
  )
}

new_segment_rows <- function(role, variable, level, cluster, n, estimate, total,
                             sd = NA_real_, total_sd = NA_real_,
                             uncertainty = rep(list(NA_real_), 3), letters = "",
                             p_value = NA_real_) {
  columns <- list(
    role = role, variable = variable, label = variable, level = as.character(level),
    cluster = cluster, n = n, estimate = estimate, sd = sd, total = total,
    total_sd = total_sd, index = NA_real_, std.error = uncertainty[[1]],
    conf.low = uncertainty[[2]], conf.high = uncertainty[[3]], letters = letters,
    p.value = p_value
  )
  lapply(columns, rep, length.out = length(cluster))
}
