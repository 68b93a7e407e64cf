source("bench/checks/calibration/outcomes.R", local = TRUE)

settings <- list(
  `300 rows, equal thirds` = list(row_count = 300, shares = rep(1 / 3, 3)),
  `300 rows, 55/39/6%` = list(row_count = 300, shares = c(0.55, 0.39, 0.06)),
  `80 rows, 40/30/20/10%` = list(row_count = 80, shares = 4:1 / 10)
)

simulate_description <- function(setting, type, effect) {
  clusters <- draw_clusters(setting$row_count, setting$shares)
  description <- describe_clusters(
    clusters, cbind(stats::rnorm(length(clusters))),
    list(y = draw_outcome(type, clusters, effect))
  )
  score_description(description, outcome_types[[type]]$truth, max(clusters), 1)
}

list(
  title = "Outcomes by cluster",
  method = paste(
    "`describe_clusters()` of given labels, with 10% of the outcome missing. The overall",
    "test is Welch's for a number and chi-squared for a category. Its textbook p-value",
    "is shown for comparison, and is replaced wherever permutations show that it fails.",
    "Intervals are those of the smallest cluster, and pairs compare it with the largest,",
    "over all levels. The effect shifts the smallest cluster by 0.8 SD, or moves a",
    "quarter of it to the rarest level."
  ),
  designs = cross_designs(
    settings, names(outcome_types), simulate_description, unbounded = "its textbook p"
  )
)
