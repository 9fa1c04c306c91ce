#!/bin/sh
# Claude Code hands each command line to this script (CLAUDE_CODE_SHELL_PREFIX): the model's, and also those of
# hooks and MCP servers. One that Countersign's hook has marked goes through the launcher that the hook left for it.
line=$1

# The line for one of the model's commands ends by writing down where its `cd` led.
folder_file=${line##*" && pwd -P >| "}
case $folder_file in
  "$line") shell=/bin/sh folder_file= ;;
  /*-cwd) shell=${SHELL:-/bin/sh} ;;
  *) shell=${SHELL:-/bin/sh} folder_file= ;;
esac
case $folder_file in *[!A-Za-z0-9/._-]*) folder_file= ;; esac

case $line in *countersign-launcher-*) ;; *) exec "$shell" -c "$line" ;; esac
name=${line#*countersign-launcher-}
launcher=${XDG_CONFIG_HOME:-$HOME/.config}/countersign/launchers/${name%%[!0-9a-f]*}
[ -f "$launcher" ] || exec "$shell" -c "$line"
[ -n "$folder_file" ] || exec /bin/sh "$launcher" "$shell" -c "$line"

# That file is in the host's /tmp, so it is opened out here. A command that fails leaves the folder as it was.
/bin/sh "$launcher" "$shell" -c "${line%">| $folder_file"}>&9" 9>|"$folder_file"
status=$?
[ -s "$folder_file" ] || /bin/rm -f "$folder_file"
exit $status
