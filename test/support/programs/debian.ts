import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { fromDebian } from '../program-cache.ts';

const PACKAGES_BY_PROGRAM = new Map();

/** Returns a function that gives the program's path, after installing its packages if need be. */
function declare(packages, program = packages) {
  PACKAGES_BY_PROGRAM.set(program, packages);
  return () => fromDebian(packages, program);
}

export const caddy = declare('caddy');
export const chromium = declare('chromium');
/** Chromium without its windows and toolbars, which cost more to draw than the pages do. */
export const headlessChromium = declare('chromium-headless-shell');
export const dockerRegistry = declare('docker-registry');
export const postgresql = declare('postgresql', 'pg_ctlcluster');
export const socat = declare('socat');
export const searx = declare('searx', 'searx-run');
export const systemdAnalyze = declare('systemd', 'systemd-analyze');

// These go by their paths, since a sandbox sees the host's /usr and not its PATH.
const javac = declare('default-jdk-headless', '/usr/bin/javac');
/** With the compiler, which it needs to run a source file. */
export const java = () => join(dirname(javac()), 'java');
export const busybox = declare('busybox-static', '/bin/busybox');
export const gh = declare('gh', '/usr/bin/gh');
export const gitLfs = declare('git-lfs', '/usr/bin/git-lfs');
export const maven = declare('maven', '/usr/bin/mvn');
/** A repository with the plugins that build and test a project, and JUnit. */
export const mavenPlugins = declare(
  'libmaven-compiler-plugin-java libmaven-resources-plugin-java libsurefire-java junit4',
  '/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin',
);
export const openssl = declare('openssl', '/usr/bin/openssl');
export const ssh = declare('openssh-client', '/usr/bin/ssh');
export const python = declare('python3', '/usr/bin/python3');
export const pythonVenv = declare('python3-venv', '/usr/share/python-wheels');

/** Installs all that are missing in one call, since apt takes seconds to start. */
export default function installAll() {
  const missing = [...PACKAGES_BY_PROGRAM].filter(
    ([program]) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0,
  );
  if (missing.length > 0) fromDebian(missing.map(([, packages]) => packages).join(' '), missing[0][0]);
}
