find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(FastFloat REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

reseed_layer(core)
target_link_libraries(reseed_core
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb ${XXHASH_LIBRARY} $<BUILD_INTERFACE:FastFloat::fast_float>)
target_compile_definitions(reseed_core PRIVATE RESEED_VERSION="${PROJECT_VERSION}")
