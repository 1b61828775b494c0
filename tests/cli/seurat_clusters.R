# Prints the clusters of Seurat's standard pipeline. Usage: Rscript seurat_clusters.R COUNTS.mtx RESOLUTION
suppressMessages(library(Seurat))
args <- commandArgs(trailingOnly = TRUE)
counts <- as(Matrix::readMM(args[1]), "CsparseMatrix")
dimnames(counts) <- list(paste0("gene", seq_len(nrow(counts))), paste0("cell", seq_len(ncol(counts))))
cells <- CreateSeuratObject(counts) |>
  NormalizeData(verbose = FALSE) |>
  FindVariableFeatures(verbose = FALSE) |>
  ScaleData(verbose = FALSE) |>
  RunPCA(verbose = FALSE) |>
  FindNeighbors(dims = 1:30, verbose = FALSE) |>
  FindClusters(resolution = as.numeric(args[2]), verbose = FALSE)
cat(as.character(Idents(cells)))
