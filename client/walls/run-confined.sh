#!/bin/sh
# run-confined.sh LAUNCHER COMMAND: runs a command through the launcher that Countersign's hook left for it.
# It runs nothing any other way, so an agent can safely be told never to ask about this script.
case $1 in "" | *[!0-9a-f]*) exit 126 ;; esac
exec /bin/sh "${XDG_CONFIG_HOME:-$HOME/.config}/countersign/launchers/$1" bash -c "$2"
