fit_answers <- function(x, G = 2, ...) {
  withr::with_seed(1, fit_lca(x, G, ..., nstart = 10))
}

test_that("BIC selects the classes that generated the answers", {
  answers <- make_answers()
  fit <- fit_answers(answers, 1:3)
  expect_identical(fit$G, 2L)
  expect_equal(fit$df, 13)
  expect_gt(cluster_agreement(fit, attr(answers, "true_class"))$ari, 0.8)
  expect_equal(BIC(fit), min(fit_table(fit)$BIC))
  expect_identical(extract_model(extract_model(fit, 1), 2), fit)
  expect_identical(
    with_threads(1, fit_answers(answers, 1:3)), with_threads(2, fit_answers(answers, 1:3))
  )
})

test_that("every type of categorical column gives the same fit", {
  answers <- make_answers()
  expected <- fit_answers(answers)$z
  expect_equal(fit_answers(as.matrix(answers))$z, expected)
  expect_equal(fit_answers(as.data.frame(lapply(answers, as.character)))$z, expected)
  answers$rating <- factor(answers$rating, 1:4, c("low", "middle", "high", "unused"))
  fit <- fit_answers(answers)
  expect_equal(fit$z, expected)
  expect_identical(colnames(fit$probabilities$rating), c("low", "middle", "high"))

  skip_if_not_installed("haven")
  labels <- c(Low = 1, Middle = 2, High = 3, Refused = -9)
  answers$rating <- haven::labelled(replace(as.double(answers$rating), 1, -9), labels)
  expect_refused(fit_lca(answers), "missing", "-9")
  answers$rating[[1]] <- NA
  expect_identical(
    colnames(fit_answers(answers)$probabilities$rating), names(labels)[1:3]
  )
})

test_that("invalid indicators and weights are refused by name", {
  answers <- make_answers(500)
  expect_refused(fit_lca(cbind(answers, same = 1)), "redundant", '"same"')
  expect_refused(
    fit_lca(cbind(answers, age = sqrt(1:500))), "type", '"age".*500.*continuous'
  )
  expect_refused(fit_lca(cbind(answers, id = paste0("P", 1:500))), "type", '"id"')
  expect_refused(fit_lca(answers, continuous = "age"), "argument", "age")
  expect_refused(fit_lca(answers, continuous = "V1"), "type", "numeric")
  expect_refused(fit_lca(faithful, continuous = 1:2), "argument", "fit_gmm")
  expect_refused(fit_lca(answers, weights = replace(1:500, 9, -1)), "argument", "row 9")
  expect_refused(fit_lca(answers, weights = replace(1:500, 9, NA)), "argument", "row 9")
  expect_refused(fit_lca(answers, weights = 1:3), "size")
  expect_refused(fit_lca(answers, k = 2), "argument", "`G`")
})

test_that("a row with no answers is left out, and new rows use the answers they have", {
  answers <- make_answers()
  answers[3, ] <- NA
  answers[4, 1:3] <- NA
  expect_message(fit <- fit_answers(answers, weights = 1:400), "row 3")
  expect_identical(which(is.na(cluster_labels(fit))), 3L)
  expect_equal(fit$weights, (1:400)[-3] / mean((1:400)[-3]))
  predicted <- predict(fit, answers[5:1])
  expect_equal(unname(predicted$z[-3, ]), unname(fit$z))
  expect_equal(unname(predicted$z[3, ]), fit$proportions)
  expect_identical(predicted$classification, as.integer(cluster_labels(fit)))
  expect_equal(augment(fit, answers)$.prob_2[-3], unname(fit$z[, 2]))
  expect_refused(predict(fit, transform(answers, rating = 9)), "type", "unseen")
})

test_that("whole-number weights give the estimates of repeated rows", {
  answers <- make_answers(300)
  weights <- rep(c(0, 1, 5), 100)
  weighted <- fit_answers(cbind(answers, w = weights), weights = "w")
  repeated <- fit_answers(answers[rep(1:300, weights), ])
  expect_equal(weighted$probabilities, repeated$probabilities, tolerance = 1e-6)
  expect_equal(weighted$loglik, repeated$loglik / 2)
  expect_true(all(weighted$se$proportions > repeated$se$proportions))
  expect_refused(bootstrap_lrt(weighted), "argument", "weights")
})

test_that("with one class, standard errors under a design are the survey package's", {
  skip_if_not_installed("survey")
  data <- cbind(make_answers(), school = rep(1:40, 10), region = 1:2, w = 1:400)
  data[7, 1:5] <- NA
  design <- survey::svydesign(~school, strata = ~region, weights = ~w, data = data)
  for (each in list(design, survey::as.svrepdesign(design))) {
    fit <- suppressMessages(fit_answers(data[1:5], 1, design = each))
    expected <- survey::svymean(~ factor(rating), design, na.rm = TRUE)
    expect_equal(c(fit$probabilities$rating), unname(coef(expected)))
    expect_equal(
      c(fit$se$probabilities$rating), unname(survey::SE(expected)), tolerance = 1e-6
    )
  }
  intervals <- confint(suppressMessages(fit_answers(data[1:5], design = design)))
  expect_true(all(intervals$lower > 0 & intervals$lower < intervals$estimate))
  expect_true(all(intervals$upper < 1 & intervals$upper > intervals$estimate))
})

