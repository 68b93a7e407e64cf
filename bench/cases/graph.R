compute_modularity <- function(network, labels) {
  igraph::modularity(network, labels, weights = igraph::E(network)$weight)
}

speed_case(
  "graph-communities", "Neighbour graph and communities, 20,000 x 30, 20 neighbours",
  against = "`bluster::makeSNNGraph` and Louvain", target = 30,
  data = function() overlapping_groups(20000, 30),
  peer = function(x) {
    network <- bluster::makeSNNGraph(x, k = 20, type = "jaccard")
    list(network = network, labels = igraph::cluster_louvain(network)$membership)
  },
  ours = function(x) fit_leiden(x),
  agree = function(peer, ours) {
    is_all_equal(compute_modularity(peer$network, ours$cluster), ours$modularity) &&
      ours$modularity >= compute_modularity(peer$network, peer$labels) - 0.005
  }
)

speed_case(
  "graph-leiden", "Communities alone, on that graph",
  against = "`igraph::cluster_leiden`", target = 5,
  data = function() {
    graph <- build_neighbour_graph(overlapping_groups(20000, 30))
    network <- igraph::make_graph(rbind(graph$from, graph$to), directed = FALSE)
    network <- igraph::set_edge_attr(network, "weight", value = graph$weight)
    list(graph = graph, network = network)
  },
  peer = function(x) {
    labels <- igraph::cluster_leiden(x$network, "modularity")$membership
    list(network = x$network, labels = labels)
  },
  ours = function(x) fit_leiden(x$graph),
  agree = function(peer, ours) {
    ours$modularity >= compute_modularity(peer$network, peer$labels) - 0.005
  }
)

# The logged counts of sorted blood cells (Zheng et al. 2017), in both orientations.
read_logged_cells <- function() {
  loadNamespace("Matrix")
  pbmc <- readRDS(file.path(Sys.getenv("STEADYCLUST_DATA"), "omics", "pbmc-sorted.rds"))
  by_genes <- pbmc$counts
  sizes <- Matrix::colSums(by_genes)
  by_genes@x <- log2(1 + by_genes@x * rep(mean(sizes) / sizes, diff(by_genes@p)))
  list(by_genes = by_genes, by_cells = Matrix::t(by_genes), type = pbmc$type)
}

speed_case(
  "sparse-pca", "30 components of 3,774 cells x 16,791 genes, sparse",
  against = "`RSpectra::svds`", target = 3, data = read_logged_cells,
  peer = function(x) RSpectra::svds(x$by_cells, 30, opts = list(center = TRUE)),
  ours = function(x) fit_pca(x$by_cells, rank. = 30),
  agree = function(peer, ours) {
    is_all_equal(peer$d / sqrt(nrow(ours$x) - 1), ours$sdev) &&
      is_all_equal(abs(peer$v), abs(ours$rotation))
  }
)

speed_case(
  "sparse-markers", "Markers of five types in that matrix",
  against = "`scran::scoreMarkers`", target = 20,
  data = function() {
    loadNamespace("scran")
    read_logged_cells()
  },
  peer = function(x) scran::scoreMarkers(x$by_genes, x$type),
  ours = function(x) find_markers(x$type, x$by_genes, observations = "columns"),
  agree = function(peer, ours) {
    get_peer_share <- function(type, gene) peer[[type]][gene, "self.detected"]
    is_all_equal(mapply(get_peer_share, paste(ours$cluster), ours$feature), ours$share_in)
  }
)

scale_case(
  "leiden-million", "Leiden, 1,000,000 x 30", limit_gb = 4, rows = 1e6,
  data = function(rows) overlapping_groups(rows, 30),
  ours = function(x) fit_leiden(x)
)

# Genes-by-cells counts with 1,000 non-zero genes a cell, one from each run of 20. In a
# tenth of the runs the choice depends on the cell's type. The slots are filled in place,
# so that making the data does not set the peak.
simulate_sparse_counts <- function(cell_count, type_count = 8) {
  set.seed(1)
  genes <- integer(1000 * cell_count)
  values <- numeric(1000 * cell_count)
  preferred <- matrix(sample.int(20L, 100 * type_count, TRUE), 100)
  for (cell in seq_len(cell_count)) {
    choices <- sample.int(20L, 1000, TRUE)
    marked <- which(runif(100) < 0.5)
    choices[marked] <- preferred[marked, cell %% type_count + 1]
    entries <- (1000 * (cell - 1) + 1):(1000 * cell)
    genes[entries] <- 0:999 * 20L + choices - 1L
    values[entries] <- 1 + rpois(1000, 0.5)
    if (cell %% 2000 == 0) gc()
  }
  counts <- methods::new(methods::getClass("dgCMatrix", where = asNamespace("Matrix")))
  counts@Dim <- c(20000L, as.integer(cell_count))
  counts@p <- 1000L * 0:cell_count
  counts@i <- genes
  counts@x <- values
  counts
}

scale_case(
  "sparse-cells", "Counts to Leiden clusters, 100,000 cells x 20,000 genes (1.2 GB)",
  limit_gb = 2.4, rows = 1e5, data = simulate_sparse_counts,
  ours = function(x) {
    features <- prepare_features(
      x, observations = "columns", transform = "counts", top = 2000, top_by = "trend"
    )
    fit_leiden(fit_pca(features, rank. = 30))
  }
)
