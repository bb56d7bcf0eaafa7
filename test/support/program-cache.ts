import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

// Others' programs, for the full suite and the benchmarks. Each is installed once, into a folder of its own.
const CACHE = join(import.meta.dirname, '../../node_modules/.cache/tollgate');

/** As they were before any test, which may point npm at a registry of its own. */
const VARIABLES = { ...process.env };

/** Hold it with `flock` around apt, which fails if another is running. */
export const APT_LOCK = join(CACHE, 'apt.lock');

/** Runs `command` in an empty folder named for `name`, unless it has succeeded there before. Returns the folder. */
export function installedOnce(name, command) {
  const folder = join(CACHE, name.replace(/[^\w.-]+/g, '_'));
  if (existsSync(`${folder}.done`)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const script = '[ -e "$0.done" ] || { rm -rf "$0" && mkdir "$0" && cd "$0" && "$@" && touch "$0.done"; }';
  execFileSync('flock', [`${folder}.lock`, 'sh', '-c', script, folder, ...command], {
    env: VARIABLES,
    stdio: ['ignore', 2, 2],
  });
  return folder;
}

/** Returns the `node_modules` folder that holds the packages. Give exact versions. */
export function fromNpm(...packages) {
  const flags = ['--prefix=.', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  return join(installedOnce(packages.join('+'), ['npm', 'install', ...flags, ...packages]), 'node_modules');
}

/** Returns the path of one file of a package. Neither its other files nor its dependencies are installed. */
export function fileFromNpm(spec, path) {
  const script =
    'tar -xzf "$(npm pack --loglevel=error "$0")" --strip-components=1 "package/$1" && rm ./*.tgz';
  return join(installedOnce(`${spec}/${path}`, ['sh', '-c', script, spec, path]), path);
}

/** Returns the folder that holds the package's programs. Installs take turns, since they share one cache. */
export function fromCondaForge(spec, ...flags) {
  const create = ['micromamba', 'create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge'];
  const command = ['flock', join(CACHE, 'conda.lock'), ...create, ...flags, '--prefix', './env', spec];
  return join(installedOnce(spec, command), 'env/bin');
}

/** Installs Debian packages, named with spaces between, unless `program` is on the PATH, and returns the program's path. */
export function fromDebian(packages, program = packages) {
  const install = 'DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $0';
  const script = `command -v "$1" || { ${install} || { apt-get update -qq && ${install}; }; } >&2 && command -v "$1"`;
  mkdirSync(CACHE, { recursive: true });
  return execFileSync('flock', [APT_LOCK, 'sh', '-c', script, packages, program], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  }).split('\n')[0];
}

/** Returns a folder with the tarballs of a package and of all that it depends on, and their manifests in `manifests.json`. */
export function tarballsFromNpm(spec) {
  const specs = 'require("./manifests.json").map(({ name, version }) => name + "@" + version).join(" ")';
  const script = `export npm_config_ignore_scripts=true npm_config_loglevel=error &&
    npm install --prefix=. --no-audit --no-fund "$0" && npm query --prefix=. ':root *' > manifests.json &&
    npm pack --prefer-offline $(node -p "$1") > /dev/null && rm -r node_modules`;
  return installedOnce(`${spec}/tarballs`, ['sh', '-c', script, spec, specs]);
}
