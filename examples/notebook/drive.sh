#!/usr/bin/env bash
# Uses the notebook on $DISPLAY as a person would, at scale 1, and quits it.
set -eu
until window=$(xdotool search --onlyvisible --name '^Notebook$' 2>/dev/null); do sleep 0.3; done
click() { xdotool mousemove --window "$window" "$1" "$2" sleep 0.05 click 1 sleep "$3"; } # x y pause
keys() { for key in "${@:2}"; do xdotool key "$key" sleep "$1"; done; }                   # pause key...

sleep 1.5
xdotool windowfocus "$window"
click 150 22 0.3 # search
keys 0.2 g a r d e
keys 0.9 m s BackSpace
keys 0.2 BackSpace BackSpace BackSpace BackSpace BackSpace BackSpace
click 360 22 1.5 # Sort
click 150 60 0.4 # the first note
for _ in 1 2; do
	click 520 22 0.3 # Save
	click 440 22 0.3 # Sync
	click 520 22 1.4 # Save
done
click 600 22 0 # Quit
