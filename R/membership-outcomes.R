#' An outcome by class, adjusted for covariates
#'
#' Regresses an outcome on covariates within each class, and compares the classes at the
#' covariates' means. For a latent class model or a mixture, rows are weighted by the
#' inverse of the classification table: the manual BCH method of Mplus. With no covariates
#' the means are those of [describe_clusters()], which also handles small classes and
#' skew. This model's tests are Wald tests, which need a few dozen rows in each class.
#'
#' Rows with a missing outcome or covariate are left out. A logical outcome gets a linear
#' probability model. Standard errors are sandwich estimates, corrected for leverage (HC3)
#' unless there is a `design`.
#'
#' @section Joint models:
#' With several outcomes, or with `method = "ml"`, the third step is one normal
#' likelihood, as in Mplus. Residual variances differ by class and residual covariances do
#' not, the classes are regressed on the covariates, and a row counts with whichever
#' outcomes it has. Standard errors are plain sandwich estimates (Mplus's MLR).
#'
#' `method = "ml"` is Mplus's manual three-step method, and without covariates its
#' `DU3STEP`. It lets the outcomes reassign rows, so it is biased where they are not
#' normal within classes. Use it to compare with published results.
#'
#' @inheritParams fit_membership_model
#' @param formula A formula with a numeric or logical outcome, such as `score ~ age +
#'   sex`, or with several, as in `cbind(maths, reading) ~ age`.
#' @param slopes A string: `"varying"` for slopes that differ by class, or `"equal"`.
#' @param method A string: the correction for misclassification, `"bch"` or `"ml"`.
#' @return A list of class `steady_outcome_model`. Its tables have `estimate`,
#'   `std.error`, `statistic`, `p.value`, `conf.low` and `conf.high`, for each `outcome`:
#' * `coefficients`: for each `cluster` and `term`. `tidy()` gives this table.
#' * `means`: for each `cluster`, its mean at the covariates' overall means.
#' * `contrasts`: for the adjusted mean and each `term` that varies, `cluster` less
#'   `versus`, with `p.adjusted` for the pairs by Holm's method.
#'
#'   `tests` has a Wald test for each of those terms that the classes are equal, and with
#'   several outcomes one for `"(all)"` of them.
#'
#'   A joint model also has `loglik`, its parameter count `df`, and the `estimate` and
#'   `std.error` of the residual `covariances` and of the `logits` against the first
#'   class.
#' @references Bakk, Z. and Vermunt, J. K. (2016). Robustness of stepwise latent class
#'   modeling with continuous distal outcomes. *Structural Equation Modeling*, 23, 20-31.
#' @examples
#' fit <- fit_gmm(quakes[c("long", "lat")], 2, "VVV")
#' fit_outcome_model(fit, stations ~ mag, quakes)
#' fit_outcome_model(fit, cbind(mag, depth) ~ 1, quakes)$tests
#' @export
fit_outcome_model <- function(fit, formula, data, slopes = "varying", ..., method = "bch",
                              weights = NULL, design = NULL, k = NULL) {
  check_dots_empty(...)
  slopes <- check_choice(slopes, c("varying", "equal"))
  method <- check_choice(method, c("bch", "ml"))
  prepared <- prepare_class_data(
    fit, formula, data, weights, design, k, TRUE, is_joint = method == "ml"
  )
  y <- check_outcome_response(prepared$response, formula)
  x <- prepared$x
  classes <- new_factor(seq_len(nlevels(prepared$labels)), levels(prepared$labels))
  check_memory(
    40 * length(x) * length(classes) * ncol(y)^2, "The outcome model",
    "Use fewer covariates or outcomes."
  )
  shared <- if (slopes == "equal") seq_len(ncol(x))[-1] else integer()
  estimate <- if (method == "bch" && ncol(y) == 1) {
    regress_outcome(y[, 1], prepared, shared)
  } else {
    regress_outcomes_jointly(y, prepared, shared, method, classes)
  }
  fields <- describe_class_data(prepared, formula)
  # Each row is a combination of a class's coefficients.
  row_weights <- prepared$sampling$weights %||% rep(1, nrow(x))
  terms <- rbind(crossprod(row_weights, x) / sum(row_weights), diag(ncol(x)))
  rownames(terms) <- c("(Adjusted mean)", colnames(x))
  varying <- if (slopes == "equal" || ncol(x) == 1) 1 else seq_len(nrow(terms))
  new_result(c(
    summarise_class_regressions(
      estimate, terms, varying, classes, colnames(y), fields$df_residual
    ),
    estimate$fields, list(outcome = colnames(y), slopes = slopes, method = method), fields
  ), "steady_outcome_model")
}

get_classification <- function(prepared) {
  prepared$classification %||% diag(nlevels(prepared$labels))
}

# The BCH regression of one outcome, on the rows that have it.
regress_outcome <- function(y, prepared, shared) {
  rows <- which(!is.na(y))
  class_weights <- compute_bch_weights(get_classification(prepared))
  estimate_class_regressions(
    prepared$x[rows, , drop = FALSE], y[rows],
    class_weights[prepared$labels[rows], , drop = FALSE], shared,
    select_sampling_rows(prepared$sampling, rows)
  ) %||% abort("fit", c(
    "A class has too few rows, or too little variation in a covariate, for its slopes.",
    i = "Use fewer covariates, or {.code slopes = \"equal\"}."
  ))
}

