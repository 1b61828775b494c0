test_that("the tutorial runs", {
  skip_if_not_installed("Seurat")
  lines <- readLines(file.path(path_from("RESEED_DOCS", "the folder of the manual"), "r.md"))
  lines <- lines[seq(match("## Tutorial", lines), match("## Functions", lines))]
  fences <- startsWith(lines, "```")
  code <- lines[cumsum(fences) %% 2 == 1 & !fences]

  withr::local_dir(withr::local_tempdir())
  withr::local_pdf(NULL)
  withr::local_options(viewer = identity)
  session <- new.env(parent = globalenv())
  capture.output(silently(source(exprs = parse(text = code), local = session, print.eval = TRUE)))
  expect_true(session$result$summary$replay$exact)
  expect_true(file.exists("audit/report.html"))
})
