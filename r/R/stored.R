# What an object's commands and column names tell of how its clusterings were made.

# Adds to `data` what the job can use of `stored`: a list of `reductions`, `graphs` and `commands`.
add_stored <- function(data, stored, command, options) {
  if (length(options[["key"]]) > 1) refuse("`key` takes one column; `compare()` takes several.")
  calls <- logged_calls(stored$commands)
  records <- lapply(clustering_keys(data$metadata, options[["key"]]), function(key) {
    record <- clustering_record(key, data$metadata, calls$clusters, names(stored$graphs))
    c(record, graph_record(record, calls$neighbors, stored, options))
  })
  chosen <- Find(function(record) record$key == (options[["key"]] %||% record$key), records)
  if (!is.null(chosen) && (command == "audit" || !is.null(options[["key"]]))) {
    data$notices <- c(data$notices, replay_notices(chosen))
  }

  reductions <- Filter(is.matrix, stored$reductions)
  if (!is.null(chosen[["columns"]])) {
    reductions[[chosen[["embedding"]]]] <- reductions[[chosen[["reduction"]]]][, chosen[["columns"]], drop = FALSE]
  }
  # Only the graph in use is copied. For an unknown name, the engine needs them all to list the choices.
  graphs <- intersect(options[["graph"]] %||% chosen[["graph"]], names(stored$graphs))
  if (length(graphs) == 0 && !is.null(options[["graph"]])) graphs <- names(stored$graphs)
  data$embeddings <- as_parts(reductions, "embedding", data$cells)
  data$graphs <- as_parts(stored$graphs[graphs], "graph", data$cells)
  umaps <- grep("umap", names(reductions), ignore.case = TRUE, value = TRUE)
  data$umap <- utils::head(c(intersect("umap", umaps), rev(umaps)), 1)
  data$clusterings <- lapply(records, function(record) {
    record[["graph"]] <- if (!isTRUE(record[["replaced"]])) record[["graph"]]
    record
  })
  data
}

# The arguments of the last FindClusters, and of each FindNeighbors, latest first. Calls are known by their
# arguments, since their names depend on Seurat's version and on how they were called.
logged_calls <- function(commands) {
  calls <- lapply(unname(commands), function(call) c(call@params, list(time = as.numeric(call@time.stamp))))
  calls <- rev(calls[order(vapply(calls, function(call) c(call[["time"]], 0)[1], 0))])
  having <- function(...) Filter(function(call) all(c(...) %in% names(call)), calls)
  list(clusters = having("n.start", "resolution")[1][[1]], neighbors = having("k.param", "prune.SNN", "graph.name"))
}

resolution_suffix <- "_res\\.([0-9]+\\.?[0-9]*(e[-.][0-9]+)?)$"

# The likeliest to be the current clustering comes first.
clustering_keys <- function(metadata, key) {
  columns <- names(Filter(function(column) !is.double(column) || all(column %% 1 == 0, na.rm = TRUE), metadata))
  intersect(c("seurat_clusters", rev(grep(resolution_suffix, columns, value = TRUE)), key), columns)
}

same_partition <- function(a, b) identical(match(a, a), match(b, b))

# FindClusters names a column after its graph and resolution, and only its last call is logged.
clustering_record <- function(key, metadata, last, graphs) {
  written <- last[["cluster.name"]] %||% sprintf("%s_res.%s", last[["graph.name"]], last[["resolution"]])
  key_in_log <- if (key == "seurat_clusters" && length(written) > 0) utils::tail(written, 1) else key
  known <- union(written, rev(grep(resolution_suffix, names(metadata), value = TRUE)))
  twin <- Find(function(other) same_partition(metadata[[other]], metadata[[key]]), known)
  column <- if (key_in_log %in% known) key_in_log else twin %||% key

  # The seed, starts and iterations of an earlier call are lost, and are presumed to be those of the last.
  record <- list(key = key, seed = last[["random.seed"]], starts = last[["n.start"]], iterations = last[["n.iter"]])
  if (column %in% written) return(c(record, logged_settings(last, match(column, written))))
  named <- regmatches(column, regexec(paste0("^(.*)", resolution_suffix), column))[[1]]
  if (length(named) == 0) return(c(record, list(graph = last[["graph.name"]] %||% Find(is_snn, rev(graphs)))))
  c(record, list(graph = named[2], resolution = as.numeric(sub("e.", "e-", named[3], fixed = TRUE))))
}

is_snn <- function(name) endsWith(name, "snn")

logged_settings <- function(call, position) {
  algorithm <- call[["algorithm"]] %||% 1
  if (is.numeric(algorithm)) algorithm <- c("louvain", "louvain-refined", "slm", "leiden")[algorithm]
  list(
    graph = call[["graph.name"]],
    resolution = call[["resolution"]][[position]],
    algorithm = tolower(algorithm),
    group_singletons = call[["group.singletons"]],
    unsupported = c(
      if (!isTRUE((call[["modularity.fxn"]] %||% 1) == 1)) "modularity.fxn",
      intersect(c("initial.membership", "node.sizes"), names(call))
    ),
    time = call[["time"]]
  )
}

# FindNeighbors overwrites a graph while the columns made from it stay. Where the call behind the clusters is still
# logged, their graph is marked as `replaced`, to be built again from its embedding.
graph_record <- function(record, calls, stored, options) {
  graph <- options[["graph"]] %||% record[["graph"]]
  makers <- Filter(function(call) any(graph %in% call[["graph.name"]]), calls)
  if (length(makers) == 0) {
    pca <- if (length(calls) == 0) Find(function(name) tolower(name) == "pca", names(stored$reductions))
    return(list(embedding = pca))
  }
  named <- function(call) identical(call[["reduction"]], options[["embedding"]])
  earlier <- function(call) !isTRUE(call[["time"]] > record[["time"]])
  maker <- Position(named, makers, nomatch = Position(earlier, makers, nomatch = 1))
  call <- makers[[maker]]
  c(
    list(k = call[["k.param"]], prune = call[["prune.SNN"]], replaced = maker > 1, outdated = !earlier(call)),
    embedding_record(call[["reduction"]], call[["dims"]], stored$reductions)
  )
}

# Dimensions other than the first few, as in `dims = 2:30`, become an embedding of their own.
embedding_record <- function(reduction, dims, reductions) {
  if (is.null(dims) || !isTRUE(reduction %in% names(reductions))) return(NULL)
  if (max(dims) > ncol(reductions[[reduction]])) return(NULL)
  if (all(dims == seq_along(dims))) return(list(embedding = reduction, dims = length(dims)))
  range <- if (all(diff(dims) == 1)) paste(range(dims), collapse = ":") else paste(dims, collapse = " ")
  list(embedding = sprintf("%s[%s]", reduction, range), dims = length(dims), reduction = reduction, columns = dims)
}

replay_notices <- function(record) {
  graph <- quoted(record[["graph"]])
  c(
    if (isTRUE(record[["replaced"]])) {
      sprintf("A later FindNeighbors replaced the graph %s, so the earlier one was built again.", graph)
    },
    if (isTRUE(record[["outdated"]])) sprintf("The graph %s was written after these clusters were made.", graph),
    if (identical(record[["algorithm"]], "leiden")) {
      "These clusters come from Seurat's Leiden. reseed has scanpy's, which draws other random numbers."
    },
    sprintf("FindClusters was given `%s`, which reseed does not replay.", record[["unsupported"]])
  )
}
