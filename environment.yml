# Everything that `make` and `make test` need, without root.
name: reseed
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - make
  - ninja
  - nodejs>=18
  - cli11
  - eigen
  - fast_float
  - fmt
  - hdf5
  - isa-l
  - libboost-devel
  - libdeflate
  - libhwy
  - liblzf
  - nlohmann_json
  - tbb-devel
  - xxhash
  - zstd
  # The Python and R packages
  - python=3.13
  - pip
  - r-base
  - r-cpp11
  - r-jsonlite
  - r-matrix
  # The tests
  - alsa-lib
  - firefox
  - gmock
  - gtest
  - gtk3
  - poppler
  - r-hdf5r
  - r-lintr
  - r-mclust
  - r-seurat
  - r-testthat
# conda-forge has neither Chromium nor SingleCellExperiment.
variables:
  RESEED_BROWSER: firefox
  _R_CHECK_FORCE_SUGGESTS_: "false"
