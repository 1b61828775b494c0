# The C++ is compiled once, into `reseed`. The Python and R packages link the libraries that it installs.
context:
  version: 0.1.0

recipe:
  name: reseed
  version: ${{ version }}

source:
  - path: ../..
  # Bundled by `make`. npm would need the network, and here has none of the user's proxies or certificates.
  - path: ../../build/web/page.html
    target_directory: web/prebuilt

about:
  summary: How much of a single-cell clustering is the data, and how much is chance
  license: MIT
  license_file: LICENSE

outputs:
  - package:
      name: reseed
    build:
      script:
        - cmake --preset release $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
        - cmake --build build --parallel "$CPU_COUNT"
        - cmake --install build --strip
    requirements:
      build:
        - ${{ compiler('c') }}
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake
        - ninja
      host:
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
      ignore_run_exports:
        from_package: [libboost-devel]  # Only its headers are used.
    tests:
      - script:
          - reseed --version | grep -F ${{ version }}
          - reseed simulate --cells 600 -o counts.h5
          - reseed run counts.h5 --seeds 5 -o out
          - test -s out/report.html

  - package:
      name: python-reseed
    build:
      python:
        version_independent: true
      script:
        # The command comes with `reseed`, and nanobind is linked in, as conda-forge has no nanobind-backend.
        - sed -i -e '/^\[project.scripts\]/,+1d' -e 's/"nanobind-backend[^"]*", //' pyproject.toml
        - $PYTHON -m pip install . --no-deps --no-build-isolation -Ccmake.source-dir=python -Cwheel.py-api=cp312
    requirements:
      build:
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake
        - ninja
      host:
        - ${{ pin_subpackage('reseed', exact=True) }}
        - nanobind
        - nlohmann_json
        - pip
        - python 3.12.*
        - python-abi3 3.12.*
        - scikit-build-core
        - tbb-devel
      run:
        - ${{ pin_subpackage('reseed', exact=True) }}
        - anndata >=0.10
        - matplotlib-base >=3.6
        - numpy
        - pandas
        - python
        - scipy
        - tqdm
    tests:
      - script:
          - reseed simulate --cells 600 -o counts.h5
          - python -c "import reseed; assert len(reseed.run('counts.h5', seeds=5).cells) > 500"

  - package:
      name: r-reseed
    build:
      script:
        - cmake -S packaging/conda/r_flags -B flags -G Ninja $CMAKE_ARGS
        - RESEED_BUILD_DIR="$PWD/flags" MAKEFLAGS="-j$CPU_COUNT" R CMD INSTALL --preclean r
      dynamic_linking:
        rpaths: [lib/R/lib/, lib/]
    requirements:
      build:
        - ${{ compiler('cxx') }}
        - ${{ stdlib('c') }}
        - cmake
        - make
        - ninja
      host:
        - ${{ pin_subpackage('reseed', exact=True) }}
        - nlohmann_json
        - r-base
        - r-cpp11
        - r-jsonlite
        - r-matrix
        - tbb-devel
      run:
        - ${{ pin_subpackage('reseed', exact=True) }}
        - r-base
        - r-ggplot2 >=3.4.0
        - r-jsonlite
        - r-matrix
    tests:
      - script:
          - reseed simulate --cells 600 -o counts.h5
          - Rscript -e "stopifnot(nrow(reseed::run('counts.h5', seeds = 5)[['cells']]) > 500)"
