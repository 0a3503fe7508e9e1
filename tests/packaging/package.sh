#!/usr/bin/env bash
# package.sh CASE SOURCE BUILD: one of the ways in which cubenoc reaches another project or machine.
set -euo pipefail
source_dir=$2 build_dir=$3
work=$(mktemp -d --suffix=" of mine")
trap 'rm -rf "$work"' EXIT
cd "$work"
export CUBENOC_CACHE=$work/cache

# outside_project FOLDER [OPTION...]
outside_project() {
    cmake -S "$1" -B project -G Ninja "${@:2}"
    cmake --build project --target "$1"
}

# stands_alone PREFIX: nothing in it names the checkout, and it runs after a move.
stands_alone() {
    mv "$1" moved
    if grep -rlF -e "$source_dir/" -e "$build_dir/" moved; then
        echo "These files refer to the checkout." >&2
        exit 1
    fi
    moved/bin/cubenoc --version
    moved/bin/cubenoc run topology.kind=mesh topology.k=2x1 router.vcs=1 traffic.bytes=1KiB \
        cosim.rtl=routers --expect collective.verified==true --expect cosim.routers==2
}

case $1 in
Install)
    cmake --install "$build_dir" --prefix prefix
    stands_alone prefix
    ;;
DebianPackage)
    cpack --config "$build_dir/CPackConfig.cmake" -B packages
    dpkg-deb --field packages/cubenoc_*.deb Depends | grep libsystemc
    dpkg-deb --extract packages/cubenoc_*.deb unpacked
    stands_alone unpacked/usr
    ;;
FindPackage)
    cmake --install "$build_dir" --prefix prefix
    cp -r prefix/share/cubenoc/examples/halo .
    outside_project halo "-DCMAKE_PREFIX_PATH=$work/prefix"
    for timing in cycle_accurate loosely_timed; do
        project/halo halo/platform.toml tlm.timing=$timing | tee output
        grep -q '^65536 halo bytes exchanged, 0 wrong' output
    done
    ;;
FetchContent)
    mkdir repository two_routers
    cp -r "$source_dir"/{CMakeLists.txt,cmake,hw,io,traffic,rtl,tlm,testbench} repository
    git -C repository init -q -b main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@localhost commit -qm Sources
    cp "$source_dir/examples/standalone/two_routers.cpp" two_routers
    cat >two_routers/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.25)
project(two_routers CXX)
include(FetchContent)
FetchContent_Declare(cubenoc GIT_REPOSITORY "file://$work/repository" GIT_TAG main)
FetchContent_MakeAvailable(cubenoc)
add_executable(two_routers two_routers.cpp)
target_link_libraries(two_routers PRIVATE cubenoc::hw)
CMAKE
    outside_project two_routers
    project/two_routers
    ;;
ReleasedPrograms)
    cmake --install "$build_dir" --prefix prefix
    for release in "$source_dir"/tests/release/*/; do
        cd "$(mktemp -d -p "$work")"
        "$source_dir/tests/release/programs.sh" "$work/prefix" "$release" >output
        diff "$release/programs.txt" output
    done
    ;;
SystemCElsewhere)
    found() { sed -n "s/^CUBENOC_SYSTEMC_$1:.*=//p" "$2/CMakeCache.txt"; }
    include=$(found INCLUDE_DIR "$build_dir")
    library=$(found LIBRARY "$build_dir")
    if cmake -S "$source_dir" -B none "-DCMAKE_IGNORE_PATH=$include" 2>errors; then
        exit 1
    fi
    grep 'SystemC was not found' errors
    [[ $(grep -c 'CMake Error' errors) == 1 ]]

    mkdir -p odd/include odd/lib-linux64
    ln -s "$include/systemc.h" odd/include
    ln -s "$library" odd/lib-linux64
    cmake -S "$source_dir" -B elsewhere -DCUBENOC_TESTS=OFF "-DCMAKE_PREFIX_PATH=$work/odd"
    [[ $(found INCLUDE_DIR elsewhere) == "$work/odd/"* && $(found LIBRARY elsewhere) == "$work/odd/"* ]]
    ;;
*)
    exit 2
    ;;
esac
