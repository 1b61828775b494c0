find_package(nlohmann_json REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(FastFloat REQUIRED)

reseed_layer(app experiment stability)
include(${PROJECT_SOURCE_DIR}/cmake/web.cmake)
reseed_embed_page(reseed_app)
# This layer only arranges the work, and compiles in half the time like this.
target_compile_options(reseed_app PRIVATE -O1)
target_link_libraries(reseed_app
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:FastFloat::fast_float>)
