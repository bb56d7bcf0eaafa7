import { TAKE_SNAPSHOT } from './changes.ts';
import { BASELINE_DIR, EXIT, SYNCED_WORK } from './prelude.ts';
import { STAGING } from './upload.ts';

const MERGING = String.raw`
export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=tollgate
echo '* !merge' >>/tmp/git/info/attributes

# Merges the user's tree into tree $2, from tree $1. Prints the result, and lists the conflicts in /tmp/conflicts.
merge_into() {
  local base
  base=$(git commit-tree -m base "$1") &&
    git update-ref refs/heads/agent "$(git commit-tree -m agent -p "$base" "$2")" &&
    git update-ref refs/heads/yours "$(git commit-tree -m yours -p "$base" "$yours")" || exit
  git -c merge.directoryRenames=false merge-tree --write-tree -z --name-only --no-messages agent yours >/tmp/merged ||
    [ $? = 1 ] || exit
  tail -zn+2 /tmp/merged >/tmp/conflicts
  head -zn1 /tmp/merged | tr -d '\0'
}

# Prints tree $1, with each file of /tmp/conflicts as tree $2 has it.
settle_from() (
  export GIT_INDEX_FILE=/tmp/settled
  git read-tree "$1" && git update-index -z --force-remove --stdin </tmp/conflicts &&
    while IFS= read -rd '' path; do git --literal-pathspecs ls-tree -rz "$2" -- "$path"; done </tmp/conflicts |
    git update-index -z --replace --index-info && git write-tree
)`;

/**
 * Merges upload $1 into the working folder, and makes it a part of the baseline, which must be tree $3. $2 is the most
 * bytes that the changed files may hold. $4 is the snapshot that the user's folder last received, if any, and $5 is set
 * if the folder has all of it. The upload's commits are put in the working folder under the name $6.
 *
 * Prints the new baseline, and $4 with the user's changes. Or else it changes nothing, and prints two empty fields and
 * the conflicts.
 */
export const SYNC = String.raw`${STAGING}${MERGING}
shift
expected=$2 applied=$3 has_all_applied=$4 history=$5
exec 8>${BASELINE_DIR}/lock && flock 8
keep_objects
${TAKE_SNAPSHOT}
[ "$baseline" = "$expected" ] || exit ${EXIT.clash}
[ ! "$applied" ] || git cat-file -e "$applied^{tree}" 2>/dev/null || exit ${EXIT.noSuchThing}

cp --recursive --link --remove-destination "$notes/objects" ${BASELINE_DIR}
[ ! -f ${BASELINE_DIR}/index ] || cp -p ${BASELINE_DIR}/index "$notes/next"
next() { GIT_INDEX_FILE=$notes/next git "$@"; }
[ ! -f "$staging/.git/deleted" ] || next update-index -z --force-remove --stdin <"$staging/.git/deleted"
GIT_INDEX_FILE=$notes/index git ls-files -z --stage | next update-index -z --add --replace --index-info
yours=$(next write-tree)

# git would write over an ignored file. So those that are in the way count as the agent's changes.
git diff-tree -r -z --name-only --diff-filter=A "$baseline" "$yours" >/tmp/added
{
  sed -z ':up; p; s,/[^/]*$,,; t up; d' /tmp/added
  sed -z 's,^,./,' /tmp/added | { xargs -0r sh -c 'find "$@" -type f,l -print0' find 2>/dev/null || true; } | cut -zc3-
} | sort -zu | comm -z12 - /tmp/ignored | add_listed
agents=$(git write-tree)

result=$(merge_into "$baseline" "$agents")
if [ -s /tmp/conflicts ] && [ "$has_all_applied" ]; then
  # The user has had the agent's versions of these, so what the folder has now is how they settled the conflicts.
  base=$(settle_from "$baseline" "$applied")
  result=$(merge_into "$base" "$agents")
fi
if [ -s /tmp/conflicts ]; then printf '\0\0'; cat /tmp/conflicts; exit; fi
if [ "$applied" ]; then
  merged=$(merge_into "$baseline" "$applied")
  applied=$(settle_from "$merged" "$yours")
fi

[ $(($(du -bs "$staging" | cut -f1) * 2)) -le $(($(stat -fc '%a * %S' .))) ] ||
  { echo 'No space left on device' >&2; exit 1; }
find . -ignore_readdir_race -type d ! -perm -u=w -exec chmod u+w {} +
git update-index -q --refresh >/dev/null || true
# This refuses, and writes nothing, if one of the files has changed since the snapshot.
git read-tree -m -u "$agents" "$result"
changed_in() { git diff-tree -r -z --name-only "$baseline" "$1" | sort -z; }
comm -z12 <(changed_in "$snapshot") <(changed_in "$yours") >>${SYNCED_WORK}
mv "$notes/next" ${BASELINE_DIR}/index
if [ "$history" ] && [ -f "$staging/.git/tips" ]; then
  cut -d' ' -f1 "$staging/.git/tips" >>${BASELINE_DIR}/commits
  cp --recursive "$staging/.git" "$history"
fi
printf '%s\0' "$yours" "$applied"`;

