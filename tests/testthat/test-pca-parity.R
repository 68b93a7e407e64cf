# Components are compared one by one, where the data defines them: a component with no
# variance has no direction.
expect_like_prcomp <- function(x, ..., label = "") {
  ours <- fit_pca(x, ...)
  theirs <- prcomp(x, ...)
  expect_identical(dimnames(ours$rotation), dimnames(theirs$rotation), label = label)
  expect_identical(dimnames(ours$x), dimnames(theirs$x), label = label)
  expect_equal(ours[c("center", "scale")], theirs[c("center", "scale")], label = label)
  real <- theirs$sdev > 1e-7 * theirs$sdev[[1]]
  defined <- which(real[seq_len(ncol(ours$x))])
  signs <- sign(colSums(ours$rotation * theirs$rotation))
  gap <- function(part) {
    difference <- ours[[part]] - sweep(theirs[[part]], 2, signs, "*")
    max(sqrt(colSums(difference^2) / colSums(theirs[[part]]^2))[defined])
  }
  errors <- c(
    sdev = max(abs(ours$sdev / theirs$sdev - 1)[real]),
    small = 1e4 * max(0, abs(ours$sdev - theirs$sdev)[!real]) / theirs$sdev[[1]],
    rotation = gap("rotation"), scores = gap("x"),
    orthogonality = 100 * max(abs(crossprod(ours$rotation) - diag(ncol(ours$x))))
  )
  expect_lt(max(errors), 1e-8, label = paste(label, names(which.max(errors))))
}

make_matrix_with_spectrum <- function(n, p, values, seed = 1) {
  withr::local_seed(seed)
  basis <- function(size) qr.Q(qr(matrix(rnorm(size * length(values)), size)))
  basis(n) %*% (values * t(basis(p)))
}

test_that("components match prcomp() over shapes and settings", {
  sizes <- c(2, 3, 7, 8, 9, 13, 17, 25, 49, 130)
  for (seed in 1:40) {
    withr::local_seed(seed)
    expect_like_prcomp(
      make_blobs(sample(sizes[-1], 1), sample(c(1, sizes), 1), seed = seed),
      center = seed %% 3 > 0, scale. = seed %% 2 > 0, rank. = if (seed %% 4 == 0) 2,
      label = paste("seed", seed)
    )
  }
})

test_that("sizes that are split among threads match, with the same bits on any number", {
  for (shape in list(c(290, 500), c(5000, 30), c(20, 6000))) {
    x <- make_blobs(shape[[1]], shape[[2]])
    expect_like_prcomp(x, scale. = TRUE, label = toString(shape))
    expect_identical(with_threads(1, fit_pca(x)), with_threads(3, fit_pca(x)))
  }
})

test_that("ill-conditioned data keeps its small components", {
  expect_like_prcomp(longley)
  expect_like_prcomp(longley, center = FALSE)
  expect_like_prcomp(longley, scale. = TRUE, rank. = 2)
  expect_like_prcomp(state.x77)
  expect_like_prcomp(make_three_groups() + 1.7e9)
  values <- 10^-seq(0, 14, length.out = 24)
  for (seed in 1:20) {
    shape <- if (seed %% 2 == 1) c(80, 24) else c(24, 80)
    x <- make_matrix_with_spectrum(shape[[1]], shape[[2]], values, seed)
    expect_like_prcomp(x, center = FALSE, label = toString(shape))
    expect_like_prcomp(x, center = FALSE, rank. = 2, label = toString(shape))
  }
})

test_that("data of low rank gets a full orthonormal set of loadings", {
  expect_like_prcomp(make_matrix_with_spectrum(60, 61, 3:1))
  expect_like_prcomp(make_matrix_with_spectrum(100, 40, 3:1))
  expect_like_prcomp(cbind(make_three_groups(), 1, 0))
  for (flat in list(matrix(1, 3, 5), matrix(1, 5, 3), matrix(1:4, 1))) {
    pca <- fit_pca(flat)
    expect_identical(pca$sdev, numeric(min(dim(flat))))
    expect_equal(crossprod(pca$rotation), diag(min(dim(flat))), ignore_attr = TRUE)
  }
})

test_that("repeated singular values still give a decomposition", {
  spectrum <- rep(c(2, 1, 1e-6), each = 10)
  for (x in list(diag(20), make_matrix_with_spectrum(30, 50, spectrum))) {
    pca <- fit_pca(x, center = FALSE)
    expect_equal(pca$sdev, prcomp(x, center = FALSE)$sdev, tolerance = 1e-12)
    expect_equal(tcrossprod(pca$x, pca$rotation), x, tolerance = 1e-12)
    expect_equal(crossprod(pca$rotation), diag(nrow(x)), ignore_attr = TRUE)
  }
})

test_that("the units of the data do not matter", {
  for (unit in c(1e-135, 1e135)) {
    expect_like_prcomp(make_blobs(30, 5) * unit)
    expect_like_prcomp(make_blobs(5, 30) * unit)
  }
})

test_that("equal rows get equal scores", {
  for (p in c(5, 90)) {
    scores <- fit_pca(make_blobs(30, p)[c(1:30, 4, 17), ])$x
    expect_identical(scores[31:32, ], scores[c(4, 17), ])
  }
})
