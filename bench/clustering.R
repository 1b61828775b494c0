#!/usr/bin/env Rscript
# Prints the seconds that Seurat's FindClusters takes a seed on a graph. Driven by clustering.py.
# Usage: clustering.R GRAPH.mtx SEEDS
args <- commandArgs(TRUE)
suppressMessages(library(Seurat))
snn <- as(as(Matrix::readMM(args[1]), "CsparseMatrix"), "generalMatrix")
dimnames(snn) <- rep(list(paste0("cell", seq_len(nrow(snn)))), 2)
snn <- as.Graph(snn)
seeds <- seq_len(as.integer(args[2])) - 1
invisible(FindClusters(snn, n.start = 1, n.iter = 1, verbose = FALSE)) # Loads what the first call needs.
took <- system.time(for (seed in seeds) FindClusters(snn, random.seed = seed, verbose = FALSE))
cat(took[["elapsed"]] / length(seeds), "\n")
