# Installs every library with its headers, its pkg-config file and its find_package target, and
# the tools. The installed tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/malicl")
set(staging "${PROJECT_BINARY_DIR}/obj/install")

# What follows -l for a system library, however it was found. Paths of this machine, or of a
# sysroot, would mean nothing where the package is unpacked.
function(malicl_link_names result library)
    if(library MATCHES "/lib([^/]+)\\.(so|a)[.0-9]*$")
        set(library "${CMAKE_MATCH_1}")
    elseif(library MATCHES "^PkgConfig::(.+)")
        set(library ${${CMAKE_MATCH_1}_LIBRARIES})
    elseif(library STREQUAL "PNG::PNG")
        set(library png z)
    elseif(library STREQUAL "ZLIB::ZLIB")
        set(library z)
    elseif(library STREQUAL "Threads::Threads")
        set(library pthread)
    endif()
    set(${result} "${library}" PARENT_SCOPE)
endfunction()

# Gives the target's links their installed form, and returns the SDK's parts and the system's
# libraries among them.
function(malicl_export_links target parts_result names_result)
    get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    set(exported "")
    set(parts "")
    set(all_names "")
    foreach(link IN LISTS links)
        string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library "${link}")
        if(library MATCHES "^malicl(::|_)(.+)")
            list(APPEND parts ${CMAKE_MATCH_2})
            list(APPEND exported "${link}")
        else()
            malicl_link_names(names "${library}")
            list(APPEND all_names ${names})
            list(TRANSFORM names REPLACE "(.+)" "$<INSTALL_INTERFACE:\\1>")
            list(APPEND exported "$<BUILD_INTERFACE:${link}>" ${names})
        endif()
    endforeach()
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES "${exported}")
    set(${parts_result} "${parts}" PARENT_SCOPE)
    set(${names_result} "${all_names}" PARENT_SCOPE)
endfunction()

# malicl.pc for common, and malicl-NAME.pc for the others. The libraries are static, so all that
# they use is in Requires and Libs.
function(malicl_install_pkg_config name header_folder parts libraries)
    if("opencl" IN_LIST parts AND OpenCL_LIBRARY AND NOT MALICL_USE_LOADER)
        list(APPEND libraries :libOpenCL.so.1)
    elseif("opencl" IN_LIST parts)
        list(APPEND parts loader)
    endif()
    list(FILTER parts EXCLUDE REGEX "^opencl")
    list(PREPEND parts ${name})
    list(TRANSFORM parts PREPEND malicl-)
    list(TRANSFORM parts REPLACE "-common$" "")
    list(POP_FRONT parts pc_name)
    list(JOIN parts " " pc_requires)

    list(TRANSFORM libraries PREPEND -l REGEX "^[^-]")
    if(name STREQUAL "loader")
        list(PREPEND libraries -Wl,-u,clGetPlatformIDs)
    endif()
    list(JOIN libraries " " pc_libs)

    set(prefix "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${prefix}")
    string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
    file(RELATIVE_PATH pc_includedir "${prefix}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    file(RELATIVE_PATH pc_libdir "${prefix}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    configure_file(cmake/malicl.pc.in "${staging}/${pc_name}.pc" @ONLY)
    install(FILES "${staging}/${pc_name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

get_property(libraries GLOBAL PROPERTY MALICL_LIBRARIES)
set(system_libraries "")
foreach(target IN LISTS libraries)
    string(REGEX REPLACE "^malicl_" "" name ${target})
    get_property(headers TARGET ${target} PROPERTY INTERFACE_MALICL_HEADERS)
    get_property(header_folder TARGET ${target} PROPERTY INTERFACE_MALICL_HEADER_FOLDER)
    install(DIRECTORY "${headers}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}${header_folder}")
    install(TARGETS ${target} EXPORT malicl
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}${header_folder}")

    malicl_export_links(${target} parts names)
    list(APPEND system_libraries ${names})
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        list(PREPEND names ${target})
    endif()
    malicl_install_pkg_config(${name} "${header_folder}" "${parts}" "${names}")
endforeach()

install(EXPORT malicl NAMESPACE malicl:: FILE malicl-targets.cmake DESTINATION "${config_folder}")
configure_package_config_file(cmake/malicl-config.cmake.in "${staging}/malicl-config.cmake"
    INSTALL_DESTINATION "${config_folder}" NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${staging}/malicl-config-version.cmake"
    COMPATIBILITY AnyNewerVersion)
install(FILES "${staging}/malicl-config.cmake" "${staging}/malicl-config-version.cmake"
    common/cmake/MaliclEmbed.cmake common/cmake/MaliclOpenCL.cmake DESTINATION "${config_folder}")

get_property(tools GLOBAL PROPERTY MALICL_PROGRAMS_tools)
get_property(modules GLOBAL PROPERTY MALICL_MODULES)
install(TARGETS ${tools})
get_filename_component(beside_bin "${CMAKE_INSTALL_BINDIR}" DIRECTORY)
if(beside_bin)
    string(APPEND beside_bin /)
endif()
install(TARGETS ${modules} LIBRARY DESTINATION "${beside_bin}lib/malicl")

file(GLOB schemas CONFIGURE_DEPENDS tools/*/proto/*.proto)
install(FILES ${schemas} DESTINATION "${CMAKE_INSTALL_DATADIR}/malicl")
file(GLOB pages CONFIGURE_DEPENDS docs/*.md)
install(FILES LICENSE ${pages} TYPE DOC)