test_that("models that are not identified, and boundary estimates, are reported", {
  answers <- make_answers()
  expect_identical(vapply(2:4, is_identifiable, NA, rep(2, 4)), c(TRUE, FALSE, FALSE))
  expect_true(is_identifiable(5, rep(2, 5)))
  expect_warning(
    fit <- fit_answers(answers[1:2]), class = "steadyclust_warning_identification"
  )
  expect_true(all(is.na(tidy(fit)$std.error)))
  expect_output(print(fit), "not identified")
  expect_refused(confint(fit), "identification")

  answers$V1 <- attr(answers, "true_class") == 2 & answers$V2 & answers$V3 & answers$V4
  fit <- fit_answers(answers)
  expect_output(print(fit), "item probabilit.* on the boundary")
  expect_lt(min(fit$se$probabilities$V1), 1e-6)
})

test_that("bivariate residuals find a dependent pair of items", {
  answers <- make_answers(600)
  single <- fit_answers(answers, 1)
  expected <- stats::chisq.test(answers$V1, answers$rating)
  expect_equal(single$bivariate_residuals["V1", "rating"], unname(expected$statistic) / 2)
  expect_lt(max(fit_answers(answers)$bivariate_residuals, na.rm = TRUE), 4)
  answers$a <- rep(0:1, 300)
  answers$b <- replace(answers$a, 1:300, rep(0:1, each = 150))
  expect_output(print(summary(fit_answers(answers))), "for a and b")
})

test_that("the bootstrap test, intervals and stability functions accept latent classes", {
  answers <- make_answers()
  fit <- fit_answers(answers, 1:3)
  withr::local_seed(1)
  test <- bootstrap_lrt(fit, reps = 19)
  expect_identical(test$k, 2L)
  expect_equal(test$obs, 2 * diff(fit_table(fit)$loglik))
  expect_output(print(test), "stop at 2 classes")

  named <- relabel_clusters(fit, c(High = 2, Low = 1))
  intervals <- confint(named, reps = 199)
  estimates <- tidy(named)
  expect_identical(levels(intervals$cluster), c("High", "Low"))
  expect_equal(intervals$estimate, estimates$estimate)
  expect_equal(intervals$se, estimates$std.error, tolerance = 0.1)

  stability <- bootstrap_stability(answers, clusters = fit, reps = 5)
  expect_gt(min(stability$summary$jaccard), 0.9)
  expect_gt(cluster_quality(fit, answers)$silhouette, 0.3)
})

test_that("the plots draw the estimates", {
  answers <- make_answers()
  binary <- fit_answers(answers[1:4], 1:2)
  intervals <- withr::with_seed(1, confint(binary, reps = 20))
  plot <- autoplot(binary, intervals = intervals)
  expect_draws(plot)
  expect_equal(
    plot$data$estimate, c(t(sapply(binary$probabilities, function(item) item[, 2])))
  )
  mixed <- fit_answers(cbind(answers, score = sqrt(1:400)), continuous = "score")
  expect_draws(autoplot(mixed))
  expect_equal(autoplot(mixed, "means")$data$estimate, c(mixed$means))
  expect_draws(autoplot(binary, "BIC"))
  expect_draws(autoplot(fit_table(binary), "all"))
  expect_refused(autoplot(mixed, intervals = intervals), "argument", "intervals")
})

test_that("blank text is a missing answer, and a blank column is omitted", {
  answers <- make_answers()
  answers$rating[1:40] <- NA
  fit_seeded <- function(x) withr::with_seed(1, fit_lca(x, 2, nstart = 3))
  expected <- fit_seeded(answers)
  text <- replace(as.character(answers$rating), 1:40, c("", " "))
  for (column in list(text, factor(text))) {
    blank <- cbind(none = "", replace(answers, "rating", list(column)))
    expect_message(fit <- fit_seeded(blank), 'blank column "none"')
    expect_identical(fit$probabilities, expected$probabilities)
    expect_identical(predict(fit, blank), predict(expected, answers))
    expect_equal(
      describe_clusters(fit, blank[-1])$means, describe_clusters(expected, answers)$means
    )
  }
})

test_that("an invalid weight is reported by its row of `x`", {
  answers <- make_answers()
  answers[1:3, ] <- NA
  weights <- replace(rep(1, 400), 50, -1)
  expect_refused(
    suppressMessages(fit_lca(answers, weights = weights)), "argument", "row 50"
  )
})

test_that("variable labels reach the summary, the plot and the membership model", {
  skip_if_not_installed("haven")
  answers <- make_answers()
  label <- "Doing mathematics often makes me nervous"
  answers$V1 <- haven::labelled(answers$V1 + 0, c(no = 0, yes = 1), label)
  fit <- fit_lca(answers[1:4], 2, nstart = 3)
  expect_output(print(summary(fit)), paste0(label, ": yes"))
  expect_match(levels(autoplot(fit)$data$indicator)[[1]], label)
  data <- data.frame(sex = haven::labelled(rep(0:1, 200), c(Boy = 0, Girl = 1), "Sex"))
  expect_output(print(fit_membership_model(fit, ~sex, data)), "Sex: Girl")
})
