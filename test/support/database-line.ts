import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import { databaseVariables } from './database.ts';
import { scratchFolder } from './scratch.ts';
import { startTollgate } from './server.ts';

/** A server whose line to PostgreSQL can be cut, at once or just as a commit is answered. */
export async function startOnLine(options) {
  const dataDir = scratchFolder();
  const { line, variables } = await lineFor(dataDir);
  return { line, tollgate: await startTollgate({ ...options, dataDir, variables }) };
}

/** The line alone, and the variables that put a server on it. */
export async function lineFor(dataDir) {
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
    let shouldStop = false;
    client.on('data', (bytes) => {
      shouldStop ||= line.loseCommitOf !== undefined && bytes.includes(line.loseCommitOf);
    });
    database.on('data', (bytes) => {
      if (!shouldStop || !bytes.includes('COMMIT')) return;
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
    variables: { TOLLGATE_DATABASE_URL: url.href },
  };
}
