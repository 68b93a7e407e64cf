# The tree of splits that test_split() descends.

# Returns the `values` and `input` of the rows, the `merge` matrix of a tree, and for each
# row its index among that tree's `leaves` (NA to leave it out). The leaves are clusters,
# with `leaf_names`, unless an uncut tree was given.
prepare_split_problem <- function(x, clusters, k, h, noise, min_size) {
  points <- get_evaluation_points(clusters, x, "euclidean", NULL, "clusters", min_size)
  values <- drop_blueprint(get_simulation_features(points, "Testing a split"))
  if (!has_distinct_rows(values)) abort("constant", "All rows of {.arg x} are equal.")
  problem <- list(values = values, input = points$input)
  if (is_tree(clusters)) clusters <- check_tree(clusters)
  partition <- if (is.null(clusters)) {
    as_partition(unname(fit_kmeans(new_points(values), 2)$cluster), k, h, noise)
  } else if (is_tree(clusters)) {
    get_tree_partition(clusters, k, h)
  } else {
    as_partition(clusters, k, h, noise)
  }
  if (is.null(partition)) {
    leaves <- match_rows(get_leaf_rows(clusters), points$input)
    check_all_rows(list(id = clusters$order), points$input)
    return(c(problem, list(merge = clusters$merge, leaves = leaves)))
  }

  check_all_rows(partition, points$input)
  id <- align_partition(partition, points$input)$id
  present <- which(tabulate(id) > 0)
  if (length(present) < 2) {
    abort("size", "{.arg clusters} has fewer than two clusters, so there is no split.")
  }
  leaves <- match(id, present)
  merge <- if (is_tree(clusters)) {
    contract_merges(clusters$merge, match(partition$id, present))
  } else {
    join_clusters_by_ward(values, leaves)
  }
  c(problem, list(merge = merge, leaves = leaves, leaf_names = partition$levels[present]))
}

# The last merges of a tree, which join the clusters `labels` of its cut, renumbered as
# the `merge` matrix of a tree whose leaves are those clusters.
contract_merges <- function(merge, labels) {
  within_count <- length(labels) - max(labels)
  top <- merge[seq(within_count + 1, nrow(merge)), , drop = FALSE]
  top[] <- vapply(top, function(node) {
    if (node > within_count) {
      return(node - within_count)
    }
    while (node > 0) node <- merge[node, 1]
    -labels[[-node]]
  }, 0)
  top
}

# The `merge` matrix of Ward's tree that starts from the clusters `labels`.
join_clusters_by_ward <- function(values, labels) {
  sizes <- tabulate(labels)
  centres <- compute_level_moments(values, factor(labels))$mean
  nodes <- -seq_along(sizes)
  merge <- matrix(0L, length(sizes) - 1, 2)
  for (step in seq_len(nrow(merge))) {
    distances <- as.matrix(compute_dist(new_points(centres)))
    costs <- distances^2 / outer(1 / sizes, 1 / sizes, `+`)
    diag(costs) <- Inf
    pair <- sort(arrayInd(which.min(costs), dim(costs)))
    merge[step, ] <- nodes[pair]
    joined <- colSums(centres[pair, , drop = FALSE] * sizes[pair]) / sum(sizes[pair])
    centres <- rbind(centres[-pair, , drop = FALSE], joined, deparse.level = 0)
    sizes <- c(sizes[-pair], sum(sizes[pair]))
    nodes <- c(nodes[-pair], step)
  }
  merge
}
