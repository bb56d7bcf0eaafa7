import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startGitea } from '../test/support/gitea.ts';
import { packageIndex } from '../test/support/package-index.ts';
import { figure, median, millisecondsOf, target } from './support/report.ts';
import { serve } from './support/server.ts';

const FILES = 20_000;
const LATER_SESSIONS = 5;
/** Long enough for the server to have made its next spare copy, as it has between one person's sessions. */
const PAUSE_MS = 6000;
const CHECKOUT = join(import.meta.dirname, '..');

const run = promisify(execFile);
const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const project = join(folder, 'shop');
const git = (...args) =>
  run('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
    cwd: project,
  });

/** Tollgate's own source, cut into files of 2 KB, with Tollgate's own dependencies. */
async function makeProject() {
  const source = execFileSync('sh', ['-c', 'git ls-files -z src | xargs -0 cat'], {
    cwd: CHECKOUT,
    maxBuffer: Infinity,
  });
  for (let index = 0; index < FILES; index++) {
    const parent = join(project, 'src', `part-${index % 40}`, `module-${index % 1000}`);
    const start = (index * 2048) % (source.length - 2048);
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `file-${index}.ts`), `// ${index}\n${source.subarray(start, start + 2048)}`);
  }
  for (const name of ['package.json', 'package-lock.json'])
    copyFileSync(join(CHECKOUT, name), join(project, name));
  writeFileSync(join(project, '.gitignore'), 'node_modules\n');
  await git('init', '--initial-branch=main');
  await git('-c', 'core.bigFileThreshold=1', 'add', '.');
  await git('commit', '--quiet', '-m', 'First');
  await git('gc', '--quiet');
}

/** Serves the lock file's packages from npm's cache, where `npm ci` left them. */
async function startRegistry() {
  const cache = join(
    String(execFileSync('npm', ['config', 'get', 'cache'])).trim(),
    '_cacache/content-v2/sha512',
  );
  const { add, respond } = packageIndex();
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, 'package-lock.json'), 'utf8'));
  for (const [path, { name, version, integrity }] of Object.entries(packages)) {
    const hex = Buffer.from(integrity?.slice('sha512-'.length) ?? '', 'base64').toString('hex');
    const file = join(cache, hex.slice(0, 2), hex.slice(2, 4), hex.slice(4));
    if (hex && existsSync(file))
      add({ name: name ?? path.split('node_modules/').at(-1), version }, readFileSync(file));
  }
  const server = createServer(respond).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `127.0.0.1:${server.address().port}`;
}

await makeProject();
const [registry, gitea] = await Promise.all([startRegistry(), startGitea()]);
const server = await serve({ config: { outbound: { allow_private: [registry, gitea.address] } } });
try {
  await gitea.api('POST', '/user/repos', { name: 'shop' });
  await git(
    'push',
    '--quiet',
    `http://${gitea.user}:${gitea.token}@${gitea.address}/${gitea.user}/shop`,
    'main',
  );
  const { id: environment_id } = await server.call('POST', '/v1/environments', {
    name: 'shop',
    harness: 'command',
    command: ['true'],
    setup: [`npm ci --ignore-scripts --no-audit --registry http://${registry}`],
    network: { allow: [registry, gitea.address] },
    repositories: [{ url: `${gitea.url}/${gitea.user}/shop` }],
  });
  const isReady = [
    'test',
    '-f',
    'node_modules/zod/package.json',
    '-a',
    '-f',
    'src/part-0/module-0/file-0.ts',
  ];

  const ways = {
    async cloned() {
      const { id } = await server.call('POST', '/v1/sessions', { environment_id });
      const result = await server.call('POST', `/v1/sessions/${id}/exec`, { command: isReady });
      if (result.exit_code !== 0) throw new Error('The session lacks its files');
    },
    'copied in': () =>
      run(
        process.execPath,
        [join(CHECKOUT, 'bin/tollgate.js'), 'exec', '--environment=shop', '--', ...isReady],
        {
          cwd: project,
          env: {
            PATH: process.env.PATH,
            HOME: folder,
            TOLLGATE_URL: server.url,
            TOLLGATE_API_KEY: server.key,
          },
          maxBuffer: Infinity,
        },
      ),
  };
  for (const [way, startSession] of Object.entries(ways)) {
    const first = await millisecondsOf(startSession);
    const rounds = [];
    for (let round = 0; round < LATER_SESSIONS; round++) {
      await sleep(PAUSE_MS);
      const clone = await millisecondsOf(() => git('clone', '--quiet', '.', join(folder, `${way}-${round}`)));
      rounds.push([await millisecondsOf(startSession), clone]);
    }
    const [later, clone] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    figure(`the first session, ${way}`, first, 'ms');
    figure(`a later session, ${way}`, later, 'ms');
    figure('git clone on the same disk', clone, 'ms');
    target(`a later session against the first, ${way}`, later / first, { atMost: 0.1 });
    target(`a later session against git clone, ${way}`, later / clone, { atMost: 3 });
  }
} finally {
  await Promise.all([server.stop(), gitea.stop()]);
}
