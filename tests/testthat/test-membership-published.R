# Three-step estimates against published Mplus output, whose classes are in order of size.

fit_published_classes <- function(items, class_count) {
  withr::local_seed(1)
  fit <- suppressMessages(fit_lca(items, class_count), "steadyclust_message")
  order <- order(-colSums(fit$z))
  relabel_clusters(fit, stats::setNames(order, paste("class", seq_along(order))))
}

# `rows` has the `estimate` and `std.error` of each of `labels`.
expect_published <- function(rows, labels, example, quantity) {
  published <- read_survey_file("published")
  get_values <- function(quantity) {
    figures <- published[published$example == example & published$quantity == quantity, ]
    figures$value[match(labels, figures$label)]
  }
  expect_lt(max(abs(rows$estimate - get_values(quantity))), 0.02)
  errors <- get_values(paste0(quantity, "_se"))
  expect_lt(max(abs(rows$std.error / errors - 1)), 0.1)
}

expect_published_logits <- function(model, example) {
  rows <- tidy(model)
  terms <- sub("(Intercept)", "intercept", rows$term, fixed = TRUE)
  labels <- paste0(rows$cluster, " vs ", model$reference, ": ", terms)
  expect_published(rows, labels, example, "logit")
}

test_that("the membership model is Mplus's R3STEP", {
  cheating <- read_survey_file("cheating")
  model <- fit_membership_model(fit_published_classes(cheating[1:4], 2), ~gpa, cheating)
  expect_identical(model$n, 315L)
  expect_published_logits(model, "cheating_r3step")
})

# Compares the step 3 figures of `example`. `intercepts` is the table that has Mplus's
# intercepts, and `term` their rows in the contrasts and tests.
expect_published_outcomes <- function(model, example, intercepts, term) {
  expect_figures <- function(rows, labels, quantity) {
    expect_published(rows, labels, example, quantity)
  }
  format_labels <- function(rows, ...) paste0(rows$cluster, ": ", rows$outcome, ...)
  slopes <- model$coefficients[model$coefficients$term == "female", ]
  expect_figures(slopes, format_labels(slopes, " on female"), "outcome_slope")
  expect_figures(intercepts, format_labels(intercepts), "outcome_intercept")
  variances <- model$covariances[model$covariances$outcome == model$covariances$with, ]
  expect_figures(variances, format_labels(variances), "outcome_residual_variance")
  covariances <- model$covariances[model$covariances$outcome < model$covariances$with, ]
  expect_figures(
    covariances, format_labels(covariances, " with mathjob"), "outcome_covariance"
  )

  published <- read_published(example)
  pairs <- model$contrasts[model$contrasts$term == term, ]
  labels <- paste0(pairs$cluster, " - ", pairs$versus, ": ", pairs$outcome)
  is_reversed <- !labels %in% published$label
  labels[is_reversed] <- paste0(
    pairs$versus, " - ", pairs$cluster, ": ", pairs$outcome
  )[is_reversed]
  pairs$estimate[is_reversed] <- -pairs$estimate[is_reversed]
  expect_figures(pairs, labels, "outcome_difference")
  wald <- model$tests[model$tests$outcome == "(all)" & model$tests$term == term, ]
  expect_within(
    c(wald$statistic, wald$df, model$df, model$n),
    vapply(
      c("wald_statistic", "wald_df", "step3_npar", "step3_n"), get_published, 0,
      published = published, G = 4
    ), 0.02
  )
}

expect_published_joint_logits <- function(model, example, reference) {
  terms <- sub("(Intercept)", "intercept", model$logits$term, fixed = TRUE)
  labels <- paste0(model$logits$cluster, " vs ", reference, ": ", terms)
  expect_published(model$logits, labels, example, "logit")
}

test_that("the outcome model is Mplus's manual BCH and maximum-likelihood third step", {
  lsay <- read_survey_file("lsay_anxiety")
  fit <- fit_published_classes(lsay[1:5], 4)
  expect_published_logits(fit_membership_model(fit, ~female, lsay), "lsay_anxiety_bch")

  model <- fit_outcome_model(fit, cbind(mathirt, mathjob) ~ female, lsay)
  intercepts <- model$coefficients[model$coefficients$term == "(Intercept)", ]
  expect_published_outcomes(model, "lsay_anxiety_bch", intercepts, "(Intercept)")
  expect_published_joint_logits(model, "lsay_anxiety_bch", "class 1")

  # This analysis centres the covariate, and has class 2 as the reference.
  lsay$female <- lsay$female - mean(lsay$female[rowSums(!is.na(lsay[1:5])) > 0])
  order <- fit$cluster_names[c(2, 1, 3, 4)]
  model <- fit_outcome_model(
    relabel_clusters(fit, order), cbind(mathirt, mathjob) ~ female, lsay, "equal",
    method = "ml"
  )
  expect_published_outcomes(model, "lsay_anxiety_ml3", model$means, "(Adjusted mean)")
  expect_published_joint_logits(model, "lsay_anxiety_ml3", "class 2")
  expected <- get_published(read_published("lsay_anxiety_ml3"), "step3_loglik", 4)
  expect_within(model$loglik, expected, 0.02)
})

test_that("the maximum-likelihood outcome model is Mplus's DU3STEP", {
  cheating <- read_survey_file("cheating")
  fit <- fit_published_classes(cheating[1:4], 2)
  model <- fit_outcome_model(fit, gpa ~ 1, cheating, method = "ml")
  expect_published(
    model$means, paste0(model$means$cluster, ": gpa"), "cheating_du3step", "outcome_mean"
  )
  expected <- get_published(read_published("cheating_du3step"), "wald_statistic", 2)
  expect_equal(model$tests$statistic, expected, tolerance = 0.01)
})

test_that("a latent class model's items are profiled by level, under its weights", {
  withr::local_seed(1)
  class <- rep(1:2, c(120, 80))
  draw_item <- function(levels) {
    ifelse(runif(200) < 0.7, levels[class], sample(levels, 200, TRUE))
  }
  items <- data.frame(
    a = draw_item(1:3), b = draw_item(0:1), c = draw_item(c("x", "y")), d = draw_item(0:1)
  )
  weights <- runif(200, 0.5, 2)
  fit <- fit_lca(items, 2, weights = weights)
  described <- describe_clusters(fit, items)
  expect_identical(
    colnames(described$means), c("a: 1", "a: 2", "a: 3", "b", "c: x", "c: y", "d")
  )
  expected <- crossprod(prop.table(weights * fit$z, 2), cbind(items$a == 3, items$b))
  expect_equal(described$means[, c("a: 3", "b")], expected, ignore_attr = TRUE)
  expect_output(print(described), "2 classes.*weighted.*indicator")
})
