import { WORKSPACE_DIR } from '../../../../sandbox/driver.ts';
import { BASELINE_DIR, EXIT } from './prelude.ts';

/** $1 names the folder that holds the upload's files. What the scripts note about them lies beside it, in $notes. */
export const STAGING = `
staging=${BASELINE_DIR}/$1 notes=${BASELINE_DIR}/$1-notes
trap 'wait; remove "$staging" "$notes" $landing' EXIT
trap 'exit 1' TERM`;

/** Notes what the baseline will need of the files. That is done here, since an agent can reach them once they are moved. */
const TAKE_NOTES = String.raw`
# Most files are as they were committed, and copying git's objects is far quicker than compressing them again.
borrow_objects() (
  export GIT_ALTERNATE_OBJECT_DIRECTORIES=$PWD/.git/objects
  git -c core.protectHFS=true update-index -z --add --info-only --stdin <$notes/unstored &&
    git ls-files -z --stage >$notes/hashed &&
    cut -zd' ' -f2 $notes/hashed | tr '\0' '\n' | git cat-file --buffer --batch-check='%(objectname)' >$notes/found &&
    sed '/ missing$/d' $notes/found | git pack-objects --quiet --window=0 $objects/pack/pack >/dev/null || exit
  tr '\n' '\0' <$notes/found | paste -z - $notes/hashed | sed -zn 's/^\w* missing\t[^\t]*\t//p' >$notes/rest
  git update-index -z --force-remove --stdin <$notes/rest && mv $notes/rest $notes/unstored
)

take_notes() (
  rm -rf "$notes"/{objects,index}
  mkdir -p "$notes/objects/pack"
  objects=$notes/objects
  list_files >$notes/unstored
  (
    export GIT_INDEX_FILE=$notes/index
    [ ! -d .git/objects ] || borrow_objects || rm -f $notes/index
    add_listed <$notes/unstored
  ) 2>/dev/null
  list -type d -printf '%P\0' >"$notes/folders"
  list ! -type d -printf '%P\0' >"$notes/others"
  if [ -f .git/info/exclude ]; then cat .git/info/exclude >"$notes/exclude"; fi
  list -name .git -prune -print0 | while IFS= read -rd '' dir; do
    git_of "$dir" rev-list --no-walk --all 2>/dev/null || true
  done >"$notes/commits"
)`;

/**
 * Unpacks the archive on standard input into a folder named $1, out of the agent's sight, and prints all of it for
 * `findStoredValues`. $2 is the most bytes that it may hold. `cat` waits for the end of the upload, which tar does not.
 */
export const STAGE = String.raw`${STAGING}${TAKE_NOTES}
mkdir "$staging" "$notes"
cd "$staging"
tar --extract --warning=no-timestamp
cat >/dev/null
find . -type d ! -perm -u=rwx -exec chmod u+rwx {} ';' -o -type f ! -perm -u=r -exec chmod u+r {} ';'
find . -mindepth 1 -fprintf "$notes/entries" '%y\0%s\0%P\0%l\0' -type f -fprint0 "$notes/files"
[ "$(du -bcl --files0-from="$notes/files" | tail -n1 | cut -f1)" -le "$2" ] || exit ${EXIT.tooLarge}
take_notes >/dev/null &

cat "$notes/entries"
printf '\0'
xargs -0r cat <"$notes/files"

# git compresses what it stores, so each repository's objects are printed too.
list -type d -name objects -printf '%h\0' | while IFS= read -rd '' dir; do
  git_of "$dir" rev-parse 2>/dev/null || continue
  printf '%s\0' "$dir"
  git_of "$dir" cat-file --batch-all-objects --batch --unordered --buffer 2>/dev/null || echo unreadable
  echo end
done
wait $!
trap - EXIT`;

/**
 * Takes out of folder $1 what standard input names. For each history that it cuts, it prints a file that held a value and
 * whether the newest commit could stay. Then it prints each left-out file whose committed version took its place.
 */
