#!/usr/bin/env Rscript
# Writes what Seurat 4.3.0 computes from counts.h5 under each row of settings.tsv. Usage, in this folder: Rscript make.R
# counts.h5 is from: reseed simulate --cells 700 --n-genes 500 --types 1 --depth 700 --depth-spread 0.4 -o counts.h5
suppressMessages(library(Seurat))

filtered <- function(counts, qc) {
  if (qc == "none") return(CreateSeuratObject(counts))
  cells <- CreateSeuratObject(counts, min.cells = 3, min.features = 200)
  if (qc == "basic") return(cells)
  mito <- PercentageFeatureSet(cells, pattern = "^MT-")[, 1]
  cells[, cells$nFeature_RNA > 200 & cells$nFeature_RNA < 5000 & mito < 20]
}

reference <- function(counts, setting) {
  cells <- filtered(counts, setting$qc) |>
    NormalizeData(verbose = FALSE) |>
    FindVariableFeatures(nfeatures = setting$n.genes, verbose = FALSE) |>
    ScaleData(verbose = FALSE) |>
    RunPCA(npcs = 70, verbose = FALSE) |>
    FindNeighbors(dims = seq_len(setting$dims), k.param = setting$k, verbose = FALSE)
  labels <- lapply(0:3, function(seed) {
    clusters <- FindClusters(
      cells[["RNA_snn"]],
      resolution = setting$resolution, algorithm = match(setting$algorithm, c("louvain", "louvain-refined", "slm")),
      n.start = setting$starts, n.iter = setting$iterations, random.seed = seed, verbose = FALSE
    )
    as.integer(as.character(clusters[, 1]))
  })
  list(cells = colnames(cells), genes = VariableFeatures(cells), pc_sd = Stdev(cells, "pca")[1:40], labels = labels)
}

counts <- Read10X_h5("counts.h5")
settings <- read.delim("settings.tsv")
references <- lapply(split(settings, settings$name), reference, counts = counts)
file <- gzfile("expected.json.gz", "w")
jsonlite::write_json(references, file, digits = NA)
close(file)
