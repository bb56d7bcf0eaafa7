import { HOME_DIR, PROGRAMS_DIR, WORKSPACE_DIR } from '../../../../sandbox/driver.ts';
import { BASELINE_DIR, EXIT } from '../../files/scripts/prelude.ts';

/** Where the scripts find a result's files. No sandbox of an agent or of a setup command has this volume. */
export const RESULT_DIR = '/result';

/** The folders that a result has a part for. A spare copy of a part is named `spare-PART`. */
export const PARTS = ['workspace', 'home'] as const;

/** Folders that package managers fill. */
const DEPENDENCY_FOLDERS = String.raw`node_modules|\.?venv|__pycache__|[^/]*\.egg-info|\.gradle|target|vendor`;

/** Lock files, and the other files that decide what an install does. */
const INPUT_FILES = [
  ...['*.lock', '*.lockb', '*.lockfile', '*-lock.json', '*-lock.yaml', '*.lock.json', '*.patch'],
  ...['package.json', 'npm-shrinkwrap.json', 'pnpm-workspace.yaml', '.npmrc', '.yarnrc*', '*.prisma'],
  ...['requirements*.txt', '*-requirements.txt', 'constraints*.txt', 'pyproject.toml', 'pylock*.toml'],
  ...['setup.py', 'setup.cfg', 'Pipfile', 'environment.y*ml', 'pom.xml', '*.gradle', '*.gradle.kts'],
  ...['*.versions.toml', 'gradle*.properties', 'Cargo.toml', 'go.mod', 'go.sum', 'go.work', 'Gemfile'],
  ...['composer.json', '*.csproj', 'Directory.Packages.props', 'mix.exs', '.gitmodules'],
];

/**
 * Prints what a result depends on: the hashes of the lock files and of the files that standard input names. It also
 * prints the dependency folders that were copied in, since a result that was made beside one lacks it, and whether
 * there is a repository for hooks and settings.
 */
export const DESCRIBE_INPUTS = String.raw`
[ ! -d .git ] || echo repository
list -regextype posix-extended -name .git -prune -o -type d -regex '.*/(${DEPENDENCY_FOLDERS})' -prune -print0 \
  -o '(' ${INPUT_FILES.map((name) => `-name '${name}' -o`).join(' ')} -path '*/requirements/*.txt' ')' \
  -xtype f -fprint0 /tmp/inputs
while IFS= read -rd '' name; do
  if [ -f "./$name" ]; then printf './%s\0' "$name"; fi
done >>/tmp/inputs
sort -zu /tmp/inputs | xargs -0r sha256sum`;

/** Keeps the paths whose folder is not among them. */
const OUTERMOST = String.raw`
const paths = new Set(fs.readFileSync(0, "latin1").split("\0").slice(0, -1));
const kept = [...paths].filter((each) => !paths.has(path.dirname(each)));
process.stdout.write(kept.map((each) => each + "\0").join(""), "latin1");`;

const SHARED = String.raw`
result=${RESULT_DIR}

# Runs a function in each part's folder, with $part set.
each_part() {
  (part=workspace; cd ${WORKSPACE_DIR}; "$@")
  (part=home; cd ${HOME_DIR}; "$@")
}

# Of a repository, only its hooks and its submodules are a setup's to make.
list_all() { list -path '*/.git/*' ! -path '*/.git/hooks*' ! -path '*/.git/modules*' -prune -o -printf '%P\0'; }
list_settings() { { git_of .git config --local --list -z 2>/dev/null || true; } | sort -z; }

# The project's files that the setup wrote. The patch lacks any that came out the same.
list_rewritten() {
  while IFS= read -rd '' path; do
    if [[ -f $path && $path -nt $result/workspace.before ]]; then printf '%s\0' "$path"; fi
  done <$result/workspace.before
}

# In each file of list $1, replaces the first word of each line of /tmp/marks with its second.
replace_in() {
  sed -E 's,(.*) (.*),s/\1/\2/g,' /tmp/marks >/tmp/marks.sed
  xargs -0r sed -i -f /tmp/marks.sed -- <"$1"
}

list_made() {
  list_all | only_in_first - $result/$part.before | ${PROGRAMS_DIR}/node -e '${OUTERMOST}' >$result/$part.made
}
note_what_was_made() {
  make_readable
  each_part list_made
  list_settings | only_in_first - $result/settings.before >$result/settings.added
  list_settings | only_in_first $result/settings.before - >$result/settings.removed
  load_baseline
  git diff-files --binary --patch >$result/patch
}

# Otherwise a project that does not ignore its dependencies would have them among the agent's changes and commits.
ignore_dependencies() {
  { grep -zE '(^|/)(${DEPENDENCY_FOLDERS})$' $result/workspace.made || true; } |
    sed -z '/\n/d; s/[][*?\\ ]/\\&/g; s,^,/,' | tr '\0' '\n' >${BASELINE_DIR}/made-by-setup
  if [ -d .git ] && [ -s ${BASELINE_DIR}/made-by-setup ]; then
    mkdir -p .git/info
    { echo; cat ${BASELINE_DIR}/made-by-setup; } >>.git/info/exclude
  fi
}
`;

