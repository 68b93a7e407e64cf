wide_task(
  "fit_gmm",
  300, function(x, k) Mclust(x, min(k, 20), verbose = FALSE),
  function(x, k) fit_gmm(x, min(k, 20)), compare_fields("classification")
)

wide_task(
  "fit_gmm (prior)",
  300,
  function(x, k) Mclust(x, 3, get_diagonal_model(x), priorControl(), verbose = FALSE),
  function(x, k) fit_gmm(x, 3, get_diagonal_model(x), prior = TRUE),
  compare_fields("classification")
)

wide_task(
  "fit_gmm (FIML with 2% missing, against complete data)",
  300, function(x, incomplete) Mclust(x, 3, get_diagonal_model(x), verbose = FALSE),
  function(x, incomplete) fit_gmm(incomplete, 3, get_diagonal_model(x), na = "fiml"),
  compare_fields("df"),
  given = function(x, k) replace(as.matrix(x), seq(1, prod(dim(x)), by = 53), NA)
)

wide_task(
  "bootstrap_lrt",
  200,
  function(x, k) {
    mclustBootstrapLRT(x, get_diagonal_model(x), 19, maxG = 1, verbose = FALSE)
  },
  function(x, k) bootstrap_lrt(x, get_diagonal_model(x), 19, maxG = 1, nstart = 1),
  compare_fields("obs"),
  wide = FALSE
)

wide_task(
  "confint",
  200, function(x, fits) MclustBootstrap(fits$peer, 49, verbose = FALSE),
  function(x, fits) confint(fits$ours, reps = 49),
  function(peer, ours) {
    is_all_equal(apply(peer$pro, 2, sd), utils::tail(ours$se, 3), 1e-6)
  },
  given = function(x, k) {
    list(
      peer = Mclust(x, 3, get_diagonal_model(x), verbose = FALSE),
      ours = fit_gmm(x, 3, get_diagonal_model(x))
    )
  },
  wide = FALSE
)

wide_task(
  "predict (mixture)",
  2000, function(x, fit) predict.Mclust(fit, x), function(x, fit) predict(fit, x),
  function(peer, ours) is_all_equal(peer$z, ours$z, 1e-6),
  given = function(x, k) fit_gmm(x, min(k, 20), get_diagonal_model(x))
)
