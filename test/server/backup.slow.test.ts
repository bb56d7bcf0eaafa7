import { spawnSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { insertRows } from '../../src/base/database/any-table.ts';
import { createProgram } from '../../src/cli/program.ts';
import { OPERATOR_KEY } from '../support/api.ts';
import { allRows, backUpOf, expectSnapshotOf, masterKeyOf, restored } from '../support/backup.ts';
import { FOREVER, startJob } from '../support/compute.ts';
import { databaseOf, databaseVariables, POSTGRES_URL } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const textOf = ({ path }) => zstdDecompressSync(readFileSync(path)).toString('latin1');

const LIST_FILES = `find . -maxdepth 3 ! -path './deep*' -printf '%p %y %m %U %n %l %T@\\n' | sort | cat -v
  cat read-only/file; stat -c %s sparse; [ $(stat -c %b sparse) -lt 99 ] && echo sparse`;

test('whatever an agent leaves in a volume comes back as it was, and nothing outside is read or written', async () => {
  const outside = scratchFolder({ 'private.txt': 'never-in-a-backup' });
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  const planted = await session.sh(`set -e
    ln -s ${outside} out; ln -s ${outside}/private.txt file; ln -s ../../master.key key; mkfifo pipe
    touch -- "$(printf 'a\\nb\\377')" --checkpoint=1 '*'; truncate -s 1G sparse; touch -d @-5 old
    mkdir read-only; echo kept >read-only/file; ln read-only/file twin; ln -s / read-only/root; chmod 555 read-only
    mkdir ~/shut; echo hidden >~/shut/file; chmod 0 ~/shut/file ~/shut
    (for level in $(seq 25); do name=deep$(printf %0200d 0); mkdir $name; cd $name; done)
    node -e 'require("net").createServer().listen("/workspace/socket", process.exit)'; mv socket deep0*`);
  expect(planted).toMatchObject({ exit_code: 0 });
  const before = (await session.sh(LIST_FILES)).stdout;
  const home = join(tollgate.dataDir, 'volumes', `${session.id}-home`);
  chmodSync(home, 0);
  const backup = await backUpOf(tollgate);

  expect(backup.warnings).toEqual([
    expect.stringContaining('is saved as readable'),
    expect.stringContaining('left out, as its path is too long'),
  ]);
  for (const path of [home, `${home}/shut`, `${home}/shut/file`]) {
    expect(statSync(path).mode & 0o777, path).toBe(0);
    chmodSync(path, 0o700);
  }
  expect([statSync(backup.path).mode & 0o777, readdirSync(dirname(backup.path))]).toEqual([
    0o600,
    ['backup'],
  ]);
  const everything = textOf(backup);
  const keys = [readFileSync(backup.keyPath, 'utf8').trim(), OPERATOR_KEY];
  expect(['hidden', 'never-in-a-backup', ...keys].filter((text) => everything.includes(text))).toEqual([
    'hidden',
  ]);

  const copy = (await startTollgate(await restored(backup))).session(session.id);
  expect(before).toMatch(/read-only d 555 1000.*kept\n1073741824\nsparse/s);
  expect((await copy.sh(LIST_FILES)).stdout).toBe(before);
  expect((await copy.sh('echo more >>twin; cat read-only/file ~/shut/file')).stdout).toBe(
    'kept\nmore\nhidden\n',
  );
  expect(readdirSync(outside)).toEqual(['private.txt']);
});

test('a backup of a busy server is of one moment, and its work in progress reads as stopped', async () => {
  const outside = scratchFolder({ file: 'never-in-a-backup' });
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  const run = await session.start(`echo started; while :; do
    mkdir swap; echo x >swap/file; mv swap gone; ln -s ${outside} swap; rm -r gone swap; echo tick; sleep 0.05; done`);
  const job = await startJob(tollgate, FOREVER);
  await Promise.all([session.untilSaid('started'), job.untilLogged('started')]);
  let isDone = false;
  const crediting = (async () => {
    while (!isDone) await Promise.all([tollgate.post('/v1/billing/credits', { amount_usd: 1 }), sleep(20)]);
  })();
  const backup = await backUpOf(tollgate).finally(() => (isDone = true));
  await crediting;
  expect(backup.volumes).toBe(2);

  const target = await restored(backup);
  const { ledger, balances, sessions, events } = await allRows(target);
  expect(ledger.reduce((sum, row) => sum + row.amount_micros, 0)).toBe(balances[0]?.balance_micros ?? 0);
  expect(events).toHaveLength(sessions[0].last_seq);
  const copy = await startTollgate(target);
  expect(await copy.get(`${session.path}/runs/${run.id}`)).toMatchObject({
    error: { code: 'server_stopped' },
  });
  expect(await copy.get(job.path)).toMatchObject({ status: 'failed' });
  expect(await copy.session(session.id).run('cat swap/file; echo again')).toMatchObject({
    output: expect.stringMatching(/^(x\n)?again/),
  });
  const numbers = (await copy.session(session.id).events()).map(({ seq }) => seq);
  expect(numbers).toEqual(numbers.map((_, at) => at + 1));
});

test('a snapshot holds up no write, and sees none', async () => {
  await expectSnapshotOf(await startTollgate());
});

test('every row comes back exactly, across pages', async () => {
  const tollgate = await startTollgate();
  await tollgate.close();
  const odd = ['\0\x01', '\u2028\r\n', '😀', 'x'.repeat(2 ** 20), ''];
  const rows = Array.from({ length: 450 }, (_, at) => [
    `${odd[at % 3]}${at}`,
    odd[at] ?? null,
    2 ** 53 - 1 - at,
  ]);
  {
    await using db = await databaseOf(tollgate);
    const columns = ['id', 'sealed_reply', 'created_at', 'request_hash'];
    await insertRows(
      db,
      'keyed_calls',
      columns,
      rows.map((row) => [...row, 'hash']),
    );
  }
  const copy = await allRows(await restored(await backUpOf(tollgate)));
  expect(copy).toEqual(await allRows(tollgate));
  expect(
    copy.keyed_calls.map(({ id, sealed_reply, created_at }) => [id, sealed_reply, created_at]).sort(),
  ).toEqual(rows.sort());
});

test('a restore that is refused says why, and leaves nothing behind', async () => {
  const tollgate = await startTollgate();
  await tollgate.newSession();
  const backup = await backUpOf(tollgate);
  const [bytes, text] = [readFileSync(backup.path), textOf(backup)];
  const withBytes = (content) => ({ ...backup, path: join(scratchFolder({ file: content }), 'file') });
  const edited = (...change) => withBytes(zstdCompressSync(Buffer.from(text.replace(...change), 'latin1')));
  const hmac = (key, data) => createHmac('sha256', key).update(data, 'latin1').digest();
  const signingKey = hmac(Buffer.from(readFileSync(backup.keyPath, 'utf8'), 'base64'), 'backup');
  const signed = (body) => `${body}{"signature":"${hmac(signingKey, body).toString('hex')}"}\n`;
  const dataDir = join(scratchFolder(), 'new/data');

  for (const [file, message, variables] of [
    [withBytes(''), 'is not a Tollgate backup'],
    [withBytes(text), 'is not a Tollgate backup'],
    [withBytes(bytes.subarray(0, -20)), 'cut short'],
    // One flipped bit would not do, since the file sometimes decompresses to the same text.
    [withBytes(Buffer.from(bytes).fill(0x55, bytes.length - 200, bytes.length - 168)), 'damaged'],
    [edited(/\{"signature.*\n$/, ''), 'cut short'],
    [edited('{"tar":', '{"tar":9'), 'damaged'],
    [edited('"rows":', '"rows"'), 'damaged'],
    [edited('"default"', '"mine"'), 'altered'],
    [edited('"format":', '"format":99'), 'newer Tollgate'],
    [edited(/^.*/, '{"tollgate_backup":2,"else":1}'), 'newer Tollgate'],
    [edited(/^.*/s, signed(`${text.split('\n')[0]}\n{"unknown":1}\n`)), 'newer Tollgate'],
    [{ path: backup.path }, 'does not hold its master key'],
    [
      backup,
      'another master key than the one in TOLLGATE_MASTER_KEY',
      { TOLLGATE_MASTER_KEY: masterKeyOf(1) },
    ],
  ]) {
    await expect(restored(file, { dataDir, variables })).rejects.toThrow(message);
    expect(existsSync(dirname(dataDir))).toBe(false);
  }

  const hasBegun = () => existsSync(join(dataDir, 'volumes'));
  const signal = { throwIfAborted: () => hasBegun() && AbortSignal.abort().throwIfAborted() };
  await expect(restored(backup, { dataDir, signal })).rejects.toThrow('aborted');
  expect(existsSync(dirname(dataDir))).toBe(false);
  expect(await restored(backup, { dataDir })).toMatchObject({ rows: backup.rows, volumes: 2 });
});

/** Restores in a process of its own, in which `trap` arranges to call `die`. */
function killedRestore(backup, dataDir, trap) {
  const script = `
    import { existsSync, promises as fs } from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    import { restore } from '${import.meta.dirname}/../../src/server/backup/restore.ts';
    import { parseConfig } from '${import.meta.dirname}/../../src/server/config.ts';
    const [path, keyPath, dataDir] = process.argv.slice(1);
    const signal = { throwIfAborted() {} };
    const die = () => process.kill(process.pid, 'SIGKILL');
    const dieAt = (name, pattern) => {
      const real = fs[name];
      fs[name] = (path, ...rest) => (pattern.test(path) ? die() : real(path, ...rest));
      syncBuiltinESMExports();
    };
    ${trap}
    await restore(path, { dataDir, variables: process.env, config: parseConfig({}), signal }, keyPath);`;
  const args = ['--input-type=module', '-e', script, backup.path, backup.keyPath, dataDir];
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  const env = { PATH, NODE_COMPILE_CACHE, ...databaseVariables(dataDir) };
  expect(spawnSync(process.execPath, args, { env }).signal).toBe('SIGKILL');
}

test('a restore that is killed just before its commit starts over, and one killed just after is whole', async () => {
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  await session.sh('echo kept >file');
  const backup = await backUpOf(tollgate);
  const dataDir = scratchFolder();
  killedRestore(backup, dataDir, "dieAt('writeFile', /restore-committing$/);");
  await expect(startTollgate({ dataDir })).rejects.toThrow('Run the same "tollgate restore" again');

  killedRestore(backup, dataDir, "signal.throwIfAborted = () => dieAt('rm', /restore-\\w+$/);");
  await expect(restored(backup, { dataDir })).rejects.toThrow(/had finished.*Start the server/);
  expect((await (await startTollgate({ dataDir })).session(session.id).sh('cat file')).stdout).toBe('kept\n');
  expect(readdirSync(dataDir).filter((name) => name.startsWith('restore-'))).toEqual([]);
});

test('what a killed restore leaves says so, and the restore can be run again', async () => {
  const tollgate = await startTollgate();
  const session = await tollgate.newSession();
  const backup = await backUpOf(tollgate);
  const dataDir = scratchFolder();
  killedRestore(backup, dataDir, "signal.throwIfAborted = () => existsSync(dataDir + '/volumes') && die();");

  const refusal = /restore into .* is incomplete.*Run the same "tollgate restore" again/;
  await expect(startTollgate({ dataDir })).rejects.toThrow(refusal);
  await expect(backUpOf({ dataDir })).rejects.toThrow(refusal);
  // The database says so too, in another folder.
  const other = scratchFolder();
  if (!POSTGRES_URL)
    cpSync(dataDir, other, {
      recursive: true,
      filter: (path) => path === dataDir || path.includes('tollgate.db'),
    });
  await expect(startTollgate({ dataDir: other, variables: databaseVariables(dataDir) })).rejects.toThrow(
    refusal,
  );

  expect(await restored(backup, { dataDir })).toMatchObject({ rows: backup.rows, volumes: 2 });
  expect((await (await startTollgate({ dataDir })).session(session.id).sh('true')).exit_code).toBe(0);
});

test('nothing is replaced: no file by a backup, and no data by a restore', async () => {
  const tollgate = await startTollgate();
  const backup = await backUpOf(tollgate);
  await expect(backUpOf(tollgate, { path: backup.keyPath })).rejects.toThrow('replaces nothing');
  const path = join(scratchFolder(), 'backup');
  const overtaken = backUpOf(tollgate, { path });
  await sleep(0);
  writeFileSync(path, 'mine', { flag: 'wx' });
  await expect(overtaken).rejects.toThrow('replaces nothing');
  expect(readFileSync(path, 'utf8')).toBe('mine');
  await expect(restored(backup, tollgate)).rejects.toThrow('Another Tollgate is using');
  await tollgate.close();
  const before = [await allRows(tollgate), readdirSync(tollgate.dataDir)];
  await expect(restored(backup, tollgate)).rejects.toThrow('already holds data');
  expect([await allRows(tollgate), readdirSync(tollgate.dataDir)]).toEqual(before);
});

test('a backup that fails leaves no file', async () => {
  const tollgate = await startTollgate();
  const path = join(scratchFolder(), 'backup');
  const variables = { TOLLGATE_MASTER_KEY: masterKeyOf(1) };
  await expect(backUpOf(tollgate, { path, variables })).rejects.toThrow('another master key');
  await expect(backUpOf(tollgate, { path, signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  await expect(backUpOf({ dataDir: dirname(path) }, { path })).rejects.toThrow('No Tollgate has kept data');
  if (process.getuid() === 0)
    chownSync(join(tollgate.dataDir, POSTGRES_URL ? 'uses-postgresql' : 'tollgate.db'), 1, 1);
  else vi.spyOn(process, 'getuid').mockReturnValue(0);
  await expect(backUpOf(tollgate, { path })).rejects.toThrow("Run this as the server's user");
  expect(readdirSync(dirname(path))).toEqual([]);
});

/** What a command prints. It runs in this process, which has the server's code loaded already. */
async function command(dataDir, ...args) {
  onTestFinished(() => vi.unstubAllEnvs());
  const { TOLLGATE_DATABASE_URL } = databaseVariables(dataDir);
  const variables = { TOLLGATE_DATABASE_URL, TOLLGATE_API_KEY: undefined, TOLLGATE_MASTER_KEY: undefined };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  using stdout = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  using stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await createProgram().parseAsync([...args, '--data-dir', dataDir], { from: 'user' });
  return [stdout.mock.calls, stderr.mock.calls].join('');
}

test('with only the file and the master key, an operator gets back in from the command line', async () => {
  const old = await startTollgate();
  await old.post('/v1/secrets', { name: 'KEPT', value: 'the-secret-value' });
  const key = readFileSync(join(old.dataDir, 'master.key'), 'utf8').trim();
  const folder = scratchFolder({ key: `\ufeff${key}\r\n` });
  const [file, keyPath, dataDir] = ['monday', 'key', 'new'].map((name) => join(folder, name));
  expect(await command(old.dataDir, 'backup', file)).toContain('you need the master key');
  await expect(command(join(file, 'new'), 'restore', file, '--master-key', keyPath)).rejects.toThrow(
    'ENOTDIR',
  );
  expect(await command(dataDir, 'restore', file, '--master-key', keyPath)).toContain(
    `a new operator key in ${dataDir}/operator.key`,
  );
  expect(await command(dataDir, 'master-key', 'rotate')).toContain('Encrypted 2 rows again');
  const copy = await startTollgate({ dataDir });
  for (const key of [OPERATOR_KEY, readFileSync(join(dataDir, 'operator.key'), 'utf8').trim()]) {
    expect((await copy.as(key).get('/v1/secrets')).data).toMatchObject([{ name: 'KEPT' }]);
  }
});
