# Mclust() looks its own helpers up from its caller.
in_mclust <- function(name, ...) {
  do.call(name, list(..., verbose = FALSE), envir = asNamespace("mclust"))
}

mixtures_agree <- function(peer, ours) {
  close <- abs(c(peer$BIC) - c(ours$BIC)) <= 1e-6 * abs(c(peer$BIC))
  same_cells <- close %in% TRUE | (is.na(c(peer$BIC)) & is.na(c(ours$BIC)))
  peer$modelName == ours$modelName && all(peer$classification == ours$classification) &&
    mean(same_cells) >= 0.99
}

wellbeing_matrix <- function() {
  examples <- new.env(parent = asNamespace("steadyclust"))
  sys.source("tests/testthat/helper-examples.R", examples)
  as.matrix(examples$wellbeing_profiles()$x)
}

mixture_case <- function(name, title, data, ...) {
  speed_case(
    name, title,
    against = "`Mclust`", target = 20, data = data,
    peer = function(x) in_mclust("Mclust", x, ...),
    ours = function(x) fit_gmm(x, ...),
    agree = mixtures_agree
  )
}

mixture_case(
  "mixture-wellbeing", "Mixtures, wellbeing 599 x 7, G = 1:8", wellbeing_matrix,
  G = 1:8
)
mixture_case(
  "mixture-grid", "Mixtures, 5,000 x 10, G = 1:9", function() overlapping_groups(5000, 10)
)
mixture_case(
  "mixture-single", "One mixture, 20,000 x 10, VVV, G = 5",
  function() overlapping_groups(20000, 10),
  G = 5, modelNames = "VVV"
)

speed_case(
  "mixture-lrt", "Likelihood-ratio tests, wellbeing, VVV, G = 1:3, 199 samples",
  against = "`mclustBootstrapLRT`", target = 20, data = wellbeing_matrix,
  peer = function(x) in_mclust("mclustBootstrapLRT", x, "VVV", 199, maxG = 3),
  ours = function(x) bootstrap_lrt(x, "VVV", 199, maxG = 3, nstart = 1),
  agree = function(peer, ours) is_all_equal(peer$boot, ours$boot, 1e-6)
)

speed_case(
  "mixture-confint", "Mixture intervals, wellbeing, EVE, G = 3, 999 resamples",
  against = "`MclustBootstrap`", target = 20,
  data = function() {
    x <- wellbeing_matrix()
    list(peer = in_mclust("Mclust", x, 3, "EVE"), ours = fit_gmm(x, 3, "EVE"))
  },
  peer = function(fits) in_mclust("MclustBootstrap", fits$peer, 999),
  ours = function(fits) confint(fits$ours, reps = 999),
  agree = function(peer, ours) {
    is_all_equal(c(apply(peer$mean, 2:3, sd), apply(peer$pro, 2, sd)), ours$se, 1e-6)
  }
)

scale_case(
  "mixture-long", "Mixtures, 200,000 x 10, G = 1:9",
  limit_gb = 1, rows = 2e5,
  data = function(rows) overlapping_groups(rows, 10),
  ours = function(x) fit_gmm(x)
)
