import { TAKE_SNAPSHOT } from '../files/scripts/changes.ts';
import { BASELINE_DIR, SYNCED_WORK } from '../files/scripts/prelude.ts';
import { ONLINE } from './sandbox.ts';

/** Standard error then has the cause, in one line. */
export const EXIT_REFUSED = 93;

/** Prints the origin and the branch of the repository in folder $1. */
export const DESCRIBE = String.raw`
ask() { git_of "./$folder/.git" "$@" 2>/dev/null | head -c1000 || true; }
folder=$1
printf '%s\0' "$(ask config remote.origin.url)" "$(ask symbolic-ref --quiet --short HEAD)"`;

/**
 * Pushes the work in folder $2 to branch $4 of URL $3, and prints the commit that holds it, the base, and the subjects of
 * the first commits. $1 is for `TAKE_SNAPSHOT`. The base is $5 or, failing that, branch $6 or the default one. $7 is the
 * commit that this printed last time, and $8 the message for what is not committed.
 *
 * It works in a repository of its own that borrows the agent's objects, so no hook or setting of the agent's is used,
 * and nothing of the agent's changes.
 */
export const PROPOSE = String.raw`${ONLINE}
folder=$2 url=$3 branch=$4 base=$5 cloned_ref=$6 last=$7 message=$8
fail() { echo "$1" >&2; exit ${EXIT_REFUSED}; }
own() { online git --git-dir=/tmp/own --work-tree=. -c filter.lfs.required=true "$@"; }
remote() { own "$@" 2>/tmp/errors || fail "git failed: $(sed 's/^remote: //; s/ *$//' /tmp/errors | tr '\n' ' ')"; }
leads_to() { own merge-base --is-ancestor "$2" "$1"; }

head=$(git_of "./$folder/.git" rev-parse --quiet --verify 'HEAD^{commit}' 2>/dev/null) ||
  fail 'The session has no repository with a commit. Start one from [[repositories]], or copy in the root of a clone.'
${TAKE_SNAPSHOT}
if [ "$folder" = . ]; then relative=--no-relative; else relative=--relative=$folder/; fi
git diff-tree -r -z --name-only "$relative" "$baseline" "$snapshot" >/tmp/touched
[ "$folder" != . ] || [ ! -f ${SYNCED_WORK} ] || cat ${SYNCED_WORK} >>/tmp/touched

cd -- "./$folder"
agents=$(realpath "$(git_of .git rev-parse --git-common-dir)")
command git init --quiet --bare --template= --object-format="$(git_of .git rev-parse --show-object-format)" /tmp/own
echo "$agents/objects" >/tmp/own/objects/info/alternates
[ ! -f "$agents/shallow" ] || head -c1M "$agents/shallow" >/tmp/own/shallow
# The user's own ignore rules came with a copied folder. What they name must not be published.
mkdir /tmp/own/info
for rules in ${BASELINE_DIR}/exclude "$agents/info/exclude"; do
  [ ! -f "$rules" ] || { cat "$rules"; echo; }
done >/tmp/own/info/exclude
for name in core.autocrlf core.eol; do
  if value=$(git_of .git config $name); then own config $name "$value"; fi
done
# Otherwise a fetch would run git in the agent's repository, to list its refs.
own config core.alternateRefsCommand true
own config lfs.storage "$agents/lfs"
own remote add origin "$url"
own update-ref refs/heads/work "$head"

remote ls-remote --symref origin HEAD "refs/heads/$branch" "refs/heads/$base" "refs/heads/$cloned_ref" >/tmp/refs
has_branch() { cut -f2 /tmp/refs | grep -Fx "refs/heads/$1" >/dev/null; }
if [ -z "$base" ] && has_branch "$cloned_ref"; then base=$cloned_ref; fi
[ -z "$base" ] || has_branch "$base" || fail "$url has no branch $base. Name another base."
[ "$base" ] || base=$(sed -n 's,^ref: refs/heads/\(.*\)\tHEAD$,\1,p' /tmp/refs)
[ "$base" ] && [ "$base" != "$branch" ] || fail "$url has no other branch to merge into."
fetch() { remote fetch --quiet --no-tags --no-recurse-submodules --no-auto-gc --refmap= origin "refs/heads/$1:refs/remotes/origin/$2"; }
fetch "$base" base
if has_branch "$branch"; then fetch "$branch" pushed; fi
pushed=$(own rev-parse --quiet --verify refs/remotes/origin/pushed) || last=
# Where a shallow history is cut, only the host can tell what it shares.
[ -s /tmp/own/shallow ] || own merge-base "$head" origin/base >/dev/null ||
  fail "The session's repository shares no commit with $base of $url."

# Only what the agent touched goes in, and not what the user had left uncommitted in a folder that was copied in.
{ cat ${BASELINE_DIR}/commits 2>/dev/null || true; } | sed 's/^/^/' |
  own log -z --format= --name-only --no-renames --ignore-missing --stdin "$head" -- >>/tmp/touched
own read-tree "$head"
comm -z12 <(sort -zu /tmp/touched) <(own ls-files -z --cached --others --exclude-standard | sort -zu) >/tmp/paths
# Deletions go first, since git will not look for a file below what is now a link.
own diff-files -z --name-only --diff-filter=D --ignore-submodules=dirty | sort -z | comm -z12 - /tmp/paths >/tmp/deleted
own update-index -z --force-remove --stdin </tmp/deleted
only_in_first /tmp/paths /tmp/deleted | remote update-index -z --add --remove --replace --stdin
tree=$(own write-tree)

# Each time builds on the time before, so that the push needs no force.
own cat-file -e "$last^{commit}" 2>/dev/null || last=
parents=$(own merge-base --independent $last "$head")
if [ "$(wc -w <<<"$parents")" = 1 ] && [ "$(own rev-parse "$parents^{tree}")" = "$tree" ]; then work=$parents
else work=$(own commit-tree $(printf ' -p %s' $parents) -m "$message" "$tree"); fi
! leads_to origin/base "$work" || fail "The session has no changes that $base lacks."

# What others have pushed to the branch stays.
if [ -z "$pushed" ] || leads_to "$work" "$pushed"; then tip=$work
elif leads_to "$pushed" "$work"; then tip=$pushed
else
  merged=$(own merge-tree --write-tree --no-messages "$pushed" "$work" 2>/dev/null) ||
    fail "$branch has commits that could not be merged with the session's work. Have the agent pull that branch, and try again."
  tip=$(own commit-tree -p "$pushed" -p "$work" -m "Merge the session's work into $branch" "$merged")
fi

if [ "$tip" != "$pushed" ]; then
  own update-ref refs/heads/work "$tip"
  if [ -d "$agents/lfs/objects" ] && command -v git-lfs >/dev/null; then remote lfs push origin work >/dev/null; fi
  remote push --quiet --no-verify --recurse-submodules=no origin "$tip:refs/heads/$branch"
fi
printf '%s\0' "$work" "$base"
own log -z --reverse --no-merges --format='%<(200,trunc)%s' "origin/base..$head" -- | sed -zn 1,50p`;
