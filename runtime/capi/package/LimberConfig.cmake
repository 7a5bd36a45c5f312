# Gives two targets: Limber::static and Limber::shared.
if(TARGET Limber::static)
    return()
endif()
get_filename_component(_limber "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Limber::static STATIC IMPORTED)
separate_arguments(_limber_system UNIX_COMMAND "@SYSTEM@")
list(TRANSFORM _limber_system REPLACE "^-l" "")
set_target_properties(Limber::static PROPERTIES
    IMPORTED_LOCATION "${_limber}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}limber_capi${CMAKE_STATIC_LIBRARY_SUFFIX}"
    INTERFACE_INCLUDE_DIRECTORIES "${_limber}/include"
    INTERFACE_LINK_LIBRARIES "${_limber_system}")

add_library(Limber::shared SHARED IMPORTED)
set_target_properties(Limber::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_limber}/include")
if(WIN32)
    set_target_properties(Limber::shared PROPERTIES
        IMPORTED_LOCATION "${_limber}/bin/limber_capi.dll"
        IMPORTED_IMPLIB "${_limber}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}limber_capi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
else()
    set_target_properties(Limber::shared PROPERTIES
        IMPORTED_LOCATION "${_limber}/lib/liblimber_capi${CMAKE_SHARED_LIBRARY_SUFFIX}"
        IMPORTED_NO_SONAME TRUE)
endif()

unset(_limber)
unset(_limber_system)
