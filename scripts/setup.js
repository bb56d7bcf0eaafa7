// Installs all that a checkout needs, and does nothing once it is there. It runs on Node 20, before any package.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { fileURLToPath } from 'node:url';
import { isCatalogCurrent } from './catalog/stamp.js';
import { isDashboardCurrent } from './dashboard/stamp.js';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

/** Debian packages, by the program that shows each is installed. */
const SYSTEM_PACKAGES = {
  bwrap: 'bubblewrap',
  perl: 'perl-base',
  setpriv: 'util-linux',
  git: 'git',
  curl: 'curl',
};

const has = (program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
const succeeds = (program, args) =>
  new Promise((resolve) => {
    spawn(program, args, { cwd: root, stdio: ['inherit', 2, 2] })
      .on('error', () => resolve(false))
      .on('close', (code) => resolve(code === 0));
  });

async function agrees(question) {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `);
  terminal.close();
  return /^y/i.test(answer.trim());
}

async function installSystemPrograms() {
  const missing = Object.entries(SYSTEM_PACKAGES).flatMap(([program, name]) => (has(program) ? [] : name));
  if (missing.length === 0) return true;

  const names = missing.join(' ');
  const script = `apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${names}`;
  const isRoot = process.getuid?.() === 0;
  if (has('apt-get') && isRoot) {
    console.error(`Installing ${names}`);
    if (await succeeds('sh', ['-c', script])) return true;
  } else if (has('apt-get') && has('sudo') && (await agrees(`Sandboxes need ${names}. Install with sudo?`))) {
    if (await succeeds('sudo', ['sh', '-c', script])) return true;
  }
  const sudo = isRoot ? '' : 'sudo ';
  console.error(
    `Sandboxes need Linux and ${names}. On Debian or Ubuntu, run:\n\n  ${sudo}apt-get update && ${sudo}apt-get install ${names}\n`,
  );
  return false;
}

function hasPackages() {
  const installedList = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(installedList) || !existsSync(join(root, 'node_modules/node/bin/node'))) return false;
  const [wanted, installed] = [join(root, 'package-lock.json'), installedList].map(
    (path) => JSON.parse(readFileSync(path, 'utf8')).packages,
  );
  return Object.entries(wanted).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

async function installPackages() {
  if (hasPackages()) return true;
  console.error('Installing npm packages and Node 24');
  // Node 24 is a development package, and comes through its install script.
  const args = ['ci', '--include=dev', '--ignore-scripts=false', '--loglevel=error'];
  if ((await succeeds('npm', args)) && hasPackages()) return true;
  console.error('The npm packages could not be installed. Fix the error above, and run this again.');
  return false;
}

/** `name` is that of its folder under scripts/. */
async function build(name, isCurrent) {
  if (isCurrent()) return true;
  console.error(`Building the ${name}`);
  if (await succeeds(join(root, 'node_modules/node/bin/node'), [`scripts/${name}/build.ts`])) return true;
  console.error(`The ${name} could not be built. Fix the error above, and run this again.`);
  return false;
}

async function buildAll() {
  const built = await Promise.all([
    build('catalog', isCatalogCurrent),
    build('dashboard', isDashboardCurrent),
  ]);
  return built.every(Boolean);
}

const hasPrograms = await installSystemPrograms();
// The server runs without sandboxes, the dashboard and the compiled toolkits; the tests and the package do not.
const isServing = process.argv.includes('--to-serve');
const isReady =
  (await installPackages()) &&
  ((await buildAll()) || isServing) &&
  (hasPrograms || !process.argv.includes('--with-sandbox'));
process.exitCode = isReady ? 0 : 1;
