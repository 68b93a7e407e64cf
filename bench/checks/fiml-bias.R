# Full-information EM against deleting rows and filling in means, when values are missing
# at random: the higher a row's first value, the likelier each other one is to be missing.
#
#   Rscript bench/checks/fiml-bias.R [data sets for each model]

library(steadyclust)

arguments <- commandArgs(trailingOnly = TRUE)
set_count <- if (length(arguments) > 0) as.integer(arguments[[1]]) else 200
row_count <- 600
means <- cbind(c(0, 0, 0, 0), c(2.5, 2.5, 2.5, -2.5))
weights <- c(0.6, 0.4)

simulate_data <- function(correlation) {
  group <- sample.int(2, row_count, TRUE, weights)
  noise <- matrix(rnorm(4 * row_count), row_count) %*%
    chol(correlation + (1 - correlation) * diag(4))
  x <- noise + t(means[, group])
  x[, -1][runif(3 * row_count) < plogis(x[, 1] - 3)] <- NA
  list(x = x, group = group)
}

fit_methods <- list(
  fiml = function(x, model) fit_gmm(x, 2, model, na = "fiml"),
  delete = function(x, model) fit_gmm(x, 2, model, na = "omit"),
  mean = function(x, model) {
    fit_gmm(prepare_features(x, center = FALSE, scale = FALSE, na = "impute"), 2, model)
  }
)

score_fit <- function(fit, group) {
  order <- order(fit$parameters$mean[1, ])
  labels <- match(cluster_labels(fit), order)
  c(
    weight_bias = fit$parameters$pro[[order[[2]]]] - weights[[2]],
    mean_rmse = sqrt(mean((fit$parameters$mean[, order] - means)^2)),
    accuracy = sum(labels == group, na.rm = TRUE) / row_count
  )
}

set.seed(1)
results <- do.call(rbind, lapply(c("EEI", "VVI", "EEE", "VVV"), function(model) {
  scores <- replicate(set_count, {
    data <- simulate_data(if (endsWith(model, "I")) 0 else 0.5)
    sapply(fit_methods, function(fit_model) {
      tryCatch(
        score_fit(suppressMessages(fit_model(data$x, model)), data$group),
        steadyclust_error_no_fit = function(error) {
          c(weight_bias = NA, mean_rmse = NA, accuracy = NA)
        }
      )
    })
  })
  data.frame(
    model, method = names(fit_methods), t(apply(scores, 1:2, mean, na.rm = TRUE)),
    failed = rowSums(is.na(scores[1, , ]))
  )
}))

print(results, digits = 2, row.names = FALSE)
error <- split(results$mean_rmse, results$method)
if (any(error$fiml >= error$delete)) quit(status = 1)
