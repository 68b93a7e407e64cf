source("bench/checks/calibration/outcomes.R")
if (!exists("mixture_sources")) source("bench/checks/calibration/mixtures.R")

# Given the class, `x` is normal with unit variance and mean `shift`, so its coefficient
# in the multinomial model is the difference of the shifts. `rare` and `skewed` have none.
draw_covariates <- function(classes, shifts) {
  row_count <- length(classes)
  data.frame(
    x = replace(
      stats::rnorm(row_count, shifts[classes]), stats::runif(row_count) < 0.1, NA
    ),
    rare = stats::runif(row_count) < 0.15, skewed = stats::rexp(row_count)
  )
}

simulate_membership <- function(get_mixture, type, effect) {
  mixture <- get_mixture()
  components <- mixture$components
  if (anyDuplicated(components) || !all(components %in% mixture$fit$classification)) {
    return(list())
  }
  class_count <- max(mixture$classes)
  # The second class always differs, and the smallest only under the effect.
  shifts <- replace(double(class_count), c(2, class_count), c(0.6, 0.6 * effect))
  data <- draw_covariates(mixture$classes, shifts)
  weights <- if (type == "weights") stats::rlnorm(nrow(data), 0, 0.6)
  rows <- tidy(suppressWarnings(fit_membership_model(
    mixture$fit, ~ x + rare + skewed, data, mixture$components[[1]], weights = weights
  )))
  smallest <- rows[rows$cluster == mixture$components[[class_count]], ]
  second <- rows[rows$cluster == mixture$components[[2]] & rows$term == "x", ]

  data$y <- data$x + stats::rexp(nrow(data)) +
    0.6 * effect * (mixture$classes == class_count)
  model <- tryCatch(
    fit_outcome_model(mixture$fit, y ~ x, data, weights = weights),
    steadyclust_error_fit = function(error) NULL
  )
  slopes <- model$coefficients[model$coefficients$term == "x", ]
  pairs <- model$contrasts[model$contrasts$term == "(Adjusted mean)", ]
  list(
    p_values = list(
      `log odds` = smallest$p.value[[2]],
      `log odds, rare or skewed` = if (!effect) smallest$p.value[3:4],
      `adjusted means` = model$tests$p_value[1], `their pairs` = pairs$p.value
    ),
    covered = list(
      `log odds` = second$conf.low <= 0.6 && 0.6 <= second$conf.high,
      slope = slopes$conf.low <= 1 & 1 <= slopes$conf.high
    )
  )
}

# Two correlated normal outcomes, one of them 10% missing.
simulate_joint <- function(get_mixture, type, effect) {
  mixture <- get_mixture()
  row_count <- length(mixture$classes)
  data <- data.frame(x = stats::rnorm(row_count))
  data$y <- data$x + stats::rnorm(row_count) + 0.6 * effect * (mixture$classes == 3)
  data$z <- replace(data$y + stats::rnorm(row_count), stats::runif(row_count) < 0.1, NA)
  formula <- if (type == "ml") y ~ x else cbind(y, z) ~ x
  model <- fit_outcome_model(mixture$fit, formula, data, "equal", method = type)
  slopes <- model$coefficients[model$coefficients$term == "x", ]
  list(
    p_values = list(
      `adjusted means` = utils::tail(model$tests$p_value, 1),
      `their pairs` = model$contrasts$p.value
    ),
    covered = list(slope = slopes$conf.low <= 1 & 1 <= slopes$conf.high)
  )
}

list(
  title = "Three-step models",
  method = paste(
    "`fit_membership_model()` and `fit_outcome_model()` on the BCH study's mixtures.",
    "The covariates are normal with 10% missing, binary with 15% yes, and exponential.",
    "Log odds are tested for the smallest class, and their coverage is that of a true",
    "coefficient of 0.6. The outcome has exponential errors. The effects are log odds of",
    "0.6, and 0.6 SD in the smallest class's outcome. A data set is left out if its",
    "fitted mixture has no component for some class. The joint designs have normal",
    "errors: `bch` has two outcomes, one of them 10% missing, and `ml` has one."
  ),
  designs = c(
    cross_mixture_designs(mixture_sources[1], "no weights", simulate_membership),
    cross_mixture_designs(mixture_sources[2], "weights", simulate_membership),
    cross_mixture_designs(
      mixture_sources[2], c("bch", "ml"), simulate_joint, power_set_count = 100
    )
  )
)
