#!/usr/bin/env bash
# install.sh install|uninstall PREFIX OFFBENCH
#
# offbench compiles its kernels when it runs, so their sources are installed with it.
set -euo pipefail
verb=$1 prefix=${2/#\~/~} offbench=$3
home=$prefix/lib/offbench

rm -rf -- "$home"
rm -f -- "$prefix/bin/offbench" "$prefix/share/man/man1/offbench.1"
[[ $verb == install ]] || exit 0

install -D -m 755 "$offbench" "$home/bin/offbench"
"$offbench" manual | install -D -m 644 /dev/stdin "$prefix/share/man/man1/offbench.1"
cp -R --parents variants quiz examples docs mk bench/runtime README.md COMMIT \
    scripts/{compiler.sh,copy.sh,find.sh,toolchain.sh,setup.sh,setup-local.sh,style.gp,report-head.html} "$home"
[[ ! -e .git ]] || git describe --always --dirty --abbrev=12 >"$home/COMMIT"
chmod -R u+w,go+rX "$home"
install -d "$prefix/bin"
ln -s ../lib/offbench/bin/offbench "$prefix/bin/offbench"
echo "Installed $prefix/bin/offbench"
