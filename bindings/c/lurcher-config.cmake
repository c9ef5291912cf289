# Gives `find_package(lurcher)` the target lurcher::lurcher.
# This file belongs in lib/cmake/lurcher, within a folder that has `include` and `lib`. That folder may be moved.

if(TARGET lurcher::lurcher)
  return()
endif()

get_filename_component(_lurcher_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(WIN32)
  set(_lurcher_library "${_lurcher_root}/lib/lurcher_c.dll")
elseif(APPLE)
  set(_lurcher_library "${_lurcher_root}/lib/liblurcher_c.dylib")
else()
  set(_lurcher_library "${_lurcher_root}/lib/liblurcher_c.so")
endif()

if(EXISTS "${_lurcher_library}")
  add_library(lurcher::lurcher SHARED IMPORTED)
  set_target_properties(lurcher::lurcher PROPERTIES
    IMPORTED_LOCATION "${_lurcher_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${_lurcher_root}/include")
  # An archive for Windows has the import library of the toolchain that built it.
  if(WIN32 AND EXISTS "${_lurcher_root}/lib/lurcher_c.dll.lib")
    set_target_properties(lurcher::lurcher PROPERTIES IMPORTED_IMPLIB "${_lurcher_root}/lib/lurcher_c.dll.lib")
  elseif(WIN32)
    set_target_properties(lurcher::lurcher PROPERTIES IMPORTED_IMPLIB "${_lurcher_root}/lib/liblurcher_c.dll.a")
  endif()
else()
  set(lurcher_FOUND FALSE)
  set(lurcher_NOT_FOUND_MESSAGE "${_lurcher_library} is missing. Is this the archive for another platform?")
endif()

unset(_lurcher_library)
unset(_lurcher_root)
