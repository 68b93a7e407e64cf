# The simulation benchmark's data. Each set has a seed of its own, so that one can be
# rebuilt alone.

null_kinds <- c("gaussian", "correlated", "uniform", "skewed", "heavy-tailed", "ratings")
group_kinds <- c(
  "round", "unequal", "stretched", "skewed groups", "outliers", "all at once"
)

sample_one <- function(choices) choices[[sample.int(length(choices), 1)]]
draw_log_uniform <- function(low, high) exp(runif(1, log(low), log(high)))
draw_normals <- function(n, p) matrix(rnorm(n * p), n)
draw_rotation <- function(p) qr.Q(qr(draw_normals(p, p)))

# Unit variances, with one common factor, a chain, or a random spectrum.
draw_correlated_normals <- function(n, p) {
  strength <- runif(1, 0.3, 0.9)
  correlation <- switch(sample.int(3, 1),
    strength + diag(1 - strength, p),
    strength^abs(outer(1:p, 1:p, "-")),
    cov2cor(crossprod(draw_rotation(p) * (1:p)^-runif(1, 0.5, 1.5)))
  )
  draw_normals(n, p) %*% chol(correlation)
}

draw_any_normals <- function(n, p) {
  if (runif(1) < 0.5) draw_normals(n, p) else draw_correlated_normals(n, p)
}

# Five or seven points, cut evenly, at equal shares, or at uneven thresholds.
draw_ratings <- function(n, p) {
  levels <- sample_one(c(5, 5, 7))
  style <- sample.int(3, 1)
  apply(draw_any_normals(n, p), 2, function(trait) {
    cuts <- switch(style,
      seq(-1.5, 1.5, length.out = levels - 1) + rnorm(1, 0, 0.5),
      qnorm(seq_len(levels - 1) / levels),
      sort(rnorm(levels - 1))
    )
    findInterval(trait, cuts) + 1
  })
}

draw_unimodal <- function(kind, n, p) {
  switch(kind,
    "gaussian" = draw_normals(n, p),
    "correlated" = draw_correlated_normals(n, p),
    "uniform" = matrix(runif(n * p), n) * rep((1:p)^-sample_one(c(0, 0, 1)), each = n),
    "skewed" = if (runif(1) < 0.5) {
      exp(runif(1, 0.5, 1) * draw_any_normals(n, p))
    } else {
      matrix(qgamma(pnorm(draw_any_normals(n, p)), sample_one(c(0.5, 1, 2))), n)
    },
    "heavy-tailed" = {
      df <- sample_one(2:5)
      draw_any_normals(n, p) / sqrt(rchisq(sample_one(c(n, n * p)), df) / df)
    },
    "ratings" = draw_ratings(n, p)
  )
}

# `gap` is the distance between the closest two centres, in standard deviations along the
# line that joins them (the mean of the two groups').
draw_centres <- function(shapes, gap) {
  k <- length(shapes)
  p <- ncol(shapes[[1]])
  dimensions <- if (runif(1) < 0.3) min(p, sample_one(2:3)) else p
  closest <- function(centres) {
    min(combn(k, 2, function(pair) {
      line <- centres[pair[[1]], ] - centres[pair[[2]], ]
      spreads <- vapply(shapes[pair], function(shape) sqrt(sum((shape %*% line)^2)), 0)
      sum(line^2) / mean(spreads)
    }))
  }
  # The most even of a few layouts, so that many pairs are close, and not only one.
  layouts <- replicate(10, simplify = FALSE, {
    centres <- cbind(draw_normals(k, dimensions), matrix(0, k, p - dimensions))
    centres / sqrt(sum(scale(centres, scale = FALSE)^2))
  })
  gaps <- vapply(layouts, closest, 0)
  layouts[[which.max(gaps)]] * gap / max(gaps)
}

draw_groups <- function(kind, n, p, k, gap) {
  has <- function(trait) kind %in% c(trait, "all at once")
  weights <- rep(1, k)
  if (has("unequal")) weights <- draw_log_uniform(3, 10)^sample(0:(k - 1) / (k - 1))
  least <- min(10, n %/% k)
  boundaries <- round(c(0, cumsum(weights)) / sum(weights) * (n - least * k))
  group <- rep(1:k, least + diff(boundaries))
  stretch <- function() draw_rotation(p) * c(runif(1, 2, 4), 2^runif(p - 1, -1, 0.5))
  common <- if (runif(1) < 0.3) stretch()
  shapes <- replicate(k, simplify = FALSE, {
    shape <- if (has("stretched")) common %||% stretch() else diag(p)
    shape * if (has("unequal")) 2^runif(1, -0.5, 0.5) else 1
  })
  skew <- sample_one(c(1, 2, 4))
  x <- if (has("skewed groups")) {
    matrix((rgamma(n * p, skew) - skew) / sqrt(skew), n)
  } else {
    draw_normals(n, p)
  }
  for (g in 1:k) x[group == g, ] <- x[group == g, , drop = FALSE] %*% shapes[[g]]
  x <- x + draw_centres(shapes, gap)[group, ]
  if (has("outliers")) {
    outliers <- sample.int(n, ceiling(n * runif(1, 0.02, 0.05)))
    widen <- runif(1, 0, 0.25)
    x[outliers, ] <- apply(x, 2, function(column) {
      box <- extendrange(column, f = widen)
      runif(length(outliers), box[[1]], box[[2]])
    })
    group[outliers] <- 0L
  }
  structure(x, group = group)
}

`%||%` <- rlang::`%||%`

# Set number `index`: every third has no groups. A group has ten rows or more on average.
make_benchmark_set <- function(index, seed, gap = NULL) {
  set.seed(seed * 1e5 + index)
  n <- round(draw_log_uniform(60, 2000))
  p <- round(draw_log_uniform(2, 50))
  turn <- (index - 1) %/% 3 %% 6 + 1
  if (index %% 3 == 0) {
    kind <- null_kinds[[turn]]
    return(list(kind = kind, k = 1L, x = draw_unimodal(kind, n, p)))
  }
  kind <- group_kinds[[turn]]
  k <- sample_one(2:min(8, n %/% 10))
  drawn_gap <- runif(1, 6, 10)
  gap <- gap %||% drawn_gap
  list(kind = kind, k = k, gap = gap, x = draw_groups(kind, n, p, k, gap))
}