# As regress_outcome(), with the coefficients of each outcome in turn, and with the
# result's further `fields`.
regress_outcomes_jointly <- function(y, prepared, shared, method, classes) {
  table <- get_classification(prepared)
  x <- prepared$x
  assignment <- t(table)[prepared$labels, ]
  start <- list(
    coefficients = apply(y, 2, function(outcome) {
      regress_outcome(outcome, prepared, shared)$coefficients
    }),
    logits = estimate_membership(x, assignment, prepared$sampling)$coefficients
  )
  class_terms <- if (method == "ml") t(table) else compute_bch_weights(table)
  joint <- estimate_joint_outcomes(
    x, y, class_terms[prepared$labels, ], method, shared, start, prepared$sampling
  ) %||% abort("fit", c(
    "The joint model has no maximum at which every class has a positive variance.",
    i = "Fit each outcome alone, with {.code method = \"bch\"}."
  ))
  indices <- joint$indices
  tabulate_cells <- function(cells, ...) {
    rows <- expand.grid(..., KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
    rows$estimate <- joint$values[cells]
    rows$std.error <- sqrt(diag(joint$covariance))[cells]
    rows[c("cluster", setdiff(names(rows), "cluster"))]
  }
  list(
    coefficients = joint$values[indices$coefficients],
    covariance = joint$covariance[indices$coefficients, indices$coefficients],
    fields = list(
      covariances = tabulate_cells(
        indices$residual, outcome = colnames(y), with = colnames(y), cluster = classes
      ),
      logits = tabulate_cells(indices$logits, term = colnames(x), cluster = classes[-1]),
      loglik = joint$loglik, df = length(joint$values)
    )
  )
}

# The model's tables. The classes are compared on rows `varying` of `terms`.
summarise_class_regressions <- function(estimate, terms, varying, classes, outcomes, df) {
  combine <- function(contrasts, term, outcome) {
    combination <- kronecker(
      diag(length(outcomes))[outcome, , drop = FALSE],
      kronecker(contrasts, terms[term, , drop = FALSE])
    )
    list(
      estimate = combination %*% as.vector(estimate$coefficients),
      covariance = combination %*% estimate$covariance %*% t(combination)
    )
  }
  tabulate_term <- function(term, outcome, contrasts, columns) {
    combined <- combine(contrasts, term, outcome)
    c(
      list(outcome = rep(outcomes[[outcome]], nrow(contrasts))), columns,
      list(term = rep(rownames(terms)[[term]], nrow(contrasts))),
      tabulate_coefficients(combined$estimate, sqrt(diag(combined$covariance)), df)
    )
  }
  pairs <- build_pairwise_contrasts(length(classes))
  tabulate_classes <- function(term, outcome) {
    tabulate_term(term, outcome, diag(length(classes)), list(cluster = classes))
  }
  tabulate_pairs <- function(term, outcome) {
    rows <- tabulate_term(
      term, outcome, pairs$matrix,
      list(cluster = classes[pairs$first], versus = classes[pairs$second])
    )
    c(rows, list(p.adjusted = stats::p.adjust(rows$p.value, "holm")))
  }
  test_term <- function(term, outcome) {
    combined <- combine(build_baseline_contrasts(length(classes)), term, outcome)
    test <- compute_wald_test("Wald", combined$estimate, combined$covariance, df)
    name <- if (length(outcome) > 1) "(all)" else outcomes[[outcome]]
    c(
      list(outcome = name, term = rownames(terms)[[term]]),
      test[c("test", "statistic", "df", "df_residual", "p_value")]
    )
  }
  each_outcome <- as.list(seq_along(outcomes))
  build_table <- function(build_rows, terms, sets = each_outcome) {
    list2DF(stack_columns(Map(build_rows, terms, rep(sets, each = length(terms)))))
  }
  list(
    coefficients = build_table(tabulate_classes, seq_len(nrow(terms))[-1]),
    means = build_table(tabulate_classes, 1),
    contrasts = build_table(tabulate_pairs, varying),
    tests = build_table(
      test_term, varying, unique(c(each_outcome, list(seq_along(outcomes))))
    )
  )
}

# The outcomes as a double matrix with unique column names.
check_outcome_response <- function(y, formula) {
  if (!(is.numeric(y) || is.logical(y)) || any(is.infinite(y))) {
    abort("type", c(
      "Each outcome in {.arg formula} must be a finite numeric or logical vector.",
      i = "For the share of a category, write {.code I(answer == \"Yes\") ~ age}."
    ))
  }
  response <- formula[[2]]
  names <- paste0(deparse1(response), if (NCOL(y) > 1) seq_len(ncol(y)))
  if (rlang::is_call(response, "cbind", n = NCOL(y))) {
    names <- vapply(as.list(response)[-1], deparse1, "", USE.NAMES = FALSE)
  }
  is_named <- nzchar(colnames(y))
  names[is_named] <- colnames(y)[is_named]
  y <- matrix(as.double(y), NROW(y), dimnames = list(NULL, make.unique(names)))
  is_constant <- !apply(y, 2, function(values) isTRUE(stats::sd(values, TRUE) > 0))
  if (any(is_constant)) {
    abort("argument", "Outcome {format_list(names[is_constant])} does not vary.")
  }
  y
}
