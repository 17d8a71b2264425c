# find_package(anim) gives anim::anim. It is static, unless ANIM_SHARED or BUILD_SHARED_LIBS is on.

if(NOT TARGET anim::anim)
  include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")
  get_filename_component(anim_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  anim_add_targets("${anim_prefix}/include" "${anim_prefix}/lib" "${anim_prefix}/bin" "")
endif()
