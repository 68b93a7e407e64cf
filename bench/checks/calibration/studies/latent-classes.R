# The level of the tests, and the coverage of the intervals, of fit_lca().

source("bench/checks/calibration/ratio-tests.R", local = TRUE)

# Rows are classes, and columns are the probabilities of a yes to six binary items.
item_probabilities <- rbind(
  c(0.2, 0.2, 0.15, 0.25, 0.2, 0.05), c(0.8, 0.75, 0.8, 0.85, 0.7, 0.3),
  c(0.9, 0.9, 0.1, 0.1, 0.1, 0.8)
)

draw_answers <- function(class, missing_rate = 0) {
  probabilities <- item_probabilities[class, ]
  answers <- (runif(length(probabilities)) < probabilities) + 0
  replace(answers, runif(length(answers)) < missing_rate & col(answers) == 1, NA)
}

cover_parameters <- function(fit, small_share) {
  intervals <- confint(fit, reps = 299)
  truth <- c(1 - small_share, small_share, rbind(
    c(t(1 - item_probabilities[1:2, ])), c(t(item_probabilities[1:2, ]))
  ))
  is_covered <- intervals$lower <= truth & truth <= intervals$upper
  list(covered = list(
    proportion = is_covered[[1]], probabilities = is_covered[intervals$level %in% "1"]
  ))
}

list(
  title = "Latent classes",
  method = paste(
    "Each set has two classes of 75% and 25% that answer six binary items, one of them",
    "rare (5% and 30%). The tests compare two classes with three, with 20 starts",
    "and 19 bootstrap samples, and power is for 50 sets with a third class of 15%. The",
    "Lo-Mendell-Rubin tests equal Mplus's, so their level is only reported. `confint()`",
    "has 299 resamples of a fit from 5 starts, and coverage is pooled over the items. In",
    "the survey design, the smaller class's share varies between 60 clusters, and one",
    "class is sampled at twice the rate of the other."
  ),
  designs = list(
    define_design("2 against 3, 300 rows", function(effect) {
      class <- sample.int(
        3, 300, TRUE, if (effect) c(0.6, 0.25, 0.15) else c(0.75, 0.25, 0)
      )
      run_ratio_tests(suppressWarnings(fit_lca(draw_answers(class), 3, nstart = 20)))
    }, power_set_count = 50, unbounded = c("VLMR", "adjusted LMR")),
    define_design("600 rows, one item 20% missing", function(effect) {
      answers <- draw_answers(1 + (runif(600) < 0.25), 0.2)
      cover_parameters(fit_lca(answers, 2, nstart = 5), 0.25)
    }),
    define_design("survey design, about 750 rows", function(effect) {
      cluster <- rep(1:60, each = 20)
      class <- 1 + (runif(1200) < rbeta(60, 2, 6)[cluster])
      is_sampled <- class == 2 | runif(1200) < 0.5
      data <- data.frame(cluster, weight = c(2, 1)[class])[is_sampled, ]
      rownames(data) <- NULL
      design <- survey::svydesign(~cluster, weights = ~weight, data = data)
      fit <- fit_lca(draw_answers(class[is_sampled]), 2, design = design, nstart = 5)
      cover_parameters(fit, 0.25)
    })
  )
)
