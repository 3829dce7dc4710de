# shellcheck shell=bash disable=SC2154 # find.sh sets the folders
# Installs from conda-forge into the user's cache. Sourced by setup.sh.

conda_client=$(command -v micromamba mamba conda | head -n 1) || true

conda_install() {
    local verb=create
    [[ ! -d $1/conda-meta ]] || verb=install
    "$conda_client" "$verb" -q -y -p "$1" --override-channels -c conda-forge "${@:2}" >/dev/null
}

# conda-forge's names for one of Debian's packages; nothing if it has no stand-in.
conda_names() {
    case $1 in
    libglib2.0-dev | libisl-dev) echo glib isl pkg-config ;; # conda's pkg-config searches only its own prefix
    gnuplot-nox) echo gnuplot ;;
    libopenblas0-pthread) echo libopenblas ;;
    libclang-[0-9]*-dev) echo "clangdev=${1//[^0-9]/}" ;;
    hyperfine | pkg-config | patch | patchelf | diffutils) echo "$1" ;;
    xz-utils) echo xz ;;
    esac
}

# Installs those of Debian's packages that have a stand-in, and leaves the others in `unavailable`.
# Only the programs that were asked for come onto offbench's PATH, and not all that they depend on.
install_locally() {
    local package names=() more name program
    unavailable=()
    for package; do
        read -ra more <<<"$(conda_names "$package")"
        [[ $conda_client && ${more[*]} ]] && names+=("${more[@]}") || unavailable+=("$package")
    done
    ((${#names[@]})) || return 0
    echo "setup: installing ${names[*]} from conda-forge into $own_tools"
    conda_install "$own_tools/conda" "${names[@]}" || { unavailable=("$@") && return; }
    mkdir -p "$own_tools"/{bin,lib}
    for name in "${names[@]/diffutils/diff}"; do
        program=$own_tools/conda/bin/$name
        # The script around pkg-config would look in make's PREFIX.
        [[ ! -x $program.bin ]] || program+=.bin
        [[ -x $program ]] || continue
        printf '#!/bin/sh\nexec %q "$@"\n' "$program" >"$own_tools/bin/$name"
        chmod +x "$own_tools/bin/$name"
    done
    for name in libopenblas.so.0 libgfortran.so.5 libquadmath.so.0; do
        [[ ! -e $own_tools/conda/lib/$name ]] || ln -sf "../conda/lib/$name" "$own_tools/lib"
    done
}

install_cuda() {
    local targets version=12.6
    [[ $1 != sm_1?? ]] || version=12.8
    describe "${2:-$(find_compiler "$1" || echo cc)}"
    [[ $major ]] && ! find_cuda "$major" "$1" >/dev/null || return 0
    [[ $conda_client ]] || die "setup: Clang $major needs CUDA 12's tools. Install micromamba, mamba or" \
        "conda and run this again, or set CUDA_HOME to a CUDA 12"
    echo "setup: installing CUDA $version's tools from conda-forge into $own_cuda"
    conda_install "$own_cuda" "cuda-nvcc-tools=$version" cuda-nvvm-tools cuda-cudart-dev libcurand-dev \
        "cuda-crt-dev_linux-$(uname -m | sed s/x86_64/64/)"
    # Clang expects the layout of NVIDIA's own installer.
    targets=("$own_cuda"/targets/*)
    ln -sfn "${targets[0]}/include" "$own_cuda/include"
    ln -sfn "${targets[0]}/lib" "$own_cuda/lib64"
}
