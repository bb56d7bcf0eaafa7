import { WORKSPACE_DIR } from '../../../sandbox/driver.ts';
import { BASELINE_DIR } from '../files/scripts/prelude.ts';
import { RESULT_DIR } from '../preparation/setup/scripts.ts';
import { ONLINE } from './sandbox.ts';

/** The last line that `CLONE` prints when one of its stages fails. */
export const FAILED = {
  ref: 'The ref could not be checked out.',
  submodules: 'The submodules could not be cloned.',
  noLfs: 'The repository uses Git LFS, which the server does not have.',
  lfs: 'The files of Git LFS could not be fetched.',
};

export const LANDING = '.upload-cloned';

/**
 * The clones and their baseline are made aside. Once $done exists they are whole, and `deliver` can be repeated
 * until they are in place. $landing has a name that no listing shows.
 */
const PLACES = `
landing=${WORKSPACE_DIR}/${LANDING}
notes=${BASELINE_DIR}/cloning
done=${BASELINE_DIR}/cloned
was_copied() { [ -f ${BASELINE_DIR}/index ] || [ "$(ls -A -I '.upload-??????' ${WORKSPACE_DIR})" ]; }
deliver() {
  [ -d $notes ] || return 0
  mkdir -p ${BASELINE_DIR}/objects/pack
  cp --recursive --link --remove-destination $notes/objects $notes/commits ${BASELINE_DIR}
  [ ! -f $notes/index ] || ln -f $notes/index ${BASELINE_DIR}/index
  [ ! -d $landing ] || find $landing -mindepth 1 -maxdepth 1 -exec mv -t ${WORKSPACE_DIR} {} +
  rm -rf $landing $notes
}`;

/** Finishes or undoes an earlier try. Prints "cloned", "copied" or "empty". */
export const SETTLE = `${PLACES}
lock_baseline
if [ -f $done ]; then deliver; printf cloned; exit; fi
remove $landing $notes
if was_copied; then printf copied; else printf empty; fi`;

