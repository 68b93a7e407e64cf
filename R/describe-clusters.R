#' What the clusters are like
#'
#' Gives the clusters' sizes, their profiles in the original units, the features that tell
#' them apart, and how they differ on outcomes that played no part in the clustering.
#' `as.data.frame()` and `tidy()` give it as a [segment table][segment_table].
#'
#' **Features** are ranked by eta squared, the share of a feature's variance that lies
#' between the clusters. There are no p-values for them: clustering makes groups differ on
#' its features, even in pure noise. For the same reason an outcome that is one of the
#' features is described but not tested.
#'
#' **Outcomes.** A number gets each cluster's mean and Welch's test. A category gets each
#' cluster's shares, with Wilson intervals, and Pearson's chi-squared test. A
#' [survival::Surv()] gets events, median survival, Kaplan-Meier curves and the log-rank
#' test. SPSS codes that all have labels are categories. Intervals are 95%. Noise and
#' missing values are left out of each outcome. With up to 26 clusters, every pair is
#' compared by Welch's t for means, and for shares by the score test and interval of
#' Miettinen and Nurminen. Under BCH or a design, shares get Newcombe's interval.
#'
#' @section Small clusters, skew and rare levels:
#' There the textbook tests reject too often or too seldom, so each is checked against
#' 999 to 2,999 permutations. Its p-value, the one of [stats::oneway.test()],
#' [stats::chisq.test()] or [survival::survdiff()], is kept if it rejects 4% to 6% of them
#' at the 5% level and at most 2% at the 1% level. Otherwise the permutation mid-p-value
#' replaces it. A t interval is checked and replaced in the same way, by a bootstrap-t
#' that takes the clusters to share the shape of their distributions. The draws are a
#' fixed sequence: results need no seed, and R's generator does not advance.
#'
#' A cluster with under 30 events has Wilson intervals for its survival curve, at the
#' effective sample size, and its median's interval follows from them. Other curves have
#' log-log intervals, and their medians the default intervals of [survival::survfit()].
#'
#' @section Latent classes and mixtures:
#' The profiles of a model's indicators are its own estimates, as in its plot. Other
#' columns of `x`, sizes and survival use each row's likeliest class.
#'
#' Likeliest classes misplace some rows, which shrinks the differences in outcomes. Means
#' and shares are therefore weighted by the inverse of the classification table (the BCH
#' method), with sandwich standard errors, and shares are kept within 0 and 1. A mean in
#' large classes gets the usual Wald test. Otherwise the test is that of the likeliest
#' classes, which has the same null hypothesis. As in Mplus, standard errors take the
#' classification table as known. A result that holds a mixture, such as that of
#' [choose_k()], is treated as the mixture is. For covariates, see [fit_outcome_model()].
#'
#' @section Weights and survey designs:
#' Sampling weights apply to shares, means and standard deviations; `size` and `n` still
#' count rows. Standard errors are sandwich estimates, and equal those of
#' [survey::svyby()]. Categories get the Rao-Scott F test, and `p_textbook` is that of
#' [survey::svychisq()]. With few sampling units that is conservative, so under a design
#' the degrees of freedom have Huynh and Feldt's correction. Means then get a Wald F test.
#' Survival outcomes cannot be weighted.
#'
#' @param clusters A fit, a tree with `k` or `h`, or a vector of labels of any type.
#' @param x A numeric matrix or data frame with the clustered rows. It may have other
#'   columns than the fit, such as marker genes when the fit used principal components.
#'   The scaling of [prepare_features()] or [scale()] is undone, and missing values are
#'   skipped. Repeated column names are told apart by [make.unique()].
#' @param outcomes A data frame or named list of numbers, categories and `Surv` objects,
#'   with a value for each row; one such vector; or, if `x` is a data frame, the names of
#'   some of its columns.
#' @param bch `TRUE` or `FALSE`: whether to describe a latent model's classes. `FALSE`
#'   describes the rows assigned to them, with no correction.
#' @inheritParams silhouette_widths
#' @inheritParams rlang::args_dots_empty
#' @param weights Sampling weights: a non-negative number for each row, or the name of a
#'   column. By default, those that `clusters` was fitted with.
#' @param design A design from [survey::svydesign()] or [survey::svrepdesign()] that has
#'   the same rows, in place of `weights`.
#'
#' @return A list of class `steady_description`, whose tables are data frames:
#' * `sizes`: `cluster`, `size`, `share`.
#' * `profiles`: `cluster`, `feature`, `n`, `mean`, `sd`, and `z`, the mean in standard
#'   deviations from that of all rows. `means` has the means as a clusters-by-features
#'   matrix, and `overall` has each feature's `n`, `mean` and `sd` over all rows.
#' * `features`: `feature`, `eta_squared`, and the clusters where it is `highest` and
#'   `lowest`, in decreasing order of `eta_squared`.
#' * `outcomes`: `outcome`, `level` (`NA` for a mean), `cluster`, `n`, `estimate`, `se`,
#'   `lower`, `upper`, the `uncorrected` estimate, and `sd`. `totals` has `n`, `estimate`
#'   and `sd` over all clusters.
#' * `tests`: `outcome`, `test`, `statistic`, `df`, `df_residual`, `p_value`, and the
#'   uncorrected `effect_size`: eta squared for a number, Cramer's V for a category.
#'   `p_textbook` is the usual p-value of the statistic, and `permutations` counts those
#'   behind `p_value`, if any.
#' * `contrasts`: `outcome`, `level`, and the `estimate` of `cluster` less `versus`, with
#'   `se`, `lower`, `upper`, `p_value`, and `p_adjusted` for the pairs by Holm's method.
#' * `classification`: for BCH, the probability that a member of each class (row) is
#'   assigned to each class (column).
#' * `survival`: `outcome`, `cluster`, `n`, `events`, and the `median` time with its
#'   `lower` and `upper` bounds. `curves`: the Kaplan-Meier estimates at each time.
#' * `variable_labels`: the SPSS or Stata labels that tables and plots show.
#'
#' Parts that do not apply are `NULL`.
#' @references Bakk, Z. and Vermunt, J. K. (2016). Robustness of stepwise latent class
#'   modeling with continuous distal outcomes. *Structural Equation Modeling*, 23, 20-31.
#' @examples
#' x <- prepare_features(mtcars[c("mpg", "disp", "hp", "wt")])
#' outcomes <- data.frame(quarter_mile = mtcars$qsec, manual = mtcars$am == 1)
#' describe_clusters(fit_hclust(x, "ward.D2"), x, outcomes, k = 3)
#' @export
describe_clusters <- function(clusters, x, outcomes = NULL, bch = TRUE, noise = NULL,
                              k = NULL, h = NULL, ..., weights = NULL, design = NULL) {
  check_dots_empty(...)
  partition <- as_partition(clusters, k, h, noise)
  check_supplied(x, "x")
  bch <- check_flag(bch)
  fit_input <- get_input(clusters)
  table <- orient_table(x, fit_input$blueprint, "x")
  outcomes <- resolve_outcomes(rlang::enquo(outcomes), x, table)
  weights <- resolve_weight_column(weights, table)
  points <- get_description_points(table, clusters, c(outcomes$columns, weights$column))
  input <- points$input
  check_all_rows(partition, input)
  report_undeclared_noise(clusters, noise)
  aligned <- align_partition(partition, input)
  rows <- get_partition_rows(aligned)
  latent <- align_latent_model(clusters, k, partition, input)
  sampling <- resolve_sampling(weights$values, design, clusters, rows) %||%
    inherit_sampling(clusters, k, partition, rows)
  labels <- exclude_unsampled_rows(get_description_labels(aligned, partition), sampling)
  cluster_count <- length(partition$levels)
  model <- if (bch) latent
  parts <- describe_features(labels, points, cluster_count, model, sampling$weights)
  if (!is.null(outcomes$values)) {
    codes <- as.integer(labels)
    parts <- c(parts, describe_outcomes(
      align_outcomes(outcomes, clusters, rows),
      new_factor(replace(codes, codes > cluster_count, NA), partition$levels),
      model$probabilities, sampling, points$values, fit_input$features
    ))
  }
  parts$variable_labels <- c(
    collect_variable_labels(outcomes$values), collect_variable_labels(table$values),
    (table$mark$blueprint %||% fit_input$blueprint)$source$labels
  )
  parts$is_latent <- !is.null(model)
  parts$is_weighted <- !is.null(sampling)
  parts$input <- input[c("n", "n_features", "row_names", "omitted")]
  new_result(parts, "steady_description")
}

divide_or_na <- function(numerator, denominator) {
  ratios <- numerator / denominator
  replace(ratios, is.na(denominator) | denominator <= 0, NA)
}
