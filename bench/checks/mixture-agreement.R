# Compares fit_gmm() with mclust::Mclust() on real and simulated data of 1 to 30 columns.
#
#   Rscript bench/checks/mixture-agreement.R [cache directory] [name pattern]
#
# A cell of the BIC table agrees if both fail or both are within 1e-6 of each other. A
# cell that differs does not count if mclust changes it when the data moves by one ulp.

library(steadyclust)
suppressPackageStartupMessages(library(mclust))

arguments <- commandArgs(trailingOnly = TRUE)
cache_directory <- if (length(arguments) > 0) arguments[[1]] else tempdir()
pattern <- if (length(arguments) > 1) arguments[[2]] else ""
perturbation_count <- 4

load_data <- function(package, name) {
  get(utils::data(list = name, package = package, envir = environment()))
}

# Groups of unequal size, each with its own random covariance.
simulate_groups <- function(n, p, k, seed, separation = 2) {
  set.seed(seed)
  group <- sample.int(k, n, TRUE, prob = seq_len(k))
  x <- matrix(rnorm(n * p), n)
  for (g in seq_len(k)) {
    mixing <- diag(p) + matrix(rnorm(p * p, sd = 0.6 / sqrt(p)), p)
    rows <- group == g
    x[rows, ] <- x[rows, ] %*% mixing + rep(rnorm(p, sd = separation), each = sum(rows))
  }
  x
}

data_sets <- list(
  waiting = faithful$waiting, precip = precip, rivers = log(rivers),
  acidity = load_data("mclust", "acidity"), galaxies = MASS::galaxies,
  faithful = faithful, cars = cars, geyser = MASS::geyser, trees = trees,
  iris = iris[1:4], arrests = USArrests, rock = rock, swiss = swiss, states = state.x77,
  savings = LifeCycleSavings, attitude = attitude, judges = USJudgeRatings,
  air = na.omit(airquality[1:4]), quakes = quakes[1:3], crabs = MASS::crabs[4:8],
  diabetes = load_data("mclust", "diabetes")[-1],
  banknote = load_data("mclust", "banknote")[-1],
  thyroid = load_data("mclust", "thyroid")[-1], wreath = load_data("mclust", "wreath"),
  tumactual = scale(load_data("mclust", "wdbc")[1:120, 3:32]),
  sim_1 = simulate_groups(400, 1, 3, 1), sim_1_long = simulate_groups(3000, 1, 4, 2),
  sim_2 = simulate_groups(300, 2, 4, 3), sim_2_long = simulate_groups(2300, 2, 3, 4),
  sim_3 = simulate_groups(250, 3, 3, 5), sim_4_noise = simulate_groups(200, 4, 1, 6),
  sim_5 = simulate_groups(400, 5, 4, 7, 1), sim_8 = simulate_groups(300, 8, 3, 8, 1),
  sim_12 = simulate_groups(300, 12, 3, 9, 1), sim_20 = simulate_groups(300, 20, 2, 10, 1),
  sim_30_wide = simulate_groups(25, 30, 3, 11),
  sim_rounded = round(simulate_groups(200, 3, 3, 12), 1),
  sim_ratings = pmin(pmax(round(simulate_groups(150, 4, 2, 13, 0.5)), -2), 2)
)

get_reference_fit <- function(name, x, perturbation) {
  file <- file.path(cache_directory, paste0("mclust-", name, "-", perturbation, ".rds"))
  if (!file.exists(file)) {
    set.seed(perturbation)
    if (perturbation > 0) {
      x <- x * (1 + sample(-1:1, length(x), TRUE) * .Machine$double.eps)
    }
    set.seed(1)
    fit <- Mclust(x, verbose = FALSE)
    saveRDS(fit[c("modelName", "G", "classification", "BIC")], file)
  }
  readRDS(file)
}

find_differing_cells <- function(a, b) {
  a <- c(a$BIC)
  b <- c(b$BIC)
  is.na(a) != is.na(b) | (!is.na(a) & !is.na(b) & abs(a - b) > 1e-6 * abs(a))
}

is_same_selection <- function(a, b) {
  a$modelName == b$modelName && a$G == b$G && all(a$classification == b$classification)
}

compare_fits <- function(name) {
  x <- as.matrix(data_sets[[name]])
  expected <- get_reference_fit(name, x, 0)
  set.seed(1)
  actual <- suppressWarnings(fit_gmm(x))
  differs <- find_differing_cells(expected, actual)
  unstable <- logical(length(differs))
  choice <- if (is_same_selection(expected, actual)) "same" else "DIFFERS"
  for (perturbation in seq_len(perturbation_count)) {
    if (!any(differs & !unstable) && choice != "DIFFERS") break
    perturbed <- get_reference_fit(name, x, perturbation)
    unstable <- unstable | find_differing_cells(expected, perturbed)
    if (choice == "DIFFERS" && !is_same_selection(expected, perturbed)) {
      choice <- "unstable"
    }
  }
  cells <- outer(rownames(actual$BIC), colnames(actual$BIC), function(g, m) paste0(m, g))
  data.frame(
    data = name, n = nrow(x), p = ncol(x), best = paste0(expected$modelName, expected$G),
    choice = choice, cells = length(differs), unstable = sum(differs & unstable),
    differ = sum(differs & !unstable),
    which = paste(utils::head(cells[differs & !unstable]), collapse = " ")
  )
}

selected <- grep(pattern, names(data_sets), value = TRUE)
results <- do.call(rbind, lapply(selected, compare_fits))
print(results, row.names = FALSE, width = 120)
counted <- sum(results$cells - results$unstable)
agreement <- 1 - sum(results$differ) / counted
cat(sprintf(
  "\n%d of %d choices are the same; %.2f%% of %d cells agree, leaving out %d unstable.\n",
  sum(results$choice == "same"), nrow(results), 100 * agreement, counted,
  sum(results$unstable)
))
if (agreement < 0.99 || any(results$choice == "DIFFERS")) quit(status = 1)
