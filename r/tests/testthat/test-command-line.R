program <- path_from("RESEED_BINARY", "the reseed program")

command_line <- function(...) {
  output <- system2(program, shQuote(c(...)), stdout = TRUE, stderr = TRUE)
  testthat::expect_null(attr(output, "status"))
  output
}

expect_same_tables <- function(counts, file, seeds) {
  folders <- file.path(withr::local_tempdir(), c("command", "r"))
  command_line("run", file, "--seeds", seeds, "-o", folders[1])
  save_result(run(counts, seeds = seeds, verbose = FALSE), folders[2])
  checksums <- lapply(folders, function(folder) tools::md5sum(list.files(folder, "\\.tsv", full.names = TRUE)))
  checksums <- lapply(checksums, function(sums) stats::setNames(sums, basename(names(sums))))
  testthat::expect_true(all(c("labels.tsv.gz", "cells.tsv", "markers.tsv") %in% names(checksums[[1]])))
  testthat::expect_identical(checksums[[2]], checksums[[1]])
}

test_that("the package has the version of the command line", {
  expect_identical(command_line("--version"), paste("reseed", utils::packageVersion("reseed")))
})

test_that("simulated counts give the tables of the command line", {
  file <- file.path(withr::local_tempdir(), "counts.h5")
  command_line("simulate", "--cells", 400, "--n-genes", 600, "--types", 25, "--depth", 1200, "-o", file)
  expect_same_tables(counts, file, 5)
})

test_that("pbmc3k gives the tables of the command line", {
  file <- real_data("counts", "pbmc3k", "counts.h5")
  skip_if_not_installed("Seurat")
  skip_if_not_installed("hdf5r")
  expect_same_tables(silently(Seurat::Read10X_h5(file)), file, 5)
})