export const BEFORE_SETUP = `${SHARED}
note() { list_all >$result/$part.before; }
each_part note
list_settings >$result/settings.before
[ ! -f .git/config ] || cp .git/config $result/config.before`;

export const AFTER_SETUP = `${SHARED}
note_what_was_made
ignore_dependencies`;

export const UNDO_SETUP = `${SHARED}
note_what_was_made
undo() { while IFS= read -rd '' path; do remove "./$path"; done <$result/$part.made; }
each_part undo
git diff-files -z --name-only | git checkout-index -z --force --stdin
[ ! -f $result/config.before ] || cp $result/config.before .git/config`;

/**
 * Copies what a setup made into its result. Placeholders belong to one session, so each line of standard input has
 * one, and the mark that stands for it in the copy.
 */
export const KEEP_RESULT = `${SHARED}
cat >/tmp/marks
keep() {
  mkdir $result/$part
  xargs -0r cp --archive --parents --reflink=auto --target-directory=$result/$part -- <$result/$part.made
  cd $result/$part
  { grep -rlIZFf <(cut -d' ' -f1 /tmp/marks) . || [ $? = 1 ]; } >../$part.marked
  replace_in ../$part.marked
}
each_part keep
replace_in <(printf '%s\\0' $result/{patch,settings.added})
list_rewritten >$result/rewritten
rm $result/*.before`;

/**
 * Gives a session a result's files. $1 is where the server put the spare copies, if it had any. Each line of standard input
 * has a mark, and this session's placeholder for it. If the result does not fit the project, nothing is changed.
 */
export const USE_RESULT = `${SHARED}
landing=$1
trap 'each_part remove $landing' EXIT
trap 'exit 1' TERM
cat >/tmp/marks
require_room() { [ -z "$(xargs -0r ls -d -- <$result/$part.made 2>/dev/null | head -c1)" ] || exit ${EXIT.clash}; }
each_part require_room
xargs -0r ls -d -- <$result/rewritten &>/dev/null || exit ${EXIT.clash}
cp $result/{patch,settings.added} /tmp
replace_in <(printf '%s\\0' /tmp/{patch,settings.added})
[ ! -s /tmp/patch ] || git apply --check /tmp/patch || exit ${EXIT.clash}

fetch() {
  [ -d $landing ] || cp --archive --reflink=auto $result/$part $landing
  cd $landing
  replace_in $result/$part.marked
}
each_part fetch
place() { rmdir $landing 2>/dev/null || move_into $landing .; }
each_part place
[ ! -s /tmp/patch ] || git apply /tmp/patch
configure() {
  while IFS= read -r name && IFS= read -rd '' value; do git_of .git config --local "$@" -- "$name" "$value"; done
}
configure --fixed-value --unset-all <$result/settings.removed || true
configure --add </tmp/settings.added
ignore_dependencies`;

/** Makes the copy that the next session takes by renaming it, so that it need not wait for one. */
export const MAKE_SPARE = `
cd ${RESULT_DIR}
exec 9>lock && flock 9
for part in ${PARTS.join(' ')}; do
  [ -d $part ] && [ ! -e spare-$part ] || continue
  remove unfinished
  nice cp --archive --reflink=auto $part unfinished
  # Otherwise git would read every file of a copied clone to learn that it is unchanged.
  [ ! -f unfinished/.git/index ] || (cd unfinished; git_of .git update-index -q --refresh >/dev/null || true)
  mv -T unfinished spare-$part
done`;
