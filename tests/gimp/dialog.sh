#!/bin/bash
# dialog.sh TITLE SCRIPT: waits for a dialog, and runs SCRIPT with the functions below.
set -euo pipefail

keys() { xdotool key --delay 30 "$@"; }

# enter MNEMONIC TEXT: replaces the text of a field.
enter() {
    keys "alt+$1" ctrl+a
    xdotool type -- "$2"
    keys Tab
}

# click X Y, and drag X Y X Y...: from the dialog's corner.
click() { drag "$1" "$2"; }
drag() {
    xdotool mousemove --window "$WINDOW" "$1" "$2" mousedown 1
    while shift 2 && (($#)); do
        xdotool mousemove --window "$WINDOW" "$1" "$2"
    done
    xdotool mouseup 1
}

shot() { import -window "$WINDOW" "$1"; }

# preview_shows FILE: whether the preview's corner is that picture, but for rounding.
preview_shows() {
    import -window "$WINDOW" -crop "$(identify -format %wx%h "$1")+14+14" ppm:- |
        compare -metric AE -fuzz 0.5% - "$1" null: 2>/dev/null
}

# eventually COMMAND...: repeats it until it succeeds, for a minute at most.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || return
        sleep 0.2
    done
}

WINDOW=$(timeout 60 xdotool search --sync --onlyvisible --name "^$1\$")
trap 'keys Escape' ERR
set -E
xdotool windowfocus --sync "$WINDOW"
eval "$2"
