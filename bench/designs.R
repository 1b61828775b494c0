#!/usr/bin/env Rscript
# Makes in Seurat the runs that a reseed result lists, sharing the same stages: one PCA a data condition, and one
# graph for all resolutions. It scores nothing, so the comparison leans towards Seurat.
# Usage: designs.R COUNTS.h5 RUNS.tsv CORES
suppressMessages(library(Seurat))
args <- commandArgs(trailingOnly = TRUE)
cores <- as.integer(args[3])
runs <- read.delim(args[2])
runs$data <- paste(runs$condition, runs$replicate)
counts <- GetAssayData(CreateSeuratObject(Read10X_h5(args[1]), min.cells = 3, min.features = 200), "counts")

embed <- function(counts) {
  assay <- NormalizeData(CreateAssayObject(counts), verbose = FALSE)
  assay <- ScaleData(FindVariableFeatures(assay, verbose = FALSE), verbose = FALSE)
  Embeddings(RunPCA(assay, assay = "RNA", npcs = max(runs$dims), verbose = FALSE))
}

thin <- function(counts, keep) {
  counts@x <- as.numeric(rbinom(length(counts@x), counts@x, keep))
  Matrix::drop0(counts)
}

share_of <- function(count, keep) sort(sample(count, round(keep * count)))

embedding_for <- function(run) {
  switch(run$condition,
    original = original,
    `embedded-cells` = original[share_of(nrow(original), run$keep), ],
    cells = embed(counts[, share_of(ncol(counts), run$keep)]),
    genes = embed(counts[share_of(nrow(counts), run$keep), ]),
    counts = embed(thin(counts, run$keep)),
    order = embed(counts[, sample(ncol(counts))])
  )
}

# Seurat's neighbour search takes no seed, so another forest comes from another order of the cells.
cluster_on_graph <- function(group, embedding) {
  rows <- if (group$graph_seed[1] == 0) seq_len(nrow(embedding)) else sample(nrow(embedding))
  graph <- FindNeighbors(embedding[rows, seq_len(group$dims[1])], k.param = group$k[1], verbose = FALSE)$snn
  lapply(seq_len(nrow(group)), function(run) {
    FindClusters(graph, resolution = group$resolution[run], random.seed = group$clustering_seed[run], verbose = FALSE)
  })
}

cluster_condition <- function(group, cores) {
  embedding <- embedding_for(group[1, ])
  graphs <- split(group, group[c("dims", "k", "graph_seed")], drop = TRUE)
  unlist(parallel::mclapply(graphs, cluster_on_graph, embedding, mc.cores = cores), recursive = FALSE)
}

original <- embed(counts)
changed <- runs[runs$condition != "original", ]
labels <- c(
  cluster_condition(runs[runs$condition == "original", ], cores),
  unlist(parallel::mclapply(split(changed, changed$data), cluster_condition, 1, mc.cores = cores), recursive = FALSE)
)
stopifnot(length(labels) == nrow(runs), vapply(labels, is.data.frame, TRUE))
