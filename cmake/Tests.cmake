# How tests are declared. Labels pick subsets for `ctest -L`:
#   host       needs no OpenCL device
#   threads    is worth running under ThreadSanitizer
#   oclgrind   runs under Oclgrind, with race checks
#   slow       starts first, and is left out of the sanitizer runs
#   intel      runs on Intel's CPU runtime too, in CI
#   shared     runs in the build with shared libraries too, in CI

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    message(STATUS "malicl: the tests are off: install libcmocka-dev")
    return()
endif()

# The distribution's Python comes first, as it is the one that sees python3-* packages.
find_program(MALICL_PYTHON python3 HINTS /usr/bin)
find_program(MALICL_OCLGRIND oclgrind)
find_library(MALICL_OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
execute_process(COMMAND "${MALICL_PYTHON}" -c "import numpy, pytest"
    RESULT_VARIABLE MALICL_PYTEST_MISSING OUTPUT_QUIET ERROR_QUIET)

# The C++ tests are built where MALICL_CXX is true. A toolchain file may name an absent compiler.
include(CheckLanguage)
check_language(CXX)
find_program(MALICL_CXX "${CMAKE_CXX_COMPILER}")
if(MALICL_CXX)
    enable_language(CXX)
else()
    unset(CMAKE_CXX_COMPILER CACHE) # so that one installed later is found
    set(CMAKE_CXX_COMPILER NOTFOUND)
endif()

# malicl_add_test_command(NAME COMMAND ... [LABELS ...] [ENVIRONMENT ...])
# Exit status 77 shows as skipped. A cmocka or pytest program gives it if any of its cases skips.
function(malicl_add_test_command name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;LABELS;ENVIRONMENT")
    set(support "${PROJECT_SOURCE_DIR}/tests/support")
    set(environment
        "MALICL_BUILD_DIR=${PROJECT_BINARY_DIR}"
        "MALICL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache"
        POCL_WORK_GROUP_SPECIALIZATION=0 # or PoCL compiles again for each work-group size
        "PYTHONPATH=${support}:${PROJECT_BINARY_DIR}/python" PYTHONDONTWRITEBYTECODE=1
        "LSAN_OPTIONS=suppressions=${support}/driver_leaks.supp:print_suppressions=0"
        ASAN_OPTIONS=allocator_may_return_null=1:use_sigaltstack=0:intercept_tls_get_addr=0
        ${arg_ENVIRONMENT})
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES
        LABELS "${arg_LABELS}" ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
    if("slow" IN_LIST arg_LABELS)
        set_tests_properties(${name} PROPERTIES COST 100)
    endif()
endfunction()

# A test that cannot run on this machine still shows, as skipped, with its reason.
function(malicl_add_skipped_test name reason)
    malicl_add_test_command(${name} COMMAND sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# malicl_add_oclgrind_test(NAME COMMAND...) fails if Oclgrind reports anything.
function(malicl_add_oclgrind_test name)
    if(MALICL_SANITIZE OR CMAKE_CROSSCOMPILING)
        return()
    elseif(NOT MALICL_OCLGRIND)
        malicl_add_skipped_test(${name} "install oclgrind")
        return()
    endif()
    malicl_add_test_command(${name} LABELS oclgrind
        COMMAND "${PROJECT_SOURCE_DIR}/tests/support/under_oclgrind.sh" ${ARGN})
endfunction()

# malicl_add_test(NAME [OCLGRIND] [SOURCES ...] [KERNELS ...] [LIBRARIES ...] [LABELS ...]
#                 [ENVIRONMENT ...])
# A cmocka program built from test_NAME.c. OCLGRIND runs it a second time, under Oclgrind.
function(malicl_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OCLGRIND" ""
        "SOURCES;KERNELS;LIBRARIES;LABELS;ENVIRONMENT")
    malicl_add_program(test_${name} tests test_${name} SOURCES test_${name}.c ${arg_SOURCES}
        KERNELS ${arg_KERNELS} LIBRARIES test_support ${arg_LIBRARIES})
    malicl_add_test_command(${name} COMMAND test_${name}
        LABELS ${arg_LABELS} ENVIRONMENT ${arg_ENVIRONMENT})
    if(arg_OCLGRIND)
        malicl_add_oclgrind_test(${name}.oclgrind $<TARGET_FILE:test_${name}>)
    endif()
endfunction()

# malicl_add_python_test(NAME [NEEDS targets...] [LABELS ...] [ENVIRONMENT ...])
# Runs test_NAME.py with pytest, against the built programs.
function(malicl_add_python_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "NEEDS;LABELS;ENVIRONMENT")
    if(CMAKE_CROSSCOMPILING)
        return()
    elseif(MALICL_PYTEST_MISSING)
        malicl_add_skipped_test(${name} "install python3-pytest and python3-numpy")
        return()
    endif()
    foreach(target IN LISTS arg_NEEDS)
        if(NOT TARGET ${target})
            malicl_add_skipped_test(${name} "${target} is not built")
            return()
        endif()
    endforeach()
    malicl_add_test_command(${name} LABELS ${arg_LABELS} ENVIRONMENT ${arg_ENVIRONMENT}
        COMMAND "${MALICL_PYTHON}" -m pytest -q -p skip_status
                "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endfunction()

malicl_add_folders(tests FIRST support fake_mali)
