# Sets `variable` to the C++ sources at or below `folder`.
function(reseed_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  # Highway compiles a kernel file once per processor by including it in itself.
  foreach(source ${sources})
    if(source MATCHES "_simd\\.cpp$")
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder the library reseed_NAME, which may use the layers listed after its name.
function(reseed_layer name)
  reseed_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(reseed_${name} STATIC ${sources})
  target_compile_features(reseed_${name} PUBLIC cxx_std_20)
  target_include_directories(reseed_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  list(TRANSFORM ARGN PREPEND reseed_)
  target_link_libraries(reseed_${name} PUBLIC ${ARGN})
endfunction()
