#!/usr/bin/env bash
# The compiler that a user's BUILD calls, through links named cc, c++, clang and so on. It replaces
# the project's own offload flags by those of the device, links the probe, and has the reader describe
# each source. It runs in the overlay of bench/runtime/sandbox/.
#
# OFFBENCH_TOOLS is the directory of the links' settings, the probe and the reader. OFFBENCH_COPY is the
# copy that is being built, which lies at the original's path under OFFBENCH_ROOT. If OFFBENCH_NOTES
# names a directory, the flags and the descriptions go there.
set -euo pipefail
cc='' resources='' runtime='' offload=() libraries=() skip_indirect_libraries=() more=()
# shellcheck disable=SC1091
source "$OFFBENCH_TOOLS/settings"

# split_response_file FILE: prints its arguments, each followed by a null, by Clang's quoting rules.
split_response_file() {
    LC_ALL=C awk '
        function end_argument() { if (argument != "") printf "%s%c", argument, 0; argument = "" }
        {
            line = $0 "\n"
            for (offset = 1; (byte = substr(line, offset, 1)) != ""; offset++)
                if (byte == "\\") argument = argument substr(line, ++offset, 1)
                else if (quote != "" && byte == quote) quote = ""
                else if (quote == "" && (byte == "\"" || byte == "\047")) quote = byte
                else if (quote == "" && byte ~ /[ \t\r\n]/) end_argument()
                else argument = argument byte
        }
        END { end_argument() }' <"$1"
}

