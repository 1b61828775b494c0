#!/usr/bin/env Rscript
# Times each command of the R package beside the command line on the same data, in alternation, and prints the ratios
# of the medians. Both write the whole result. The command line reads its file, where the package copies what R already
# has. `sweep` and `perturb` get tiny designs, in which the package's own work weighs most. The command line reads no
# Seurat object, so beside `audit` it makes the same runs from the counts and a file of the object's PCs.
# Usage: r_package.R RESEED_BINARY COUNTS.h5 [SEEDS [REPEATS]]
args <- commandArgs(trailingOnly = TRUE)
args <- replace(c(NA, NA, "100", "3"), seq_along(args), args)
counts <- Seurat::Read10X_h5(args[2])
invisible(loadNamespace("reseed"))

measure <- function(work, folder) {
  unlink(folder, recursive = TRUE)
  time <- system.time(work(folder))
  c(wall = time[["elapsed"]], cpu = sum(time) - time[["elapsed"]])
}

# Gives the folder of the package's result.
time_command <- function(command, path, data, options = list(), twin = command) {
  words <- c(twin, path, rbind(sprintf("--%s", gsub("_", "-", names(options))), unlist(options)))
  contenders <- list(
    command_line = function(folder) {
      stopifnot(system2(args[1], shQuote(c(words, "-o", folder)), stdout = FALSE, stderr = FALSE) == 0)
    },
    package = function(folder) {
      getExportedValue("reseed", command) |> do.call(c(list(data, output = folder, verbose = FALSE), options))
    }
  )
  folder <- tempfile()
  times <- replicate(as.integer(args[4]), vapply(contenders, measure, c(wall = 0, cpu = 0), folder))
  seconds <- apply(times, 1:2, median)
  cat(sprintf("\n%s on %d cells; median seconds of %s\n", command, ncol(counts), args[4]))
  print(round(cbind(seconds, ratio = seconds[, "package"] / seconds[, "command_line"]), 2))
  invisible(folder)
}

finished <- time_command("run", args[2], counts, list(seeds = args[3]))
result <- reseed::load_result(finished)
time_command("compare", finished, result$labels)
time_command("study", finished, list(result))
time_command("sweep", args[2], counts, list(dims = "10,20", resolution = "0.4,0.8", seeds = 2, replicates = 1))
time_command("perturb", args[2], counts, list(kinds = "cells,counts", seeds = 2, replicates = 1, replicate_seeds = 2))

object <- Seurat::CreateSeuratObject(counts)
for (step in c("NormalizeData", "FindVariableFeatures", "ScaleData", "RunPCA")) {
  object <- getExportedValue("Seurat", step)(object, verbose = FALSE)
}
object <- object |>
  Seurat::FindNeighbors(dims = 1:30, verbose = FALSE) |>
  Seurat::FindClusters(verbose = FALSE)
pcs <- tempfile(fileext = ".csv")
write.csv(Seurat::Embeddings(object)[, 1:30], pcs)
time_command("audit", c(args[2], "--embedding", pcs), object, list(seeds = args[3]), twin = "run")
