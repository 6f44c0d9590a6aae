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

# malicl_flags(VARIABLE FLAG FOLDER...) appends the flag for each folder that exists.
function(malicl_flags variable flag)
    foreach(folder IN LISTS ARGN)
        if(EXISTS "${folder}")
            string(APPEND ${variable} " \"${flag}${folder}\"")
        endif()
    endforeach()
    set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

set(malicl_c "")
malicl_flags(malicl_c -isystem "${malicl_builtins}" "${malicl_builtins}-fixed"
    "${malicl_root}/usr/include/${malicl_triple}" "${malicl_root}/usr/include")
set(CMAKE_C_FLAGS_INIT "-nostdinc${malicl_c}")

set(malicl_link "")
malicl_flags(malicl_link -B "${malicl_libraries}")
malicl_flags(malicl_link -L "${malicl_libraries}" "${malicl_root}/lib/${malicl_triple}")
foreach(malicl_kind EXE SHARED MODULE)
    set(CMAKE_${malicl_kind}_LINKER_FLAGS_INIT "${malicl_link}")
endforeach()

# libstdc++ is tied to a glibc too. Take the sysroot's, unless that is newer than the compiler.
set(malicl_cxx "")
file(GLOB malicl_versions RELATIVE "${malicl_root}/usr/include/c++"
    "${malicl_root}/usr/include/c++/*")
list(SORT malicl_versions COMPARE NATURAL ORDER DESCENDING)
foreach(malicl_version IN LISTS malicl_versions)
    if(NOT malicl_cxx AND malicl_version VERSION_LESS_EQUAL malicl_gcc)
        malicl_flags(malicl_cxx -isystem "${malicl_root}/usr/include/c++/${malicl_version}"
            "${malicl_root}/usr/include/c++/${malicl_version}/${malicl_triple}"
            "${malicl_root}/usr/include/${malicl_triple}/c++/${malicl_version}")
        malicl_flags(malicl_cxx -L "${malicl_root}/usr/lib/gcc/${malicl_triple}/${malicl_version}")
        set(CMAKE_CXX_FLAGS_INIT "-nostdinc${malicl_cxx}${malicl_c}")
    endif()
endforeach()
