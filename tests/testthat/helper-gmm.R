# mclust looks its own helpers up from the caller, so it is called from its namespace.
call_mclust <- function(name, ...) {
  testthat::skip_if_not_installed("mclust")
  do.call(name, list(...), envir = asNamespace("mclust"))
}

# Some versions name unnamed columns after the expression for the data, so it is a name.
fit_mclust_reference <- function(x, ...) {
  testthat::skip_if_not_installed("mclust")
  caller <- list2env(list(x = x), parent = asNamespace("mclust"))
  arguments <- list(quote(x), ..., verbose = FALSE)
  suppressWarnings(do.call("Mclust", arguments, envir = caller))
}

# The log density of each row of a double matrix with the fit's columns.
compute_gmm_log_density <- function(fit, x) {
  cpp_predict_mixture(x, as_core_components(fit$parameters))$log_density
}

strip_table_attributes <- function(fit) unclass(fit$BIC)[, , drop = FALSE]

# `...` goes to both. The signs of axes and Cholesky factors are arbitrary.
expect_same_gmm <- function(x, ..., seed = 1, prior = NULL) {
  theirs <- withr::with_seed(
    seed, list(fit_mclust_reference(x, ..., prior = prior), runif(1))
  )
  ours <- withr::with_seed(seed, list(fit_gmm(x, ..., prior = prior), runif(1)))
  # mclust's VVI at times has a `sigmasq` too.
  spare <- c("modelName", if (theirs[[1]]$modelName == "VVI") "sigmasq")
  parts <- setdiff(names(theirs[[1]]$parameters$variance), spare)
  comparable <- function(result) {
    fit <- result[[1]]
    variance <- lapply(fit$parameters$variance[parts], function(part) unname(abs(part)))
    c(
      lapply(fit[c("modelName", "n", "d", "G", "loglik", "df", "bic", "icl")], unname),
      lapply(fit$parameters[c("pro", "mean")], unname), variance,
      list(
        strip_table_attributes(fit), unname(fit$z), unname(fit$uncertainty), result[[2]]
      )
    )
  }
  label <- paste("seed", seed, theirs[[1]]$modelName, toString(dim(theirs[[1]]$data)))
  testthat::expect_equal(
    comparable(ours), comparable(theirs),
    tolerance = 1e-6, label = label
  )
  testthat::expect_identical(
    unname(ours[[1]]$classification), unname(theirs[[1]]$classification),
    label = label
  )
  invisible(ours[[1]])
}

insert_missing_values <- function(x, share, seed) {
  withr::local_seed(seed)
  absent <- matrix(runif(length(x)) < share, nrow(x))
  absent[rowSums(!absent) == 0, 1] <- FALSE
  replace(x, absent, NA)
}

# The textbook E step with missing values, row by row.
compute_naive_expectations <- function(x, pro, mean, sigma) {
  lapply(seq_along(pro), function(k) {
    rows <- lapply(seq_len(nrow(x)), function(i) {
      seen <- !is.na(x[i, ])
      s <- sigma[, , k]
      inverse <- solve(s[seen, seen, drop = FALSE])
      deviation <- x[i, seen] - mean[seen, k]
      slope <- s[, seen, drop = FALSE] %*% inverse
      list(
        density = pro[[k]] * sqrt(det(inverse / (2 * pi))) *
          exp(-sum(deviation * inverse %*% deviation) / 2),
        filled = mean[, k] + drop(slope %*% deviation),
        residual = c(s - slope %*% s[seen, , drop = FALSE])
      )
    })
    sapply(names(rows[[1]]), function(name) sapply(rows, `[[`, name), simplify = FALSE)
  })
}

fit_naive_fiml <- function(x, labels, model, iterations) {
  p <- ncol(x)
  G <- max(labels)
  z <- outer(labels, seq_len(G), "==") + 0
  centre <- colMeans(x, na.rm = TRUE)
  variances <- colMeans(sweep(x, 2, centre)^2, na.rm = TRUE)
  expected <- compute_naive_expectations(
    x, rep(1, G), matrix(centre, p, G), array(diag(variances), c(p, p, G))
  )
  for (iteration in seq_len(iterations)) {
    counts <- colSums(z)
    mean <- sapply(seq_len(G), function(k) expected[[k]]$filled %*% z[, k] / counts[[k]])
    scatter <- sapply(seq_len(G), function(k) {
      deviations <- expected[[k]]$filled - mean[, k]
      c(deviations %*% (t(deviations) * z[, k])) + expected[[k]]$residual %*% z[, k]
    })
    pooled <- startsWith(model, "E")
    sigma <- if (pooled) rowSums(scatter) / nrow(x) else t(t(scatter) / counts)
    sigma <- array(sigma * if (endsWith(model, "I")) c(diag(p)) else 1, c(p, p, G))
    expected <- compute_naive_expectations(x, counts / nrow(x), mean, sigma)
    densities <- sapply(expected, `[[`, "density")
    z <- densities / rowSums(densities)
  }
  list(loglik = sum(log(rowSums(densities))), z = z, mean = mean, sigma = sigma)
}
