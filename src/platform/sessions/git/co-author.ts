import type { Addition } from '../additions.ts';

const FOLDER_UNDER_ETC = 'tollgate/git';
const FOLDER = `/etc/${FOLDER_UNDER_ETC}`;

/** Stands before the real git. A hook would not do: git has one folder of hooks, and that is the project's. */
const wrapper = (trailer: string): string => `#!/bin/sh
# Runs git, and names the agent as co-author of each commit.
git=/usr/bin/git
set -f
IFS=:
for folder in $PATH; do
  if [ -f "$folder/git" ] && [ -x "$folder/git" ] && ! [ "$folder/git" -ef "$0" ]; then git=$folder/git; break; fi
done
unset IFS

# Finds the command, after git's own options.
place=0 is_value=
for word do
  place=$((place + 1))
  if [ "$is_value" ]; then is_value=; continue; fi
  case $word in
    -C | -c | --git-dir | --work-tree | --namespace | --config-env) is_value=1 ;;
    -*) ;;
    *) break ;;
  esac
done
[ "$word" = commit ] || exec "$git" "$@"

ask_where() {
  left=$place
  for word do shift; left=$((left - 1)); [ $left -le 0 ] || set -- "$@" "$word"; done
  "$git" "$@" rev-parse --absolute-git-dir 2>/dev/null
}
# A project's own tests make their repositories in /tmp. Before version 2.32, git has no --trailer.
case "$(ask_where "$@") $("$git" version)" in
  /tmp/* | *'version 2.'[0-9].* | *'version 2.'[12][0-9].* | *'version 2.3'[01].*) exec "$git" "$@" ;;
esac

for word do
  shift
  set -- "$@" "$word"
  place=$((place - 1))
  [ $place != 0 ] || set -- "$@" --trailer '${trailer}'
done
exec "$git" "$@"
`;

export function coAuthorAddition(trailer: string): Addition {
  return { path: [FOLDER], etcFiles: { [`${FOLDER_UNDER_ETC}/git`]: wrapper(trailer) } };
}