/**
 * Brings the commits in $1 into the agent's repository, whose files have their changes already. $2 is the commit that
 * the user was at before, and $3 their branch now. Prints what became of the agent's HEAD.
 * git obeys that repository's settings here, so this must run where the baseline is out of reach.
 */
export const SYNC_HISTORY = `
incoming=$1 previous=$2 branch=$3
trap 'remove "$incoming"' EXIT
unset -f git
git() { command git --git-dir=.git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"; }
finish() { echo -n "$1"; exit; }
leads_to() { git merge-base --is-ancestor "$1" "$2" 2>/dev/null; }
export GIT_{AUTHOR,COMMITTER}_NAME=Agent GIT_{AUTHOR,COMMITTER}_EMAIL=agent@sandbox.invalid

[ -f "$incoming/tips" ] && old=$(git rev-parse --quiet --verify 'HEAD^{commit}') || finish left_out
for pack in "$incoming"/objects/pack/*.pack; do [ ! -f "$pack" ] || git index-pack --stdin <"$pack" >/dev/null; done
cut -d' ' -f1 "$incoming/tips" | git rev-list --quiet --objects --stdin --not --all 2>/dev/null || finish left_out

current=$(git symbolic-ref --quiet HEAD) || true
is_on_own_branch=$current
while read -r id name; do
  if [ "$name" = HEAD ]; then new=$id
  elif [ "$name" = "$current" ]; then is_on_own_branch=
  elif ! git show-ref --quiet --verify "$name" || leads_to "$name" "$id"; then git update-ref "$name" "$id" || true
  fi
done <"$incoming/tips"
git update-ref refs/remotes/synced/HEAD "$new"

if leads_to "$new" "$old"; then [ "$old" = "$previous" ] || finish current; fi
for state in MERGE_HEAD rebase-merge rebase-apply; do [ ! -e .git/$state ] || finish not_merged; done
if [ "$old" = "$previous" ] || leads_to "$old" "$new"; then
  outcome=moved
else
  outcome=merged
  tree=$(git merge-tree --write-tree "$old" "$new") || finish not_merged
  new=$(git commit-tree --no-gpg-sign -p "$old" -p "$new" -m "Merge the commits that were synced" "$tree")
fi
# A two-tree merge keeps what the agent has staged.
git read-tree -i -m "$old" "$new" || finish not_merged
if [ $outcome = moved ] && [ ! "$is_on_own_branch" ] && [ "$branch" ] && [ "$(git rev-parse --quiet --verify "$branch")" = "$new" ]; then
  git symbolic-ref HEAD "$branch"
fi
git update-ref -m sync HEAD "$new"
finish $outcome`;
