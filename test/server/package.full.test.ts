import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { apiFor, OPERATOR_KEY } from '../support/api.ts';
import { CHECKOUT } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';
import { newVisitor } from '../support/visitor.ts';

const run = promisify(execFile);
const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));

const CONSUMER = `
import { type Run, Tollgate } from 'tollgate';

const tollgate = new Tollgate();
await tollgate.environments.save({ name: 'packed', harness: 'command', command: ['sh'] });
const session = await tollgate.sessions.create({ environment_id: 'packed' });
const { id } = await tollgate.runs.create(session.id, { prompt: 'uname -n' });
const run: Run = await tollgate.runs.wait(session.id, id);
console.log(run.output);
// @ts-expect-error The types are real, and not \`any\`.
export const wrong: number = session.status;`;

async function pack() {
  const stage = scratchFolder();
  const sources = ['src', 'package.json', 'tsconfig.json', '.gitignore', '.npmrc'];
  const shipped = manifest.files.filter((path) => path !== 'dist').map((path) => path.replace(/\/\*.*/, ''));
  for (const path of [...sources, ...shipped])
    cpSync(join(CHECKOUT, path), join(stage, path), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(stage, 'node_modules'));
  // Set-up has built the catalog and the dashboard already.
  const npm = (...args) => run('npm', ['--ignore-scripts', '--offline', ...args], { cwd: stage });
  // The output is the same without the check of the types, which `npm run check` makes.
  await npm('run', 'build', '--', '--noCheck', '--singleThreaded');
  await npm('pack', '--silent');
  return join(stage, `tollgate-${manifest.version}.tgz`);
}

/** As npm would, but from the checkout's copies. The package sees its declared dependencies, and no other. */
async function install(tarball) {
  const project = scratchFolder({ 'package.json': '{"type": "module"}', 'main.ts': CONSUMER });
  const folder = join(project, 'node_modules/tollgate');
  mkdirSync(folder, { recursive: true });
  await run('tar', ['--extract', '--file', tarball, '--strip-components=1', '--directory', folder]);
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true });
    symlinkSync(join(CHECKOUT, 'node_modules', name), join(project, 'node_modules', name));
  }
  return { project, bin: join(folder, manifest.bin.tollgate) };
}

test('the packed package serves the dashboard and the catalog, runs sessions, and has a typed client', async () => {
  const { project, bin } = await install(await pack());
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: project,
    TOLLGATE_API_KEY: OPERATOR_KEY,
  };
  const options = { cwd: project, env };
  const server = spawn(process.execPath, [bin, 'serve', '--port', '0'], {
    ...options,
    stdio: ['ignore', 'pipe', 2],
  });
  const closed = once(server, 'close');
  onTestFinished(async () => {
    server.kill();
    await closed;
  });
  const [line] = await once(createInterface(server.stdout), 'line');
  const api = apiFor(/http:\/\/[\d.:]+/.exec(line)[0], OPERATOR_KEY);

  const visitor = newVisitor();
  const page = (await visitor.submit(await visitor.open(api.url), { key: OPERATOR_KEY })).text;
  const script = /<script[^>]* src="\.?([^"]+)"/.exec(page)[1];
  expect((await api.call('GET', script)).headers.get('content-type')).toContain('javascript');

  const fromSource = await startTollgate();
  const toolkits = await api.get('/api/v3.1/toolkits?limit=1000');
  expect(toolkits.total_items).toBeGreaterThan(300);
  expect(toolkits).toEqual(await fromSource.get('/api/v3.1/toolkits?limit=1000'));
  expect((await api.get('/api/v3.1/tools?toolkit_slug=stripe&limit=1')).items).toHaveLength(1);
  expect((await api.get('/v1/skills')).data).toHaveLength((await fromSource.get('/v1/skills')).data.length);

  const { session_id } = await api.post('/api/v3.1/tool_router/session', { user_id: 'ada' });
  const cell = { slug: 'COMPOSIO_REMOTE_WORKBENCH', arguments: { code_to_execute: 'print(6 * 7)' } };
  expect((await api.post(`/api/v3.1/tool_router/session/${session_id}/execute_meta`, cell)).data.stdout).toBe(
    '42\n',
  );

  const strictly = [
    '--singleThreaded',
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--skipLibCheck',
    'main.ts',
  ];
  const [types, consumer, demo] = await Promise.all([
    run(join(CHECKOUT, 'node_modules/.bin/tsc'), strictly, options).catch((error) => error),
    run(process.execPath, ['main.ts'], { ...options, env: { ...env, TOLLGATE_URL: api.url } }),
    run(process.execPath, [bin, 'demo'], options),
  ]);
  expect([types.stdout, consumer.stdout]).toEqual(['', 'sandbox\n']);
  expect(demo.stdout).toContain('Tool calls  5 of 5');

  const oldNode = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"22.1.0"})';
  await expect(run(process.execPath, ['--import', oldNode, bin], options)).rejects.toThrow(
    'needs Node 24.15',
  );
}, 180_000);