/** Clones URL $1 into folder $2 at ref $3, to depth $4, with submodules if $5 and LFS if $6. Each may be empty. */
export const CLONE = String.raw`${ONLINE}${PLACES}
url=$1 folder=$2 ref=$3 depth=$4 wants_submodules=$5 wants_lfs=$6
fail() { echo "$1" >&2; exit 1; }
clone_git() { GIT_LFS_SKIP_SMUDGE=1 online git -c advice.detachedHead=false -c checkout.workers=0 "$@"; }
shallow=
[ -z "$depth" ] || shallow=--depth=$depth
mkdir -p $landing $notes/objects/pack
touch $notes/commits
cd $landing

check_out() {
  if clone_git show-ref --quiet --verify "refs/remotes/origin/$ref"; then
    clone_git checkout --quiet --force -B "$ref" --track "refs/remotes/origin/$ref"
  elif [[ $ref =~ ^refs/(pull|merge-requests)/[0-9]+/ ]]; then
    clone_git fetch --quiet $shallow origin "$ref" &&
      clone_git checkout --quiet --force -B "pr-$(echo "$ref" | cut -d/ -f3)" FETCH_HEAD
  else
    commit=$(clone_git rev-parse --quiet --verify "$ref^{commit}") ||
      { clone_git fetch --quiet $shallow origin "$ref" && commit=FETCH_HEAD; } &&
      clone_git checkout --quiet --force --detach "$commit"
  fi
}

# The baseline takes files byte for byte, and only these differ from git's own objects.
converted() {
  clone_git -C "$1" ls-files -z ':(attr:eol=crlf)' ':(attr:filter=lfs)' ':(attr:ident)'
  clone_git -C "$1" ls-files -z ':(exclude,attr:!working-tree-encoding)'
}

# Prints each record of standard input with folder $2 after the first match of $1.
under() { if [ "$2" = . ]; then cat; else sed -z "s|$1|&$(printf %s "$2" | sed -z 's/[|&\\\n]/\\&/g')/|"; fi; }

# The objects are copied as they are packed, and the index as it stands, so that no file is read again.
record() {
  local dir=$1
  clone_git -C "$dir" rev-parse --quiet --verify HEAD >/dev/null || return 0
  clone_git -C "$dir" rev-list --no-walk --all >>$notes/commits
  if [ "$(clone_git -C "$dir" rev-parse --show-object-format)" != sha1 ]; then
    clone_git -C "$dir" ls-files -z --stage | sed -z '/^160000/d; s/^[^\t]*\t//' | under ^ "$dir" | add_listed
    return
  fi
  ln -sfn "$(clone_git -C "$dir" rev-parse --absolute-git-dir)/objects" /tmp/source
  clone_git -C "$dir" rev-list --objects --no-object-names 'HEAD^{tree}' |
    GIT_ALTERNATE_OBJECT_DIRECTORIES=/tmp/source git pack-objects --quiet --window=0 $objects/pack/pack >/dev/null
  clone_git -C "$dir" ls-files -z --stage >/tmp/entries
  if [ "$dir" = . ]; then cp -p .git/index /tmp/git/index
  else under '\t' "$dir" </tmp/entries | git update-index -z --add --index-info; fi
  sed -zn 's/^160000[^\t]*\t//p' /tmp/entries | sort -z >/tmp/submodules
  converted "$dir" | sort -zu | only_in_first - /tmp/submodules >/tmp/converted
  cat /tmp/submodules /tmp/converted | under ^ "$dir" | git update-index -z --force-remove --stdin
  under ^ "$dir" </tmp/converted | add_listed
}

# Makes a kept clone as a new one would be. Other attributes could convert files that a checkout leaves alone.
update_kept_clone() (
  before=$(clone_git rev-parse HEAD) &&
    clone_git fetch --quiet --force --prune --prune-tags --tags --no-auto-gc origin &&
    clone_git remote set-head origin --auto >/dev/null &&
    default=$(clone_git symbolic-ref refs/remotes/origin/HEAD | cut -d/ -f4-) &&
    clone_git update-ref --no-deref HEAD $before &&
    clone_git for-each-ref --format='%(refname:lstrip=2)' refs/heads | while read -r name; do
      clone_git branch --quiet -D -- "$name"
    done || exit
  [ "$ref" ] || ref=$default
  check_out && clone_git diff-tree -r --quiet $before HEAD -- ':(glob)**/.gitattributes'
)

if [ "$folder" = . ] && [ -d .git ] && ! update_kept_clone 2>/dev/null; then find . -mindepth 1 -delete; fi
if [ "$folder" != . ] || [ ! -d .git ]; then
  options="--quiet --no-single-branch $shallow"
  [ -z "$ref" ] || options+=' --no-checkout'
  clone_git clone $options -- "$url" "$folder"
  [ -z "$ref" ] || (cd -- "$folder" && check_out) || fail '${FAILED.ref}'
fi

printf '%s\0' "$folder" >/tmp/repositories
if [ "$wants_submodules" ] && [ -f "$folder/.gitmodules" ]; then
  clone_git -C "$folder" submodule --quiet update --init --recursive --jobs 4 || fail '${FAILED.submodules}'
  clone_git -C "$folder" submodule --quiet foreach --recursive 'printf "%s\0" "$displaypath"' |
    under ^ "$folder" >>/tmp/repositories
fi

objects=$notes/objects
[ ! -f $notes/index ] || cp -p $notes/index /tmp/git/index
while IFS= read -rd '' dir <&3; do
  if [ "$wants_lfs" ] && [ "$(clone_git -C "$dir" ls-files ':(attr:filter=lfs)' | wc -c)" != 0 ]; then
    command -v git-lfs >/dev/null || fail '${FAILED.noLfs}'
    online git -C "$dir" lfs pull >/dev/null || fail '${FAILED.lfs}'
  fi
  record "$dir"
done 3</tmp/repositories
[ ! -f /tmp/git/index ] || cp -p /tmp/git/index $notes/index
`;

/** Follows the last `CLONE`. */
export const DELIVER = `
lock_baseline
! was_copied || fail 'A folder was copied in meanwhile. Try again, and the session will use that.'
touch $done
deliver`;

/** Prints the commit of the clone that is the working folder itself, if there is one. */
export const CLONED_COMMIT = `git_of .git rev-parse --quiet --verify 'HEAD^{commit}' 2>/dev/null || true`;

/** Copies the clone into a result, and prints "kept". Submodules and the files of LFS could not be brought up to date so simply. */
export const KEEP_CLONE = `
[ ! -e .gitmodules ] && [ ! -e .git/lfs ] && [ -f .git/index ] || exit 0
cp --archive --reflink=auto . ${RESULT_DIR}/workspace
echo kept`;
