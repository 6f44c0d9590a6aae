# Makes the sysroot in malicl_root the only source of glibc.
#
# --sysroot is not enough: Debian's and Ubuntu's cross compilers search their own glibc first, and
# the program then stops on an older board with "GLIBC_2.xx not found".

set(malicl_libraries "${malicl_root}/usr/lib/${malicl_triple}")
if(NOT EXISTS "${malicl_libraries}")
    set(malicl_libraries "${malicl_root}/usr/lib") # Buildroot, Yocto, Arch
endif()
if(NOT EXISTS "${malicl_libraries}/libc.so" OR NOT EXISTS "${malicl_root}/usr/include/stdio.h")
    message(FATAL_ERROR "${malicl_root} is no sysroot for ${malicl_triple}: it lacks the C "
        "library's development files (libc6-dev). toolchains/make-sysroot makes one.")
elseif(IS_SYMLINK "${malicl_libraries}/libm.so" AND NOT EXISTS "${malicl_libraries}/libm.so")
    message(FATAL_ERROR "${malicl_libraries}/libm.so is a link that leads out of the sysroot. "
        "Mend the links with: toolchains/make-sysroot --fix-links ${malicl_root}")
endif()

execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=include
    OUTPUT_VARIABLE malicl_builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpversion
    OUTPUT_VARIABLE malicl_gcc OUTPUT_STRIP_TRAILING_WHITESPACE)

# Options and not CMAKE_C_FLAGS_INIT, which a user's own CMAKE_C_FLAGS would silently replace.
function(malicl_use_headers language)
    add_compile_options($<$<COMPILE_LANGUAGE:${language}>:-nostdinc>)
    foreach(folder IN LISTS ARGN ITEMS "${malicl_builtins}" "${malicl_builtins}-fixed"
            "${malicl_root}/usr/include/${malicl_triple}" "${malicl_root}/usr/include")
        add_compile_options("$<$<COMPILE_LANGUAGE:${language}>:-isystem${folder}>")
    endforeach()
endfunction()

malicl_use_headers(C)
add_link_options("-B${malicl_libraries}" "-L${malicl_libraries}"
    "-L${malicl_root}/lib/${malicl_triple}")

# libstdc++ is tied to a glibc too. Take the sysroot's, unless that is newer than the compiler.
set(malicl_cxx "${malicl_root}/usr/include/c++")
file(GLOB malicl_versions RELATIVE "${malicl_cxx}" "${malicl_cxx}/*")
list(SORT malicl_versions COMPARE NATURAL ORDER DESCENDING)
foreach(malicl_version IN LISTS malicl_versions)
    if(malicl_version VERSION_LESS_EQUAL malicl_gcc)
        malicl_use_headers(CXX "${malicl_cxx}/${malicl_version}"
            "${malicl_cxx}/${malicl_version}/${malicl_triple}"
            "${malicl_root}/usr/include/${malicl_triple}/c++/${malicl_version}")
        add_link_options(
            "$<$<LINK_LANGUAGE:CXX>:-L${malicl_root}/usr/lib/gcc/${malicl_triple}/${malicl_version}>")
        break()
    endif()
endforeach()
