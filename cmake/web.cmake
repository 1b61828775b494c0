# The report's page, bundled from web/ and compiled into a library.
set(RESEED_REPORT_PAGE "" CACHE FILEPATH "An already bundled report page; with one, the build needs no npm")

# Sets `variable` to a page that is bundled in the build tree, again whenever web/ changes.
function(reseed_bundle_page variable)
  find_program(NODE_EXECUTABLE NAMES node nodejs)
  find_program(NPM_EXECUTABLE npm)
  if(NOT NODE_EXECUTABLE OR NOT NPM_EXECUTABLE)
    message(FATAL_ERROR "The report needs Node.js 18 or later and npm, or -DRESEED_REPORT_PAGE=FILE.")
  endif()
  set(web ${PROJECT_SOURCE_DIR}/web)
  set(work ${PROJECT_BINARY_DIR}/web)
  set(manifests ${web}/package.json ${web}/package-lock.json ${web}/.npmrc)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)
  file(MAKE_DIRECTORY ${work})

  add_custom_command(OUTPUT ${work}/installed
    COMMAND ${CMAKE_COMMAND} -E copy ${manifests} ${work}
    COMMAND ${NPM_EXECUTABLE} ci --omit=dev --ignore-scripts --prefer-offline --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch installed
    DEPENDS ${manifests}
    WORKING_DIRECTORY ${work} COMMENT "Installing the report's libraries" VERBATIM)
  add_custom_command(OUTPUT ${work}/page.html
    COMMAND ${CMAKE_COMMAND} -E rm -rf src
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${web}/src src
    COMMAND ${CMAKE_COMMAND} -E copy ${web}/build.js ${web}/tsconfig.json ${work}
    COMMAND ${NODE_EXECUTABLE} build.js page.html
    DEPENDS ${work}/installed ${web}/build.js ${web}/tsconfig.json ${sources}
    WORKING_DIRECTORY ${work} COMMENT "Bundling the report's page" VERBATIM)
  set(${variable} ${work}/page.html PARENT_SCOPE)
endfunction()

# Defines `reseed::report_page()` in `target`. A source package ships the page as web/prebuilt/page.html.
function(reseed_embed_page target)
  if(RESEED_REPORT_PAGE)
    set(page ${RESEED_REPORT_PAGE})
  elseif(EXISTS ${PROJECT_SOURCE_DIR}/web/prebuilt/page.html)
    set(page ${PROJECT_SOURCE_DIR}/web/prebuilt/page.html)
  else()
    reseed_bundle_page(page)
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_page.cmake)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DSOURCE=${source} -P ${script}
    DEPENDS ${page} ${script} VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
