import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { answerIn, configWith, deploy, makeModel, startJob } from '../support/compute.ts';
import { databaseVariables } from '../support/database.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

/** A server whose line to PostgreSQL can be cut, at once or just as a commit is answered. */
async function startOnLine(options) {
  const dataDir = scratchFolder();
  const url = new URL((await databaseVariables(dataDir)).TOLLGATE_DATABASE_URL);
  const { port, hostname } = url;
  const sockets = new Set();
  const line = {
    isCut: false,
    cut() {
      line.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    /** The answer to the next commit that writes this text is lost. */
    loseCommitOf: undefined,
  };
  const relay = createServer({ noDelay: true }, (client) => {
    if (line.isCut) return client.destroy();
    const database = connect({ port, host: hostname, noDelay: true });
    let isDoomed = false;
    client.on('data', (bytes) => {
      isDoomed ||= line.loseCommitOf !== undefined && bytes.includes(line.loseCommitOf);
    });
    database.on('data', (bytes) => {
      if (!isDoomed || !bytes.includes('COMMIT')) return;
      line.loseCommitOf = undefined;
      client.destroy();
    });
    sockets.add(client);
    pipeline(client, database, client, () => sockets.delete(client));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => relay.close());
  url.port = relay.address().port;
  return {
    line,
    tollgate: await startTollgate({ ...options, dataDir, variables: { TOLLGATE_DATABASE_URL: url.href } }),
  };
}

const linesOf = async (session) =>
  (await session.events('message')).flatMap(({ data }) => data.text.trim().split('\n'));

test('a run, a job and a deployment outlast an outage, and the transcript is whole', async () => {
  const { tollgate, line } = await startOnLine({ config: configWith() });
  const bot = await deploy(tollgate, await makeModel(tollgate, 'weights'));
  await bot.until('serving');
  const session = await tollgate.newSession();
  const job = await startJob(tollgate, 'echo started; sleep 3');
  await job.untilLogged('started');
  const run = await session.start('for n in 1 2 3 4 5 6; do echo line$n; sleep 0.5; done');
  await session.untilSaid('line1');

  line.cut();
  expect((await tollgate.call('GET', session.path)).body.error.code).toBe('database_unavailable');
  await new Promise((resolve) => setTimeout(resolve, 3000));
  line.isCut = false;

  expect([(await session.finished(run)).status, (await job.ended()).status]).toEqual([
    'completed',
    'completed',
  ]);
  expect(await linesOf(session)).toEqual([1, 2, 3, 4, 5, 6].map((n) => `line${n}`));
  expect([answerIn(await bot.say('hello')), (await bot.log()).match(/listening/g).length]).toEqual([
    'weights',
    1,
  ]);
});

test('what a run printed is recorded once, though the answer to its commit was lost', async () => {
  const { tollgate, line } = await startOnLine();
  const session = await tollgate.newSession();
  line.loseCommitOf = 'line42';
  expect((await session.run('echo line$((6 * 7))')).status).toBe('completed');
  expect([line.loseCommitOf, await linesOf(session)]).toEqual([undefined, ['line42']]);
});
