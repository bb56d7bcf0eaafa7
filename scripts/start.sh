#!/bin/sh
# `npm start`: sets up, shows the demo until it has once run through, and serves.
cd "$(dirname "$0")/.." || exit
node scripts/setup.js || exit

shown=node_modules/.demo-shown
if [ ! -e "$shown" ]; then
  ./tollgate demo && touch "$shown"
  [ $? = 130 ] && exit 130
  echo
fi
exec ./tollgate serve "$@"