# expand_arguments DEPTH ARGUMENT...: appends to `arguments`, with each @FILE replaced by its contents
# and each -Wp,A,B by A and B.
expand_arguments() {
    local argument part contents max_depth=32
    for argument in "${@:2}"; do
        if [[ $argument == @* && -f ${argument#@} ]]; then
            (($1 < max_depth)) || { echo "cc: error: response file $argument includes itself" >&2 && exit 1; }
            mapfile -td '' contents < <(split_response_file "${argument#@}")
            expand_arguments $(($1 + 1)) "${contents[@]}"
        elif [[ $argument == -Wp,* ]]; then
            IFS=, read -ra contents <<<"${argument#-Wp,}"
            for part in "${contents[@]}"; do
                arguments+=("$part")
                # The preprocessor's -MD takes a file name, and the driver's does not.
                [[ $part != -MD && $part != -MMD ]] || arguments+=(-MF)
            done
        else
            arguments+=("$argument")
        fi
    done
}

# locate_in_copy PATH: prints the absolute path under OFFBENCH_ROOT that names the same file as PATH.
locate_in_copy() {
    local path=$1
    [[ $path == /* ]] || path=$PWD/${path#./}
    [[ $path == "$OFFBENCH_ROOT"/* ]] || path=$OFFBENCH_ROOT$path
    echo "$path"
}

# create_alias PATH: creates a symbolic link to PATH whose own path has no `;` or `,`, and prints it.
# libomptarget aborts on a `;` in a source location, and clang-offload-packager splits the names of
# temporary files at `,`.
create_alias() {
    local name=${1##*/} directory
    directory=$OFFBENCH_TOOLS/aliases/$(md5sum <<<"$1" | head -c 12)
    mkdir -p "$directory"
    ln -sfT -- "$1" "$directory/${name//[;,]/_}"
    echo "$directory/${name//[;,]/_}"
}

# add_flags FLAG...: passes flags to both the compiler and the reader.
add_flags() {
    flags+=("$@") reader_flags+=("$@")
}

# add_include_path OPTION PATH. The runtime reports a header by this path, so it must be absolute.
add_include_path() {
    local path=$2
    [[ $path == [/=]* || $path == - || $path == \$SYSROOT* ]] || path=$(locate_in_copy "$path")
    reader_flags+=("$1" "$path")
    [[ $path != *\;* ]] || path=$(create_alias "$path")
    flags+=("$1" "$path")
}

add_source() {
    local path alias name=${1##*/}
    path=$(locate_in_copy "$1")
    sources+=("$path") source_languages+=("${language:-$default_language}") links=true
    if [[ $compiles && ($path == *\;* || $name == *,*) ]]; then
        alias=$(create_alias "$path")
        flags=(-iquote "$(create_alias "${path%/*}")" "${flags[@]}" "$alias" "-fmacro-prefix-map=$alias=$name")
        aliased_stems+=("${name%.*}")
    else
        flags+=("$path")
    fi
}

# The dynamic loader sees no overlay, so each directory of an rpath is also searched in the copy.
add_linker_argument() {
    local directory directories
    if [[ $previous_linker_argument =~ ^(--?rpath|-R)$ || $1 =~ ^(--?rpath=|-R)/ ]]; then
        IFS=: read -ra directories <<<"${1#"${1%%/*}"}"
        for directory in "${directories[@]}"; do
            [[ $directory != /* || $1 == \$* ]] || copy_rpaths+=(-Xlinker -rpath -Xlinker "$(locate_in_copy "$directory")")
        done
    fi
    previous_linker_argument=$1
}

# add_forwarded_flag OPTION FLAG: for an option such as -Xclang, which hands FLAG to the frontend.
add_forwarded_flag() {
    case $2 in
    -fopenmp*) ;;
    -include-pch | *.pch | *.gch | -emit-pch | -M* | -dependency-file | *.d) flags+=("$1" "$2") ;;
    *) add_flags "$1" "$2" ;;
    esac
}

arguments=()
expand_arguments 0 "$@" "${more[@]}"
set -- "${arguments[@]}"

# Clang names variables and lines for the runtime only if remarks or debug information are on.
flags=(-O3 -Rpass=nothing -Wno-unused-command-line-argument -Wno-unknown-cuda-version -fno-crash-diagnostics
    "-fmacro-prefix-map=$OFFBENCH_ROOT=")
reader_flags=(-O3) sources=() source_languages=() aliased_stems=() copy_rpaths=()
compiles=true links='' stops='' has_output='' language='' default_language='' previous_linker_argument=''
openmp_date=202011
declare -A openmp_dates=([31]=201107 [40]=201307 [45]=201511 [50]=201811 [52]=202111 [60]=202411)
[[ $0 != *++ ]] || flags+=(--driver-mode=g++) default_language=c++
for word; do
    [[ ! $word =~ ^(-S|-E|-M|-MM|-fsyntax-only)$ ]] || compiles=''
    # An indirect dependency of the project's own libraries may need a symbol that the executable exports.
    [[ $word == -lm || ! $word =~ ^(-[lLT]|-Wl,|-Xlinker)|\.so($|\.) ]] || skip_indirect_libraries=()
done

# The reader gets every flag that is not listed here as irrelevant to parsing.
while (($#)); do
    word=$1
    shift
    case $word in
    # OpenMP and offloading
    -target | -Xopenmp-target*) shift ;;
    -fopenmp-version=*) flags+=("$word") openmp_date=${openmp_dates[${word#*=}]:-202011} ;;
    -fopenmp-assume-* | -fopenmp-cuda-mode) flags+=("$word") ;;
    -[fq]openmp* | -fiopenmp | -foffload* | --offload-arch* | --cuda-path=* | -march=gfx* | -march=sm_* | \
        -mp | -mp=* | -gpu=* | -Minfo* | -Werror | -lgomp) ;;
    -O0) add_flags "$word" && offload=("${offload[@]/-foffload-lto/--libomptarget-nvptx-bc-path=$runtime}") ;; # the linker crashes on both

    # Outputs and actions
    -c | -S | -E | -M | -MM | -fsyntax-only) flags+=("$word") stops=true ;;
    -o) flags+=("$word" "$1") has_output=true && shift ;;
    -M[FTQJ] | -include-pch | -mllvm | -serialize-diagnostics | --serialize-diagnostics | -Xassembler | \
        -Xarch_device | -Xcuda-* | -Xoffload-linker* | -L | -l | -T | -u | -z | -e) flags+=("$word" "$1") && shift ;;
    -o*) flags+=("$word") has_output=true ;;
    -M* | -v | -\#\#\# | -H | -save-* | --save-* | -ftime-* | -fsave-optimization-record* | -emit-* | \
        -fplugin* | -fpass-plugin=* | -Wa,*) flags+=("$word") ;;

    # Linking
    -Xlinker) flags+=("$word" "$1") && add_linker_argument "$1" && shift ;;
    -Wl,*)
        flags+=("${word//-rpath=/-rpath,}") # clang-linker-wrapper mangles the joined form
        IFS=, read -ra linker_arguments <<<"${word#-Wl,}"
        for word in "${linker_arguments[@]}"; do add_linker_argument "$word"; done
        ;;
    -[lL]* | -shared* | -rdynamic | -fuse-ld=*) flags+=("$word") ;;

    # Parsing
    -I | -isystem | -iquote | -idirafter) add_include_path "$word" "$1" && shift ;;
    -isystem-after | -cxx-isystem | -stdlib++-isystem | -isysroot | --sysroot | -iprefix | -iwith*prefix | \
        -iwithprefixbefore | -iwithsysroot | -ivfsoverlay | -resource-dir | -[BDUF] | --std | --stdlib | --param | \
        --include-directory | --define-macro | --undefine-macro) add_flags "$word" "$1" && shift ;;
    -I* | -isystem* | -iquote* | -idirafter*)
        [[ $word =~ ^(-I|-isystem|-iquote|-idirafter)(.*) ]]
        add_include_path "${BASH_REMATCH[@]:1}"
        ;;
    -include | --include | -imacros | --imacros)
        if [[ -f $1 ]]; then add_include_path "$word" "$1"; else add_flags "$word" "$1"; fi
        shift
        ;;
    -Xclang | -Xpreprocessor | -Xarch_host) add_forwarded_flag "$word" "$1" && shift ;;
    -x) set -- "$word$1" "${@:2}" ;;
    -x*) flags+=("$word") language=${word#-x} language=${language#none} ;;
    -) flags+=("$word") links=true ;;
    -*) add_flags "$word" ;;

    # Inputs. A shared library without a soname is loaded from the path that the linker was given.
    *.c | *.cc | *.cpp | *.cxx | *.C | *.c++) add_source "$word" ;;
    /*.so | /*.so.[0-9]*)
        [[ $word != "${OFFBENCH_COPY#"$OFFBENCH_ROOT"}"/* ]] || word=$(locate_in_copy "$word")
        flags+=("$word") links=true
        ;;
    *) if [[ -f $word && $language =~ ^c(\+\+)?$ ]]; then add_source "$word"; else flags+=("$word") links=true; fi ;;
    esac
done
if [[ $links && ! $stops ]]; then
    flags=("-Wl,--push-state,--no-as-needed" -Xlinker "$OFFBENCH_TOOLS/libobprobe.so" "-Wl,--pop-state"
        -Xlinker -rpath -Xlinker "$OFFBENCH_TOOLS" "${copy_rpaths[@]}" "${flags[@]}" "${libraries[@]}"
        "${skip_indirect_libraries[@]}")
fi

if [[ ${OFFBENCH_NOTES:-} && $compiles ]]; then
    for index in "${!sources[@]}"; do
        source=${sources[index]} language=${source_languages[index]}
        echo "${cc##*/} ${offload[*]} ${flags[*]}" >>"$OFFBENCH_NOTES/flags"
        notes=$(mktemp "$OFFBENCH_NOTES/XXXXXX")
        printf 'source\t%s\n' "$source" >"$notes"
        {
            "$OFFBENCH_TOOLS/reader" "$OFFBENCH_COPY" "$source" -resource-dir "$resources" ${language:+"-x$language"} \
                "${reader_flags[@]}" "-D_OPENMP=$openmp_date" -w -ferror-limit=0 >>"$notes" || rm "$notes"
        } &
    done
fi
status=0
"$cc" "${offload[@]}" "${flags[@]}" || status=$?
wait
# Without -o, Clang names an object after the alias of its source.
if [[ $stops && ! $has_output ]] && ((status == 0)); then
    for stem in "${aliased_stems[@]}"; do
        [[ $stem != *[\;,]* ]] || mv -- "${stem//[;,]/_}.o" "$stem.o"
    done
fi
exit "$status"