export const LEAVE_OUT = String.raw`${STAGING}${TAKE_NOTES}
cd "$staging"
cut_history() {
  local dir=$1 head= file
  file=$(git_of "$dir" rev-list --all --objects 2>/dev/null | grep -Ff $notes/objects.list | cut -sd' ' -f2- | grep -m1 .) || true
  mkdir -p $notes/kept/pack
  if [ -s $notes/objects.list ] && git_of "$dir" rev-list --objects --no-walk HEAD -- >$notes/newest 2>/dev/null &&
    ! grep -qFf $notes/objects.list $notes/newest; then
    head=$(git_of "$dir" rev-parse HEAD)
    git_of "$dir" pack-objects --quiet $notes/kept/pack/pack <$notes/newest >/dev/null
  elif ! git_of "$dir" symbolic-ref --quiet HEAD >/dev/null; then
    echo 'ref: refs/heads/main' >"$dir/HEAD"
  fi
  rm -rf "$dir"/{objects,refs,packed-refs,logs,shallow,index}
  mv $notes/kept "$dir/objects"
  mkdir "$dir/refs"
  if [ "$head" ]; then
    echo "$head" >"$dir/shallow"
    git_of "$dir" update-ref HEAD "$head"
    git_of "$dir" read-tree HEAD
  fi
  printf '%s\0%s\0' "$file" "$head"
}

# Without this, the agent's git would take a left-out file for a deletion, and commit or undo that.
# What is left of the history holds no value. A repository of our own checks it out, so no uploaded filter runs.
restore_committed() (
  head=$(git_of .git rev-parse --quiet --verify 'HEAD^{commit}' 2>/dev/null) || exit 0
  command git init --quiet --bare --template= --object-format="$(git_of .git rev-parse --show-object-format)" /tmp/plain
  for name in core.autocrlf core.eol; do
    if value=$(git_of .git config $name); then git_of /tmp/plain config $name "$value"; fi
  done
  export GIT_OBJECT_DIRECTORY=$PWD/.git/objects GIT_WORK_TREE=$PWD
  git_of /tmp/plain read-tree "$head" 2>/dev/null || exit 0
  comm -z12 <(sort -z $notes/left-out) <(git_of /tmp/plain ls-files -z) >$notes/restored
  git_of /tmp/plain checkout-index -z --stdin <$notes/restored
  cat $notes/restored
)

while read -rd '' kind && IFS= read -rd '' path && read -rd '' ids; do
  printf %s "$ids" >$notes/objects.list
  if [ "$kind" = history ]; then
    cut_history "$path"
  else
    rm -rf -- "./$path"
    printf '%s\0' "$path" >>$notes/left-out
  fi
done
if [ -f $notes/left-out ] && [ -d .git ]; then restore_committed; fi
take_notes
trap - EXIT`;

/** Puts the files of upload $1, which the server has moved to $2 in the working folder, in their places and in the baseline. */
export const DELIVER = String.raw`${STAGING}
landing=${WORKSPACE_DIR}/$2
if [ "$(ls -A)" != "$2" ]; then
  make_readable
  if IFS= read -rd '' clash < <(
    comm -z12 "$notes/folders" <(list ! -type d -printf '%P\0')
    comm -z12 "$notes/others" <(list -type d -printf '%P\0')
  ); then echo "$clash" >&2; exit ${EXIT.clash}; fi
fi

lock_baseline
keep_objects
cp --recursive --link --remove-destination "$notes/objects" ${BASELINE_DIR}
load_baseline
if [ -f "$notes/index" ] && [ -f /tmp/git/index ]; then
  GIT_INDEX_FILE=$notes/index git ls-files -z --stage | git update-index -z --add --replace --index-info
elif [ -f "$notes/index" ]; then
  cp -p "$notes/index" /tmp/git/index
fi
# The index is written first, so that a disk which fills up changes nothing.
[ ! -f /tmp/git/index ] || cp -p /tmp/git/index "$notes/merged"
move_into "$landing" ${WORKSPACE_DIR}
[ ! -f "$notes/merged" ] || mv "$notes/merged" ${BASELINE_DIR}/index
[ ! -f "$notes/exclude" ] || mv "$notes/exclude" ${BASELINE_DIR}/exclude
cat "$notes/commits" >>${BASELINE_DIR}/commits`;
