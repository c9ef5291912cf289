cmake_minimum_required(VERSION 3.16)
project(chase C)

find_package(lurcher REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(chase main.c enemies.c physics.c draw.c)
target_compile_features(chase PRIVATE c_std_99)
target_link_libraries(chase PRIVATE lurcher::lurcher SDL2::SDL2)

# Windows looks for a DLL beside the program.
if(WIN32)
  add_custom_command(TARGET chase POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different
      $<TARGET_FILE:lurcher::lurcher> $<TARGET_FILE:SDL2::SDL2> $<TARGET_FILE_DIR:chase>)
endif()
