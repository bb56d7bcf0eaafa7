#!/bin/sh
# `npm start`: sets up, shows the demo until it has once run through, and serves.
root=$(cd "$(dirname "$0")/.." && pwd)
node "$root/scripts/setup.js" --to-serve || exit

shown="$root/node_modules/.demo-shown"
if [ ! -e "$shown" ]; then
  "$root/tollgate" demo && touch "$shown"
  [ $? = 130 ] && exit 130
  echo
fi

# npm moves to the checkout; paths among the options mean where the user typed them.
cd "${INIT_CWD:-.}" && exec "$root/tollgate" serve "$@"
