# shellcheck shell=bash
# Installs the build under a scratch folder, puts its gimp-mrf on the PATH, and changes to a folder
# that has clean.png and noisy.png.
set -euo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E

scratch=$(mktemp -d "${TMPDIR:-/tmp}/50% #1 é.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{home,tmp,work}
meson install -C "$MRF_BUILD" --no-rebuild --quiet --destdir "$scratch/root"
PATH=$(dirname "$(find "$scratch/root" -path '*/bin/gimp-mrf')"):$PATH
export HOME=$scratch/home TMPDIR=$scratch/tmp
unset XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME GIMP2_DIRECTORY
cd "$scratch/work"
convert "$MRF_SOURCE/docs/images/chelsea.png" -crop 160x120+150+90 +repage -strip clean.png
convert clean.png -seed 1 -attenuate 0.6 +noise Gaussian -strip noisy.png

# exits STATUS COMMAND...: keeps its messages in $log.
log=$scratch/log
exits() {
    local status=0
    "${@:2}" 2>"$log" || status=$?
    ((status == $1)) || { cat "$log" >&2 && return 1; }
}

says() { grep -qF -- "$1" "$log" || { cat "$log" >&2 && return 1; }; }

equal() { [[ $1 == "$2" ]] || { echo "\"$1\" is not \"$2\"." >&2 && return 1; }; }

describe() { identify -quiet -format "$2" "$1[0]"; }

# near PICTURE PICTURE DB: as both are shown.
near() {
    local psnr
    psnr=$(convert -quiet "$1[0]" "$2[0]" -auto-orient -alpha off -metric PSNR -compare \
        -format '%[distortion]' info:)
    awk -v psnr="$psnr" -v least="$3" 'BEGIN { exit !(psnr == "inf" || psnr + 0 >= least) }' ||
        { echo "$1 is only $psnr dB from $2." >&2 && return 1; }
}

same_pixels() { equal "$(describe "$1" %#)" "$(describe "$2" %#)"; }

# Temporary files, here or in $TMPDIR.
nothing_left() { equal "$(find . "$TMPDIR" -name '*gimp-mrf*')" ''; }
