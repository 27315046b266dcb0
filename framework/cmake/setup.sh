# shellcheck shell=bash disable=SC2034
# What jobs/quickstart, tests/run and .ci/run share: the system's packages, and the build.

source_directory=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_directory=${ADABCO_BUILD:-$source_directory/build}

build_packages=(
    gcc libc6-dev cmake ninja-build pkg-config
    openmpi-bin libopenmpi-dev libscalapack-openmpi-dev libopenblas-dev libhdf5-openmpi-dev
    libyaml-dev libjansson-dev libxxhash-dev libarchive-dev
    libsuitesparse-dev gnuplot fonts-dejavu-core
)
test_packages=(
    libcunit1-dev g++ make git dpkg-dev file hdf5-tools man-db texlive-latex-base poppler-utils
    python3 python3-pytest python3-numpy python3-scipy python3-h5py python3-yaml python3-mpmath
    python3-pandas python3-xarray python3-h5netcdf python3-netcdf4
    python3-cffi python3-mpi4py python3-pip python3-venv
)

say() {
    printf '%s\n' "$*" >&2
}

# Debian has several builds of gnuplot, and any of them serves.
missing_packages() {
    local package
    for package; do
        if [[ $package == gnuplot ]]; then
            command -v gnuplot >/dev/null || echo gnuplot-nox
        elif [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            echo "$package"
        fi
    done
}

# Where packages cannot be installed, the build is still tried: modules may supply the libraries.
install_packages() {
    if [[ -x ${CONDA_PREFIX:-/nowhere}/bin/mpicc ]]; then
        say "Using the libraries of the conda environment $CONDA_PREFIX."
        return
    fi
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed. You need the equivalents of: $*"
        return
    fi
    local missing as_root=()
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo to install these packages with: ${missing[*]}"
            return
        fi
        as_root=(sudo)
    fi
    say "Installing missing packages${as_root:+ through sudo}: ${missing[*]}"
    # One unreachable source fails the update, although the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated."
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# configure [CMAKE_OPTION...]
configure() {
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake -S "$source_directory" -B "$build_directory" --log-level=NOTICE "$@" >&2
}

# build TARGET
build() {
    say "Building in $build_directory"
    cmake --build "$build_directory" --parallel "$(nproc)" --target "$1" >&2
}
