import { randomHex } from '../../../../base/ids.ts';
import { PROGRAMS_DIR, WORKSPACE_DIR } from '../../../../sandbox/driver.ts';

/**
 * Where the scripts find the session's baseline: a git index of all that was copied in, with its objects. No agent's
 * sandbox has this volume, so an agent cannot change what its work is compared with.
 */
export const BASELINE_DIR = '/baseline';

/** Lists the files that the agent had changed when a sync brought in the user's version, which may hold that work. */
export const SYNCED_WORK = `${BASELINE_DIR}/synced-work`;

/** The exit codes that mean something to the server. Standard error then names the path. */
export const EXIT = { clash: 90, tooLarge: 91, noSuchThing: 92 };

/** Where files wait in the volume that they are for, before they are put in their places. No listing shows it. */
export function newLandingName(): string {
  return `.upload-${randomHex(6)}`;
}

/** Renames all that one folder holds into another, over any file of the same name. Names need not be UTF-8. */
const MOVE_INTO = `
const within = (folder, name) => Buffer.concat([folder, Buffer.from("/"), name]);
const isFolder = (path) => fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory();
const unlock = (path) => fs.chmodSync(path, fs.statSync(path).mode | 0o700);
function move(from, to) {
  if (isFolder(from)) unlock(from);
  if (!isFolder(from) || !isFolder(to)) return fs.renameSync(from, to);
  unlock(to);
  for (const name of fs.readdirSync(from, "buffer")) move(within(from, name), within(to, name));
  fs.rmdirSync(from);
}
move(...process.argv.slice(1).map((path) => Buffer.from(path)));`;

/**
 * Begins every script. Plain `git` works on a scratch repository in /tmp that has the baseline's objects, and takes
 * files byte for byte, whatever an agent's .gitattributes say. `git_of` only reads one of the agent's repositories.
 */
export const PRELUDE = String.raw`
set -eo pipefail
export GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=none GIT_NO_REPLACE_OBJECTS=1
git init --quiet --bare --template= --object-format=sha1 /tmp/git
mkdir /tmp/git/info
echo '* -text -filter -ident !eol !working-tree-encoding !diff' >/tmp/git/info/attributes
[ ! -d ${BASELINE_DIR}/objects ] || echo ${BASELINE_DIR}/objects >/tmp/git/objects/info/alternates
objects=/tmp/git/objects

git() { GIT_OBJECT_DIRECTORY=$objects command git --git-dir=/tmp/git --work-tree=. -c core.quotePath=false "$@"; }
git_of() { local dir=$1; shift; command git --git-dir="$dir" -c core.fsmonitor=false "$@"; }

keep_objects() { objects=${BASELINE_DIR}/objects; mkdir -p $objects/pack; }
load_baseline() { [ ! -f ${BASELINE_DIR}/index ] || cp -p ${BASELINE_DIR}/index /tmp/git/index; }
save_baseline() { cp -p /tmp/git/index ${BASELINE_DIR}/index.new && mv ${BASELINE_DIR}/index.new ${BASELINE_DIR}/index; }
lock_baseline() { exec 9>${BASELINE_DIR}/lock && flock "$@" 9; }

# Lists are of paths, sorted and ended by NULs.
list() { find . -ignore_readdir_race -mindepth 1 "$@" | sort -z; }
list_files() { list '(' -name .git -o -path './.upload-??????' ')' -prune -o -type f,l -printf '%P\0'; }
move_into() { ${PROGRAMS_DIR}/node -e '${MOVE_INTO}' "$1" "$2"; }
remove() { chmod -Rf u+rwX -- "$@" || true; rm -rf -- "$@"; }
only_in_first() { comm -z23 "$1" "$2"; }

# The threshold has git write packs, which is several times as fast as a file for each object.
# The padding keeps it from handing memory back to the system after each file, which takes a third of its time.
add_listed() {
  MALLOC_TOP_PAD_=4194304 GIT_OBJECT_DIRECTORY=$objects xargs -0r git --git-dir=/tmp/git --work-tree=. \
    -c core.bigFileThreshold=1 -c pack.compression=1 -c core.protectHFS=true update-index --add --remove --replace --
}

# One file that the agent made unreadable must not cost the user the rest.
make_readable() {
  chmod u+rx ${WORKSPACE_DIR}
  find ${WORKSPACE_DIR} -ignore_readdir_race -type d ! -perm -u=rx -exec chmod u+rx {} ';' \
    -o -type f ! -perm -u=r -exec chmod u+r {} ';'
}
`;
