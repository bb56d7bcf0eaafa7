import { WORKSPACE_DIR } from '../../../../sandbox/driver.ts';
import { BASELINE_DIR, EXIT } from './prelude.ts';

const IN_STAGING = `
staging=${BASELINE_DIR}/$1
trap 'chmod -Rf u+rwX "$staging" $beside; rm -rf "$staging" $beside' EXIT
trap 'exit 1' TERM
mkdir -p "$staging/files"
cd "$staging/files"`;

/**
 * Unpacks the archive on standard input into a folder named $1, out of the agent's sight, and prints all of it for
 * `findStoredValues`. $2 is the most bytes that it may hold. `cat` waits for the end of the upload, which tar does not.
 */
export const STAGE = String.raw`${IN_STAGING}
tar --extract --warning=no-timestamp
cat >/dev/null
find . -type d ! -perm -u=rwx -exec chmod u+rwx {} ';' -o -type f ! -perm -u=r -exec chmod u+r {} ';'
[ "$(find . -type f -print0 | du -bcl --files0-from=- | tail -n1 | cut -f1)" -le "$2" ] || exit ${EXIT.tooLarge}

find . -mindepth 1 -printf '%y\0%s\0%P\0%l\0' -type f -fprint0 ../files.list
printf '\0'
xargs -0r cat <../files.list

# git compresses what it stores, so each repository's objects are printed too.
list -type d -name objects -printf '%h\0' | while IFS= read -rd '' dir; do
  git_of "$dir" rev-parse 2>/dev/null || continue
  printf '%s\0' "$dir"
  git_of "$dir" cat-file --batch-all-objects --batch --unordered --buffer 2>/dev/null || echo unreadable
  echo end
done
trap - EXIT`;

/**
 * Takes out of folder $1 what standard input names, then adds the rest to the working folder and the baseline. For
 * each history that it cuts, it prints a file that held a value and whether the newest commit could stay. Then it prints
 * each left-out file whose committed version took its place.
 */
export const DELIVER = String.raw`${IN_STAGING}
cut_history() {
  local dir=$1 head= file
  file=$(git_of "$dir" rev-list --all --objects 2>/dev/null | grep -Ff ../objects.list | cut -sd' ' -f2- | grep -m1 .) || true
  mkdir -p ../kept/pack
  if [ -s ../objects.list ] && git_of "$dir" rev-list --objects --no-walk HEAD -- >../newest 2>/dev/null &&
    ! grep -qFf ../objects.list ../newest; then
    head=$(git_of "$dir" rev-parse HEAD)
    git_of "$dir" pack-objects --quiet ../kept/pack/pack <../newest >/dev/null
  elif ! git_of "$dir" symbolic-ref --quiet HEAD >/dev/null; then
    echo 'ref: refs/heads/main' >"$dir/HEAD"
  fi
  rm -rf "$dir"/{objects,refs,packed-refs,logs,shallow,index}
  mv ../kept "$dir/objects"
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
  comm -z12 <(sort -z ../left-out) <(git_of /tmp/plain ls-files -z) >../restored
  git_of /tmp/plain checkout-index -z --stdin <../restored
  cat ../restored
)

while read -rd '' kind && IFS= read -rd '' path && read -rd '' ids; do
  printf %s "$ids" >../objects.list
  if [ "$kind" = history ]; then
    cut_history "$path"
  else
    rm -rf -- "./$path"
    printf '%s\0' "$path" >>../left-out
  fi
done
if [ -f ../left-out ] && [ -d .git ]; then restore_committed; fi

make_readable
list -type d -printf '%P\0' >../folders
list ! -type d -printf '%P\0' >../others
if IFS= read -rd '' clash < <(
  cd ${WORKSPACE_DIR}
  comm -z12 "$staging/folders" <(list ! -type d -printf '%P\0')
  comm -z12 "$staging/others" <(list -type d -printf '%P\0')
); then echo "$clash" >&2; exit ${EXIT.clash}; fi

lock_baseline
keep_objects
load_baseline
list_files | add_listed 2>/dev/null

# The files are copied beside the others and then linked into place, so a disk that fills up changes nothing.
find ${WORKSPACE_DIR} -type d ! -perm -u=w -exec chmod u+w {} +
beside=$(mktemp -d ${WORKSPACE_DIR}/.upload-XXXXXX)
cp --archive --reflink=auto . "$beside"
cp --archive --link --remove-destination "$beside"/. ${WORKSPACE_DIR}
[ ! -f /tmp/git/index ] || save_baseline
if [ -f .git/info/exclude ]; then cat .git/info/exclude >${BASELINE_DIR}/exclude; fi
list -name .git -prune -print0 | while IFS= read -rd '' dir; do
  git_of "$dir" rev-list --no-walk --all 2>/dev/null || true
done >>${BASELINE_DIR}/commits`;
