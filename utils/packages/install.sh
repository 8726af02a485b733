#!/usr/bin/env bash
# Installs the system packages that are missing for a purpose, on Debian or Ubuntu. Elsewhere it
# lists what it cannot find, and leaves the rest to the configure step.
#
# Usage: install.sh build|demo|test|fuzz|lint
set -euo pipefail

# Each row: the purpose, the Debian package, and a command that succeeds if it is there.
requirements() {
    cat <<'ROWS'
build  g++                 command -v c++
build  make                command -v make
build  cmake               command -v cmake
build  pkg-config          command -v pkg-config
build  libhdf5-dev         pkg-config --exists hdf5-serial || pkg-config --exists hdf5 || has_header hdf5.h
build  libfmt-dev          has_header fmt/core.h
build  libcli11-dev        has_header CLI/Version.hpp
build  nlohmann-json3-dev  has_header nlohmann/json_fwd.hpp
build  libtomlplusplus-dev has_header toml++/toml.h
build  libeigen3-dev       pkg-config --exists eigen3
build  zlib1g-dev          has_header zlib.h
build  libdeflate-dev      has_header libdeflate.h
build  libcpp-httplib-dev  has_header httplib.h
build  libpapi-dev         has_header papi.h
build  libdw-dev           has_header elfutils/libdwfl.h
build  libomp-dev          compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp-tools.h' || has_header omp-tools.h
build  libotf2-trace-dev   has_header otf2/otf2.h
demo   libopenmpi-dev      command -v mpicc
demo   openmpi-bin         command -v mpiexec
test   libopenmpi-dev      command -v mpicc.openmpi
test   openmpi-bin         command -v mpiexec.openmpi
test   libmpich-dev        command -v mpicc.mpich
test   mpich               command -v mpiexec.mpich
test   gfortran            command -v gfortran
test   libblas-dev         pkg-config --exists blas
test   clang-14            command -v clang++-14
test   libomp-14-dev       test -e /usr/lib/llvm-14/lib/libomp.so
test   python3-mpi4py      has_module mpi4py
test   lammps              command -v lmp
test   lammps-examples     test -e /usr/share/lammps/examples/melt/in.melt
test   scalapack-mpi-test  compgen -G '/usr/lib/*/scalapack/mpich-tests/xdlu'
test   otf2-tools          command -v otf2-print
test   locales             test -e /usr/share/i18n/locales/de_DE
test   git                 command -v git
test   groff-base          command -v groff
test   man-db              command -v man
test   bash-completion     test -e /usr/share/bash-completion/bash_completion
test   zsh                 command -v zsh
test   fish                command -v fish
test   dpkg-dev            command -v dpkg-shlibdeps
test   catch2              has_header catch2/catch.hpp || has_header catch2/catch_all.hpp
test   python3-h5py        has_module h5py
test   python3-pandas      has_module pandas
test   chromium            command -v chromium
test   nodejs              command -v node
test   npm                 command -v npm
fuzz   clang-22            command -v clang++-22
fuzz   libclang-rt-22-dev  compgen -G '/usr/lib/llvm-22/lib/clang/*/lib/linux/libclang_rt.fuzzer*'
lint   clang-format-14     command -v clang-format-14
lint   clang-tidy-22       command -v clang-tidy-22
lint   ninja-build         command -v ninja
lint   shellcheck          command -v shellcheck
lint   flake8              command -v flake8
lint   mypy                command -v mypy
ROWS
}

has_header() { "${CXX:-c++}" -std=c++20 -E -x c++ - <<<"#include <$1>"; }
has_module() { python3 -c "import $1" || /usr/bin/python3 -c "import $1"; }

case "${1:-}" in
build) purposes="build" ;;
demo) purposes="build demo" ;;
test) purposes="build test" ;;
fuzz) purposes="build fuzz" ;;
lint) purposes="build test lint" ;;
*)
    echo "usage: $0 build|demo|test|fuzz|lint" >&2
    exit 2
    ;;
esac

missing=()
while read -r purpose package probe; do
    if [[ $purposes == *"$purpose"* ]] && ! eval "$probe" >/dev/null 2>&1 </dev/null; then
        missing+=("$package")
    fi
done < <(requirements)
((${#missing[@]} > 0)) || exit 0

if ! command -v apt-get >/dev/null; then
    echo "These seem to be missing, by their Debian names: ${missing[*]}" >&2
    exit 0
fi

as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
fi
echo "Installing ${missing[*]}" >&2
if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >/dev/null; then
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
fi
