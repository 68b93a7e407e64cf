# The complete rows of the Education Longitudinal Study's eight binary items, coded 1 and
# 2.
read_els_items <- function() {
  els <- utils::read.csv(file.path(Sys.getenv("STEADYCLUST_DATA"), "latent", "els.csv"))
  stats::na.omit(els[names(els) != "f3bytscwt"]) + 1
}

# poLCAParallel needs a newer Rcpp than Debian's.
lca_peer <- basename(find.package(c("poLCAParallel", "poLCA"), quiet = TRUE)[[1]])

speed_case(
  "lca", "Latent classes, complete rows of ELS, 5 classes, 20 starts",
  against = lca_peer, target = 10, data = read_els_items,
  peer = function(x) {
    formula <- stats::as.formula(paste0("cbind(", toString(names(x)), ") ~ 1"))
    fit_reference <- getExportedValue(lca_peer, "poLCA")
    fit_reference(formula, x, nclass = 5, nrep = 20, verbose = FALSE)
  },
  ours = function(x) fit_lca(x, 5, nstart = 20),
  agree = function(peer, ours) ours$loglik > peer$llik - 0.01
)

# Binary items with 2% missing, from four classes of unequal size.
simulate_items <- function(row_count, item_count) {
  classes <- sample.int(4, row_count, TRUE, 4:1)
  items <- lapply(seq_len(item_count), function(item) {
    answers <- as.integer(stats::runif(row_count) < stats::runif(4, 0.1, 0.9)[classes])
    replace(answers, sample.int(row_count, row_count / 50), NA)
  })
  list2DF(stats::setNames(items, paste0("item_", seq_len(item_count))))
}

scale_case(
  "lca-long", "Latent classes, 1,000,000 x 20 items, G = 1:6",
  limit_gb = 1, rows = 1e6,
  data = function(rows) withr::with_seed(1, simulate_items(rows, 20)),
  ours = function(x) fit_lca(x)
)
