set(folder "${PROJECT_BINARY_DIR}/tests/fake_mali")
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
list(FILTER sources EXCLUDE REGEX "/icd\\.c$")
add_library(fake_mali_objects OBJECT ${sources})
set_target_properties(fake_mali_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
# malicl::common lends its include paths only: the driver links to no OpenCL library.
target_include_directories(fake_mali_objects PUBLIC
    include ../../common/loader "$<TARGET_PROPERTY:malicl_common,INCLUDE_DIRECTORIES>")
malicl_set_warnings(fake_mali_objects)

function(add_fake_driver target name subfolder exports)
    add_library(${target} MODULE ${ARGN})
    set(script "${CMAKE_CURRENT_SOURCE_DIR}/driver/${exports}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINK_DEPENDS "${script}"
        LIBRARY_OUTPUT_DIRECTORY "${folder}/${subfolder}")
    target_link_libraries(${target} PRIVATE fake_mali_objects Threads::Threads ${CMAKE_DL_LIBS})
    # -Bsymbolic keeps the dispatch table pointing here, and not back at the loader's cl* symbols.
    target_link_options(${target} PRIVATE
        "LINKER:-Bsymbolic,-z,nodelete,--version-script=${script}")
    malicl_set_warnings(${target})
endfunction()
add_fake_driver(fake_mali_driver mali "" exports.map driver/icd.c)
add_fake_driver(fake_mali_old_driver mali old exports_old.map)

file(GENERATE OUTPUT "${folder}/vendors/mali.icd" CONTENT "$<TARGET_FILE:fake_mali_driver>\n")

add_library(pocl_without_profiling MODULE pocl_without_profiling.c)
target_link_libraries(pocl_without_profiling PRIVATE malicl::opencl_headers ${CMAKE_DL_LIBS})
malicl_set_warnings(pocl_without_profiling)
file(GENERATE OUTPUT "${folder}/pocl_without_profiling/pocl.icd"
    CONTENT "$<TARGET_FILE:pocl_without_profiling>\n")
add_dependencies(fake_mali_driver pocl_without_profiling)

add_library(fake_mali STATIC control.c)
target_include_directories(fake_mali PUBLIC include)
target_compile_definitions(fake_mali PRIVATE "FAKE_MALI_LIBRARY=\"${folder}/libmali.so\"")
target_link_libraries(fake_mali PUBLIC malicl::common PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(fake_mali fake_mali_driver fake_mali_old_driver)
malicl_set_warnings(fake_mali)

add_library(fake_mali_fixture STATIC fixture.c)
target_link_libraries(fake_mali_fixture PUBLIC fake_mali test_support)
malicl_set_warnings(fake_mali_fixture)

malicl_add_test(fake_mali LIBRARIES fake_mali ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

# tests/on_mesa/runs.txt holds the real driver to the same answers.
malicl_add_program(mesa_questions tests mesa_questions
    SOURCES mesa_questions.c LIBRARIES malicl::common)
malicl_add_test_command(fake_mali.mesa_answers
    COMMAND mesa_questions "${CMAKE_CURRENT_SOURCE_DIR}/mesa_answers.txt"
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT} FAKE_MALI_PROFILE=mesa)
