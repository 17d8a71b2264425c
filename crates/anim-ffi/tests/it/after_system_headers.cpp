// anim.hpp after the system headers whose macros take ordinary words.

#if __has_include(<windows.h>)
#include <windows.h>
#endif
#if __has_include(<X11/Xlib.h>)
#include <X11/Xlib.h>
#else
#define Status int
#define Bool int
#define None 0L
#define Success 0
#endif

#ifndef _WIN32
// The C++ library of Windows is written to bear these, so this one comes first.
#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#endif

#include "anim.hpp"

int main() {
  const Status still_xlibs = 0;
  const anim::CallStatus status = anim::Crowd().update(0.1);
  return status.code() == ANIM_INVALID_ARGUMENT ? still_xlibs : 1;
}
