# The Python package. The ordinary build leaves it in build/python, for the Python that runs the
# tests. Under pip, SKBUILD is set. scripts/build-wheel.sh also asks for the stable ABI.
if(SKBUILD)
    set(MALICL_PYTHON "${Python_EXECUTABLE}")
elseif(CMAKE_CROSSCOMPILING OR MALICL_SANITIZE OR MALICL_SHARED)
    return()
endif()
find_program(MALICL_PYTHON python3 HINTS /usr/bin)

function(ask_python variable code)
    execute_process(COMMAND "${MALICL_PYTHON}" -c "${code}"
        OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_python(headers "import sysconfig; print(sysconfig.get_path('include'))")
ask_python(suffix "import sysconfig; print(sysconfig.get_config_var('EXT_SUFFIX'))")
ask_python(cython "import Cython; print(Cython.__version__)")
if(MALICL_PYTHON_HEADERS) # the board's, in a cross build
    set(headers "${MALICL_PYTHON_HEADERS}")
endif()

set(missing)
if(NOT EXISTS "${headers}/Python.h")
    list(APPEND missing python3-dev)
endif()
if(cython VERSION_LESS 0.29.31)
    list(APPEND missing "cython3 (0.29.31 or later)")
endif()
if(NOT TARGET malicl::net)
    list(APPEND missing libprotobuf-c-dev protobuf-c-compiler)
endif()
list(JOIN missing " " missing)
if(missing AND SKBUILD)
    message(FATAL_ERROR "The Python package needs more: sudo apt-get install ${missing}")
elseif(missing)
    message(STATUS "malicl: the Python package is off: install ${missing}")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS core/*)
add_custom_command(OUTPUT _core.c DEPENDS ${sources} VERBATIM
    COMMAND "${MALICL_PYTHON}" -m cython --module-name malicl._core
            "${CMAKE_CURRENT_SOURCE_DIR}/core/_core.pyx" -o _core.c)
add_library(malicl_python MODULE _core.c)
target_include_directories(malicl_python SYSTEM PRIVATE "${headers}")
# The code is all calls, and takes twice as long to compile with more optimisation.
target_compile_options(malicl_python PRIVATE -O1
    $<$<BOOL:${MALICL_WERROR}>:-Werror=incompatible-pointer-types -Werror=int-conversion
    -Werror=implicit-function-declaration>)
target_link_options(malicl_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
target_link_libraries(malicl_python PRIVATE malicl::loader
    malicl::net malicl::gemm malicl::resize malicl::camera)

set(package "${PROJECT_BINARY_DIR}/python/malicl")
if(SKBUILD_SABI_COMPONENT)
    set(suffix .abi3.so)
    target_compile_definitions(malicl_python PRIVATE Py_LIMITED_API=0x03090000)
endif()
set_target_properties(malicl_python PROPERTIES
    PREFIX "" OUTPUT_NAME _core SUFFIX "${suffix}" LIBRARY_OUTPUT_DIRECTORY "${package}")

if(SKBUILD)
    install(TARGETS malicl_python DESTINATION malicl)
    # protobuf-c is linked in, and its licence asks for this notice.
    install(FILES "${CMAKE_SYSROOT}/usr/share/doc/libprotobuf-c1/copyright" OPTIONAL
        DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME protobuf-c)
else()
    file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/malicl" malicl/*.py)
    file(MAKE_DIRECTORY "${package}")
    foreach(module IN LISTS modules)
        file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/malicl/${module}" "${package}/${module}"
            SYMBOLIC COPY_ON_ERROR)
    endforeach()
endif()
