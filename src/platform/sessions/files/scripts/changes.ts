import { BASELINE_DIR, EXIT } from './prelude.ts';

/**
 * Sets $baseline and $snapshot to the trees of what was copied in and of what is there now. A new file that git
 * ignores is in neither, unless it was committed. $1 is the most bytes that the changed files may hold.
 */
export const TAKE_SNAPSHOT = `
make_readable
if lock_baseline --nonblock 2>/dev/null; then is_locked=1; fi
load_baseline
baseline=$(git write-tree)
# Saving the files' times spares the next snapshot from reading them again.
git update-index -q --refresh >/dev/null || true
if [ "$is_locked" ]; then save_baseline 2>/dev/null || true; fi
exec 9>&-

for rules in ${BASELINE_DIR}/{exclude,made-by-setup}; do [ ! -f $rules ] || { cat $rules; echo; }; done >/tmp/git/info/exclude
list_files >/tmp/present
git ls-files -z | sort -z >/tmp/copied
{ git_of .git ls-tree -rz --name-only HEAD 2>/dev/null || true; } | sort -z >/tmp/committed
only_in_first /tmp/present /tmp/copied >/tmp/new
only_in_first /tmp/new /tmp/committed | sed -z 's,^,./,' |
  { git check-ignore -z --no-index --stdin 2>/dev/null || [ $? = 1 ]; } | cut -zc3- >/tmp/ignored
{ only_in_first /tmp/new /tmp/ignored; git diff-files -z --name-only | sort -z | comm -z12 - /tmp/present; } >/tmp/changed
bytes=$({ du -bcl --files0-from=/tmp/changed 2>/dev/null || true; } | tail -n1 | cut -f1)
[ "$bytes" -le "$1" ] || exit ${EXIT.tooLarge}
# A copy that is kept on the disk must not take the database's room.
[ $((bytes * 2)) -le $(($(stat -fc '%a * %S' $objects))) ] || [ $objects = /tmp/git/objects ] ||
  { echo 'No space left on device' >&2; exit 1; }

only_in_first /tmp/copied /tmp/present | git update-index -z --force-remove --stdin
add_listed </tmp/changed
snapshot=$(git write-tree)`;

/**
 * Prints the snapshot's exit code, its two trees and the changed files, and then the repositories. With a second
 * argument, the snapshot is kept for `PACK_TREES`. Standard input has commits that are not to be counted as new.
 */
export const SURVEY = String.raw`
{ cat; cat ${BASELINE_DIR}/commits 2>/dev/null || true; } | sed 's/^/^/' >/tmp/known
# In the background, "set -e" still holds in it. Commits can be fetched even if it fails, as on a full disk.
(
  if [ "$2" ]; then keep_objects; fi
  ${TAKE_SNAPSHOT}
  printf '%s\0' "$baseline" "$snapshot"
  git diff-tree -r -z --find-renames --raw --numstat "$baseline" "$snapshot"
  printf '\0'
) >/tmp/survey 2>/tmp/errors &
if wait $!; then printf '0\0'; cat /tmp/survey; else printf '%s\0' $? "$(head -c500 /tmp/errors)"; fi

list -name .git -prune -printf '%P\0' | while IFS= read -rd '' dir; do
  format=$(git_of "$dir" rev-parse --show-object-format 2>/dev/null) || continue
  ask() { git_of "$dir" "$@" 2>/dev/null || true; }
  stashes=$(ask rev-list --walk-reflogs refs/stash)
  printf '%s\0' "$dir" "$format" \
    "$(ask symbolic-ref --quiet HEAD)" \
    "$(ask rev-parse --quiet --verify 'HEAD^{commit}')" \
    "$(ask for-each-ref --format='%(objectname) %(refname)' refs/heads refs/tags refs/remotes)" \
    "$stashes" \
    "$(timeout 5 head -c1M "$(ask rev-parse --git-path shallow)" 2>/dev/null)" \
    "$(ask rev-list --count --first-parent --ignore-missing --stdin --branches HEAD $stashes --not --remotes -- </tmp/known)"
done`;

/** $2 is an option for git, such as --binary. Further arguments are the only paths to show. */
export const DIFF = `${TAKE_SNAPSHOT}
option=$2
shift 2
git --literal-pathspecs diff-tree -r --patch --find-renames "$option" "$baseline" "$snapshot" -- "$@"`;

/** Prints file $1 of the working folder, or the target of a link. No link is followed. */
export const CURRENT_FILE = `
make_readable
[ "$(realpath -m -- "$(dirname "./$1")")" = "$(realpath -ms -- "$(dirname "./$1")")" ] || exit ${EXIT.noSuchThing}
if [ -L "./$1" ]; then readlink -n "./$1"; elif [ -f "./$1" ]; then cat "./$1"; else exit ${EXIT.noSuchThing}; fi`;

export const ORIGINAL_FILE = `
load_baseline
id=$(git rev-parse --quiet --verify ":0:$1") || exit ${EXIT.noSuchThing}
git cat-file blob "$id"`;

/** A git pack that has the trees $1 and $2, but of their files only those that differ. */
export const PACK_TREES = String.raw`
git cat-file -e "$1^{tree}" 2>/dev/null && git cat-file -e "$2^{tree}" 2>/dev/null || exit ${EXIT.noSuchThing}
{
  git rev-list --objects --no-object-names --filter=blob:none "$1" "$2"
  git diff-tree -r "$1" "$2" | cut -d' ' -f3,4 | tr ' ' '\n' | sed '/^0*$/d'
} | git pack-objects --quiet --window=0 --stdout`;

/** A git pack of repository $1. Standard input has the commits to send and, each after a caret, those not to. */
export const PACK_COMMITS = `
make_readable
git_of "./$1/.git" rev-parse 2>/dev/null || exit ${EXIT.noSuchThing}
git_of "./$1/.git" rev-list --objects --ignore-missing --stdin |
  git_of "./$1/.git" pack-objects --quiet --delta-base-offset --stdout`;

/** tar exits with 1 when a file changed as it was read, which is to be expected during a run. */
export const PACK_FOLDER = `
make_readable
tar --create --hard-dereference "$@" . || [ $? = 1 ]`;
