# shellcheck shell=bash
# Runs GIMP on a scratch profile with the plug-ins of a build. The tests, the benchmarks and the
# demo source this.

# session_start BUILD [PLUG-IN...]: makes the folder $SESSION, which goes when the shell ends.
# Each PLUG-IN is a path, or a pattern of names of GIMP's own. GIMP starts every plug-in once on a
# new profile, so only those asked for are there, with Script-Fu and the PNG loader.
session_start() {
    local build own plugin
    build=$(realpath "$1")
    own=$(pkg-config --variable=gimplibdir gimp-2.0)/plug-ins
    shift
    SESSION=$(mktemp -d)
    trap session_end EXIT
    mkdir "$SESSION/plug-ins" "$SESSION/scripts"
    for plugin in script-fu file-png "$@"; do
        if [[ $plugin == */* ]]; then
            ln -s "$(realpath "$plugin")" "$SESSION/plug-ins"
        else
            find "$own" -mindepth 1 -maxdepth 1 -name "$plugin" -exec ln -sft "$SESSION/plug-ins" {} +
        fi
    done
    ln -s "$(pkg-config --variable=gimpdatadir gimp-2.0)"/scripts/*.init "$SESSION/scripts"
    find "$build/plugins" -maxdepth 2 -type f -executable -name 'mrf-*' ! -name '*.*' \
        -exec ln -st "$SESSION/plug-ins" {} +
    find "$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../plugins")" -name '*.scm' \
        -exec ln -st "$SESSION/scripts" {} +
    cat >"$SESSION/gimprc" <<EOF
(plug-in-path "$SESSION/plug-ins:$SESSION/profile/plug-ins")
(script-fu-path "$SESSION/scripts:$SESSION/profile/scripts")
(num-processors ${SESSION_THREADS:-$(nproc)})
(save-session-info no)
(check-updates no)
EOF
    export SESSION GIMP2_DIRECTORY=$SESSION/profile XDG_CACHE_HOME=$SESSION/cache \
        XDG_DATA_HOME=$SESSION/data NO_AT_BRIDGE=1 DBUS_SESSION_BUS_ADDRESS=disabled:
}

session_end() {
    local job
    for job in $(jobs -p); do
        kill "$job" 2>/dev/null || true
    done
    wait
    rm -rf "$SESSION"
}

# session_display: gives dialogs a screen of their own.
session_display() {
    mkfifo "$SESSION/display"
    Xvfb -displayfd 5 -screen 0 1280x900x24 -nolisten tcp -noreset 5>"$SESSION/display" &
    DISPLAY=:$(head -n 1 "$SESSION/display")
    export DISPLAY LANGUAGE=en
}

# session_batch SCHEME: fails unless the code runs to its end, which GIMP's own status hides.
# Pass file names in the environment, and read them with getenv. With $SESSION_GUI set, the whole
# of GIMP runs it on the session's display.
session_batch() {
    rm -f "$SESSION/done"
    local gimp=(gimp-console -i)
    [[ -z ${SESSION_GUI:-} ]] || gimp=(gimp -n -s)
    "${gimp[@]}" -d -f -g "$SESSION/gimprc" \
        -b "(begin $1
            (close-output-port (open-output-file (string-append (getenv \"SESSION\") \"/done\"))))" \
        -b '(for-each gimp-image-delete (vector->list (cadr (gimp-image-list))))' \
        -b '(gimp-quit 1)' </dev/null
    [[ -e $SESSION/done ]]
}
