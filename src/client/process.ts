import { once } from 'node:events';
import { Duplex, PassThrough, type Readable, Writable } from 'node:stream';
import { readJson } from '../base/json.ts';
import type {
  ProcessEvent,
  ProcessExit,
  ProcessInput,
  ProcessRequest,
} from '../platform/sessions/terminal/wire.ts';
import { ApiError } from './api-error.ts';
import { connectionCut, messagesOf, type NodeTransport } from './node-transport.ts';

const MAX_INPUT_BYTES = 256 * 1024;
const EXIT_GRACE_MS = 10_000;

/** A command that is running in a session's sandbox. Both outputs must be read. */
export interface RemoteProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  resize(size: NonNullable<ProcessInput['size']>): void;
  /** Rejects if the connection is cut or the signal aborts, either of which stops the command. */
  exited: Promise<ProcessExit>;
}

export async function startProcess(
  api: NodeTransport,
  sessionId: string,
  request: ProcessRequest,
  signal: AbortSignal | undefined,
): Promise<RemoteProcess> {
  const body = await api.send('POST /v1/sessions/{id}/processes', { id: sessionId }, request);
  return attach(body, signal, (process_id, input) =>
    api.call('POST /v1/sessions/{id}/processes/{process_id}/input', { id: sessionId, process_id }, input),
  );
}

/** A connection travels as a process does. The stream fails if the connection was cut, or something sent was lost. */
export async function connectToPort(api: NodeTransport, sessionId: string, port: number): Promise<Duplex> {
  const body = await api.send('POST /v1/sessions/{id}/connections', { id: sessionId }, { port });
  const closed = new AbortController();
  const { stdin, stdout, exited } = attach(body, closed.signal, (connection_id, input) =>
    api.call(
      'POST /v1/sessions/{id}/connections/{connection_id}/input',
      { id: sessionId, connection_id },
      input,
    ),
  );
  const readable = stdout.pipe(new PassThrough(), { end: false });
  const connection = Duplex.from({ readable, writable: stdin }).once('close', () => closed.abort());
  Promise.all([exited, once(stdout, 'end')]).then(
    ([{ error }]) => (error ? connection.destroy(new ApiError(error.code, error.message)) : readable.end()),
    (error) => connection.destroy(error),
  );
  return connection;
}

function attach(
  body: Readable,
  signal: AbortSignal | undefined,
  sendInput: (id: string, input: ProcessInput) => Promise<unknown>,
): RemoteProcess {
  const failed = new AbortController();
  const stopped = AbortSignal.any([failed.signal, ...(signal ? [signal] : [])]);
  const outputs = { stdout: new PassThrough(), stderr: new PassThrough() };
  const id = Promise.withResolvers<string>();

  async function follow(): Promise<ProcessExit> {
    for await (const message of messagesOf(body, stopped)) {
      const event: ProcessEvent = readJson(message.data);
      if (event.type === 'exited') return { exit_code: event.exit_code, error: event.error };
      if (event.type === 'started') id.resolve(event.id);
      else if (!outputs[event.type].write(event.data, 'base64')) {
        await once(outputs[event.type], 'drain', { signal: stopped });
      }
    }
    throw connectionCut();
  }

  let hasEnded = false;
  async function send(input: ProcessInput): Promise<void> {
    const started = await id.promise;
    if (!hasEnded) await sendInput(started, input).catch(onRefused);
  }

  /** A command may end before reading its input, so wait for its exit event. If none comes, input was lost: fail. */
  async function onRefused(error: unknown): Promise<void> {
    const isBackedUp = (): boolean => Object.values(outputs).some((output) => output.writableNeedDrain);
    const timer = setInterval(() => isBackedUp() || failed.abort(error), EXIT_GRACE_MS);
    if (!(error instanceof ApiError && error.code === 'not_found')) failed.abort(error);
    await Promise.allSettled([exited]);
    clearInterval(timer);
  }

  const stdin = new Writable({
    async writev(chunks, done) {
      const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
      for (let at = 0; at < bytes.length; at += MAX_INPUT_BYTES) {
        await send({ data: bytes.toString('base64', at, at + MAX_INPUT_BYTES) });
      }
      done();
    },
    final: (done) => void send({ end: true }).then(() => done()),
  });
  const exited = follow().finally(() => {
    hasEnded = true;
    id.resolve('');
    for (const output of Object.values(outputs)) output.end();
  });

  let resized = Promise.resolve();
  return {
    stdin,
    ...outputs,
    resize(size) {
      resized = resized.then(() => send({ size }));
    },
    exited,
  };
}
