#!/bin/bash
# Uses the committed tree through its git URL, from outside the checkout, as three users would: with
# CMake's FetchContent, as a cargo dependency, and with `cargo install`. Each animates a crowd.
set -euo pipefail
cd "$(dirname "$0")/../.."
repository=$PWD
commit=$(git rev-parse HEAD)
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

git init -q --bare anim.git
git -C "$repository" push -q "$outside/anim.git" HEAD:refs/heads/main
git -C anim.git symbolic-ref HEAD refs/heads/main
url=file://$outside/anim.git
# The three share their dependencies, and build without optimisation, to save time.
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$outside/target}

mkdir cmake
cp "$repository/examples/c/crowd.c" cmake
cat >cmake/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game C)
include(FetchContent)
FetchContent_Declare(anim GIT_REPOSITORY $url GIT_TAG $commit)
FetchContent_MakeAvailable(anim)
add_executable(game crowd.c)
target_link_libraries(game PRIVATE anim::anim)
END
cmake -S cmake -B cmake/build -DANIM_PROFILE=dev -DANIM_CARGO_DIR="$CARGO_TARGET_DIR"
cmake --build cmake/build
cmake/build/game 100

cargo new -q --vcs none game
cp "$repository/tests/consumers/crowd.rs" game/src/main.rs
cat >>game/Cargo.toml <<END
anim-import = { git = "$url" }
anim-runtime = { git = "$url" }
END
cargo run -q --manifest-path game/Cargo.toml

cargo install -q --git "$url" --debug --config profile.dev.package.rapier3d.opt-level=0 \
  --root installed anim-cli
installed/bin/anim bench blend3 --characters 100 --frames 10
