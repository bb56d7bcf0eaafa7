import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, inject, onTestFinished } from 'vitest';
import { apiFor } from './api.ts';
import { databaseVariables, dumpOf } from './database.ts';
import { scratchFolder, writeFiles } from './scratch.ts';
import { TEST_CA } from './test-ca.ts';

export const CHECKOUT = join(import.meta.dirname, '../..');

const SOURCE = {
  flags: [],
  main: join(CHECKOUT, 'src/cli/main.ts'),
  compileCache: join(CHECKOUT, 'node_modules/.cache/tollgate/v8'),
};
/** The tests on a cluster have no bundle. */
const BUNDLE = inject('bundledCli') ?? SOURCE;

/**
 * Someone with an empty home and a project folder, who types `tollgate` commands. Nothing of this machine's is inherited.
 * The commands run from a bundle, unless `fromSource` is set.
 */
export function newUser({ files, hosts = [], env: ownEnv, fromSource = false } = {}) {
  const cli = fromSource ? SOURCE : BUNDLE;
  const home = scratchFolder({ 'ca.pem': TEST_CA });
  const project = scratchFolder(files);
  const dataDir = join(home, '.local/share/tollgate');
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    NODE_COMPILE_CACHE: cli.compileCache,
    NODE_EXTRA_CA_CERTS: join(home, 'ca.pem'),
    ...(!ownEnv?.TOLLGATE_URL && databaseVariables(dataDir)),
    ...ownEnv,
  };
  if (hosts.length > 0) {
    const connect_to = Object.assign({}, ...hosts.map((host) => host.connectTo));
    writeFiles(dataDir, { 'tollgate.toml': stringify({ outbound: { connect_to } }) });
  }

  function start(args, { input = '', env: moreEnv } = {}) {
    const child = spawn(process.execPath, [...cli.flags, cli.main, ...args], {
      cwd: project,
      env: { ...env, ...moreEnv },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (chunk) => {
        output[stream] += chunk;
      });
    }
    child.stdin.on('error', () => {});
    if (input !== null) child.stdin.end(input);
    const done = once(child, 'close').then(([code]) => ({ code, ...output }));
    onTestFinished(async () => {
      child.kill('SIGINT');
      await done;
    });
    return { child, output, done, untilPrinted: (text) => expect.poll(() => output.stdout).toContain(text) };
  }

  const tollgate = (args, options) => start(args, options).done;

  async function serve(args = ['--port', '0']) {
    const server = start(['serve', ...args]);
    await server.untilPrinted('is serving at');
    const [url] = /http:\/\/[\d.:]+/.exec(server.output.stdout);
    return { ...server, api: apiFor(url, readFileSync(join(dataDir, 'operator.key'), 'utf8').trim()) };
  }

  return { home, project, dataDir, env, cli, start, tollgate, serve };
}

/** The program and the arguments that run `tollgate` as someone other than root. */
export function asOrdinaryUser(args) {
  if (process.getuid() !== 0) return [join(CHECKOUT, 'tollgate'), args];
  // Root's checkout may be closed to others, so it is mounted where they can read it, in a namespace of its own.
  const asNobody = `mount --bind "$0" "$1" && cli=$1/tollgate && shift &&
    exec setpriv --reuid 65534 --regid 65534 --clear-groups "$cli" "$@"`;
  return ['unshare', ['--mount', 'sh', '-c', asNobody, CHECKOUT, scratchFolder(), ...args]];
}

export const sessionIdIn = ({ stdout }) => /ses_\w+/.exec(stdout)[0];

/** Everything that Tollgate stored, but for the harness programs. */
export function storedBytes(dataDir) {
  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.parentPath.includes('/harnesses'),
  );
  return (
    files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1')).join('\n') +
    dumpOf(dataDir)
  );
}

/** The ids of the processes whose command line holds `marker`. */
export function processesWith(marker) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(marker);
    } catch {
      return false;
    }
  });
}

/** The text of each fenced block in one language, in a Markdown file of the checkout. */
export function codeBlocks(path, language) {
  const blocks = readFileSync(join(CHECKOUT, path), 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms);
  return Array.from(blocks).flatMap(([, name, code]) => (name === language ? code : []));
}
