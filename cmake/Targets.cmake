# How every target of this project is compiled.

# Private headers are included by their path from the root. That is a path for quotes only, so that
# the folder tlm/ cannot stand in for SystemC's <tlm>.
function(cubenoc_compile target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # Without contraction, floating-point results are the same on every machine.
    target_compile_options(${target} PRIVATE
        "-iquote${PROJECT_SOURCE_DIR}" -ffp-contract=off
        -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
        $<$<BOOL:${CUBENOC_WERROR}>:-Werror>)
    target_link_libraries(${target} PRIVATE fmt::fmt)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        string(MAKE_C_IDENTIFIER "${folder}" group)
        if(NOT folder MATCHES "${CUBENOC_SEPARATE}")
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
        if(folder MATCHES "${CUBENOC_UNOPTIMISED}")
            # CMake would leave a source with options of its own out of the unit, so the unit gets them.
            set(unit ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx)
            set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS -O0)
        endif()
    endforeach()
endfunction()

# The library cubenoc::NAME, with the headers of include/ installed. It has every source below this
# folder, or below the folder ONLY, but those in EXCLUDE folders. It is shared, so that no linker
# drops a registration.
function(cubenoc_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ONLY" "EXCLUDE")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(arg_ONLY)
        list(FILTER sources INCLUDE REGEX "^${arg_ONLY}/")
    endif()
    foreach(folder IN LISTS arg_EXCLUDE)
        list(FILTER sources EXCLUDE REGEX "^${folder}/")
    endforeach()
    set(target cubenoc_${name})
    add_library(${target} SHARED ${sources})
    add_library(cubenoc::${name} ALIAS ${target})
    cubenoc_compile(${target})
    target_compile_options(${target} PRIVATE
        -fno-semantic-interposition "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.")
    # Calls within a library are then direct, and the program has fewer symbols to find at its start.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
    target_include_directories(${target} PUBLIC
        $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        LINK_DEPENDS_NO_SHARED ON
        INSTALL_RPATH "$ORIGIN"
        INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} EXPORT cubenoc)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        install(DIRECTORY include/ TYPE INCLUDE)
    endif()
endfunction()

# Makes the files that follow part of `target`. It defines `function`, which `header` declares, and
# which returns a container of their names and texts.
function(cubenoc_embed target header function)
    string(MAKE_C_IDENTIFIER ${function} name)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DOUTPUT=${output} -DHEADER=${header}
                -DFUNCTION=${function} -P ${script}
        DEPENDS ${ARGN} ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
