find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS src/module.cpp src/columns.cpp src/anndata.cpp)
target_link_libraries(_core PRIVATE reseed_cli)
install(TARGETS _core LIBRARY DESTINATION reseed COMPONENT python EXCLUDE_FROM_ALL)
