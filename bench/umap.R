#!/usr/bin/env Rscript
# Writes Seurat's UMAP of 30 PCs, both as raw floats, and prints the seconds that it took. Driven by umap_speed.py.
# Usage: umap.R PCS_FILE UMAP_FILE
args <- commandArgs(TRUE)
pcs <- matrix(readBin(args[1], "numeric", file.size(args[1]) / 4, size = 4), ncol = 30, byrow = TRUE)
rownames(pcs) <- seq_len(nrow(pcs))
options(Seurat.warn.umap.uwot = FALSE)
suppressMessages(library(Seurat))
invisible(loadNamespace("uwot"))
took <- system.time(umap <- RunUMAP(pcs, assay = "RNA", verbose = FALSE))
writeBin(as.vector(t(Embeddings(umap))), args[2], size = 4)
cat(took[["elapsed"]], "\n")
