#!/usr/bin/env bash
# Remakes docs/images: bin/spritekiln on the sample, on a screen of its own.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

if [ "${1-}" != --on-screen ]; then
	exec xvfb-run --auto-servernum --server-args="-screen 0 1280x800x24 -noreset" packaging/screenshots.sh --on-screen
fi

home=$(mktemp -d)
window=
trap 'close; rm -rf "$home"' EXIT

close() {
	[ -z "$window" ] || { kill "$window" && wait "$window"; } || true
	window=
}

# launch APPEARANCE starts the window as a user who has no keyring and no other project.
launch() {
	close
	mkdir -p "$home/.config/fyne/$app_id"
	echo "{\"appearance\": \"$1\"}" >"$home/.config/fyne/$app_id/preferences.json"
	env -i HOME="$home" DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" LANG=en_GB.UTF-8 FYNE_SCALE=1 \
		DBUS_SESSION_BUS_ADDRESS="unix:path=$home/no-bus" bin/spritekiln "$home/Sample" &
	window=$!
	timeout 60 xdotool search --sync --onlyvisible --name "Sample" >/dev/null
	settle
}

# settle waits for the screen to stay the same for two seconds.
settle() {
	local before='' now
	for _ in {1..60}; do
		now=$(import -silent -window root rgb:- | cksum)
		[ "$now" != "$before" ] || return 0
		before=$now
		sleep 2
	done
	echo "The window never came to rest." >&2
	exit 1
}

click() {
	xdotool mousemove "$1" "$2" sleep 0.2 click 1 sleep 0.2 mousemove 90 500
	settle
}

save() {
	import -silent -window root -strip -quality 90 "png24:docs/images/$1.png"
	echo "docs/images/$1.png"
}

mkdir -p docs/images
bin/kiln init "$home/Sample" --sample >/dev/null
bin/kiln build "$home/Sample" >/dev/null

xdotool mousemove 90 500
launch Dark
save library
click 90 141 # Sheets
click 990 117
xdotool type units/dwarves
click 90 500
save sheets
click 90 179 # Compare
save compare
click 90 141 # Sheets
# An animation plays from here, and the screen is not at rest until a frame is clicked.
xdotool mousemove 863 117 sleep 0.2 click 1 sleep 2 # Animations
xdotool mousemove 350 440 sleep 0.2 click --repeat 2 --delay 80 1 sleep 3 # The guard's walk
click 620 630 # Its second frame
click 1050 333 # Feet
save editor
xdotool key ctrl+z
settle

launch Light
click 90 217 # Budget
save budget
click 1196 54 # Publish
save publish
