source("bench/checks/calibration/outcomes.R")
if (!exists("mixture_sources")) source("bench/checks/calibration/mixtures.R")

simulate_bch <- function(get_mixture, type, effect) {
  mixture <- get_mixture()
  outcomes <- list(y = draw_outcome(type, mixture$classes, effect))
  score_description(
    describe_clusters(mixture$fit, mixture$x, outcomes), outcome_types[[type]]$truth,
    utils::tail(mixture$components, 1), mixture$components[[1]]
  )
}

# Here the classes do differ, so the intervals also depend on the estimated mixture.
simulate_differences <- function(get_mixture, type, effect) {
  mixture <- get_mixture()
  truth <- seq(0.2, 0.7, length.out = max(mixture$classes))
  outcomes <- list(
    yes = stats::runif(nrow(mixture$x)) < truth[mixture$classes],
    y = stats::rnorm(nrow(mixture$x), truth[mixture$classes], 0.5)
  )
  rows <- describe_clusters(mixture$fit, mixture$x, outcomes)$outcomes
  rows <- rows[!rows$level %in% "FALSE", ]
  rows <- rows[c(mixture$components, length(truth) + mixture$components), ]
  list(covered = list(`mean or share` = rows$lower <= truth & truth <= rows$upper))
}

list(
  title = "Outcomes of a mixture's classes (BCH)",
  method = paste(
    "`describe_clusters()` of a spherical Gaussian mixture, which is fitted to each data",
    "set. Class means are 3.6 SD apart with 500 rows, and 2.8 SD with 600. Outcomes,",
    "intervals, pairs and effects are as under \"Outcomes by cluster\". Where the",
    "classes differ, their shares run from 20% to 70% and their means over 1 SD, and",
    "the intervals of every class count."
  ),
  designs = c(
    cross_mixture_designs(
      mixture_sources[1], c("log-normal", "levels 55/20/15/6/4%", "5% yes"), simulate_bch,
      unbounded = "its textbook p"
    ),
    cross_mixture_designs(
      mixture_sources[2], "normal", simulate_bch, unbounded = "its textbook p"
    ),
    cross_mixture_designs(mixture_sources, "classes differ", simulate_differences)
  )
)
