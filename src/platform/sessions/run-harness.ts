import { Readable } from 'node:stream';
import { MINUTE, SECOND } from '../../base/clock.ts';
import { formatBytes } from '../../base/limits.ts';
import { retryDuringOutage } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import { capture } from '../../sandbox/capture.ts';
import { PROGRAMS_DIR, type SandboxProcess, type SandboxSpec } from '../../sandbox/driver.ts';
import type { Failure, HarnessEvent, HarnessResult, HttpMcpServer, RunReader } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/index.ts';
import { type ShareParts, sharedIfKept } from './kept/share.ts';
import { environmentOf, mcpConfigOf } from './placeholders.ts';
import { type PrepareParts, prepared } from './preparation/prepare.ts';
import type { EventRow, LeaseRow, SessionRow } from './rows.ts';
import { agentSandbox, quotaOf } from './sandbox.ts';
import type { Change } from './store.ts';
import { outOfMemoryMessage, supervise } from './supervise.ts';

export type RunHarnessParts = PrepareParts & ShareParts;

/** Time for a harness that has answered to save its conversation, or to begin another turn. */
const LINGER_MS = 1.5 * SECOND;
const PROBE_TIMEOUT_MS = 10 * SECOND;
const PROBE_OUTPUT_BYTES = 600;

const PROBE = `
const { url, headers } = JSON.parse(fs.readFileSync(0));
const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tollgate', version: '1' } };
fetch(url, {
  method: 'POST',
  headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
  body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
}).then(
  async (reply) => console.log('it answered ' + reply.status + ':', await reply.text()),
  (error) => console.log('the request failed:', (error.cause ?? error).message),
);`;

/** Runs the harness on one prompt, writing what it does into the transcript as it goes. */
export async function runHarness(
  parts: RunHarnessParts,
  stored: SessionRow,
  lease: LeaseRow,
  programs: Record<string, string>,
  prompt: string,
): Promise<HarnessResult> {
  const { limits } = parts;
  const session = await prepared(parts, stored, lease);
  const environment = environmentOf(session);
  const harness = HARNESSES[environment.harness];
  const reader = harness.createReader(limits.exec_output_bytes, session);
  const minutes = Math.min(environment.run_timeout_minutes ?? limits.run_minutes, limits.run_minutes);
  const { mcpServers } = mcpConfigOf(session);
  const { etcFiles, ...launch } = harness.launch(environment, session.conversation_id, mcpServers);
  const sandbox = await agentSandbox(parts, session, { ...launch, programs });
  const spec = {
    ...sandbox,
    disk: quotaOf(limits, session.id),
    etcFiles: { ...sandbox.etcFiles, ...etcFiles },
  };

  // The agent may have read a known value from a form that could not be searched, such as an archive.
  using known = await parts.knownValues.follow(session.workspace_id);

  async function sendPrompt(process: SandboxProcess, stopped: AbortSignal): Promise<HarnessResult> {
    process.stdin.end(prompt);
    const overflow = await transcribe(parts, lease, process, reader, known.scrubber, stopped);
    const finished = known.scrubber.json(reader.finish(await process.exited));
    return { ...finished, failure: overflow ?? finished.failure };
  }
  const ended = await supervise(
    parts,
    lease,
    sharedIfKept(parts, session, spec),
    minutes * MINUTE,
    sendPrompt,
  );
  const { result, timedOut, ranOutOfMemory, outOfDisk } = ended;

  const failed = (code: string, message: string): HarnessResult => ({
    ...result,
    failure: { code, message },
  });
  if (outOfDisk) return failed(outOfDisk.code, outOfDisk.message);
  if (timedOut) {
    const fix =
      minutes < limits.run_minutes
        ? 'raise run_timeout_minutes in the environment and start a new session'
        : 'have the operator raise limits.run_minutes and restart the server';
    return failed(
      'run_timeout',
      `The run passed its time limit of ${minutes} min. Continue the session, or ${fix}.`,
    );
  }
  if (ranOutOfMemory) {
    const text = outOfMemoryMessage(limits);
    if (result.failure?.code === 'harness_failed') return failed('out_of_memory', text);
    // The harness survived, and saw only that a process died of a signal, so the transcript gives the cause.
    await record(parts, lease, [{ type: 'message', data: { role: 'system', text } }], AbortSignal.abort());
  }
  const { failure } = result;
  const unreached = Object.entries(mcpServers).find(([name]) => name === failure?.mcpServer)?.[1];
  if (!failure || !unreached) return result;
  const cause =
    'url' in unreached
      ? await probeMcpServer(parts, lease, spec, unreached)
      : `See why with: tollgate exec --session ${session.id} -- ${[unreached.command, ...unreached.args].join(' ')}`;
  return failed(failure.code, `${failure.message} ${cause}`);
}

/** Waits out an outage of the database, unless the run is `stopped`. The harness waits too, once its pipe is full. */
function record(
  { sessions }: Parts<'sessions'>,
  lease: LeaseRow,
  events: HarnessEvent[],
  stopped: AbortSignal,
): Promise<void> {
  let lastTry: Pick<EventRow, 'session_id' | 'seq' | 'type' | 'created_at'> | undefined;
  async function write(change: Change): Promise<void> {
    const { trx, session, now } = change;
    const [first] = events;
    if (!first || session.run_id !== lease.id) return;
    // The last try may have been committed although its reply was lost, so check before writing again.
    const tried = lastTry;
    const stored = trx.selectFrom('events').select('seq');
    if (tried && (await stored.where((row) => row.and(tried)).executeTakeFirst())) return;
    lastTry = { session_id: session.id, seq: session.last_seq + 1, type: first.type, created_at: now };
    for (const event of events) change.emit(event);
  }
  return retryDuringOutage(() => sessions.change(lease.session_id, write), stopped);
}

/** Returns a failure if the harness printed too much. Each write is awaited, which slows a fast printer down. */
async function transcribe(
  parts: Parts<'limits' | 'sessions'>,
  lease: LeaseRow,
  process: SandboxProcess,
  reader: RunReader,
  known: Scrubber,
  stopped: AbortSignal,
): Promise<Failure | undefined> {
  const { limits } = parts;
  let printed = 0;
  let dismissal: NodeJS.Timeout | undefined;
  async function* withinLimit(output: Readable): AsyncGenerator<string> {
    const clean = Readable.from(known.stream(output), { objectMode: false });
    for await (const chunk of clean.setEncoding('utf8') as AsyncIterable<string>) {
      printed += Buffer.byteLength(chunk);
      if (printed <= limits.run_output_bytes) yield chunk;
      else process.stop();
    }
  }

  async function follow(stream: 'stdout' | 'stderr'): Promise<void> {
    for await (const lines of wholeLines(withinLimit(process[stream]), reader.maxReadLength)) {
      const events = known.json(reader.read(stream, lines));
      if (reader.shouldStop) process.stop();
      // A dev server never ends, so the run does not wait for it.
      clearTimeout(dismissal);
      if (reader.isLingering) dismissal = setTimeout(process.dismiss ?? process.stop, LINGER_MS).unref();
      if (events.length > 0) await record(parts, lease, events, stopped);
    }
  }

  await Promise.all([follow('stdout'), follow('stderr')]);
  if (printed <= limits.run_output_bytes) return undefined;
  const message = `The run printed more than ${formatBytes(limits.run_output_bytes)}. Print less, or have the operator raise limits.run_output_bytes.`;
  return { code: 'output_limit', message };
}

/** Regroups text into blocks of whole lines, of at most `maxLength`. Only a longer line is split. */
async function* wholeLines(chunks: AsyncIterable<string>, maxLength: number): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    pending += chunk;
    if (pending.length < maxLength && !chunk.includes('\n')) continue;
    for (;;) {
      const end = pending.lastIndexOf('\n', maxLength - 1) + 1 || maxLength;
      if (end > pending.length) break;
      yield pending.slice(0, end);
      pending = pending.slice(end);
    }
  }
  if (pending) yield pending;
}

/** Why a harness could not connect to an MCP server, which it does not say. Asks from a sandbox like the run's. */
async function probeMcpServer(
  parts: RunHarnessParts,
  lease: LeaseRow,
  spec: SandboxSpec,
  server: HttpMcpServer,
): Promise<string> {
  const probe = { ...spec, command: [`${PROGRAMS_DIR}/node`, '-e', PROBE] };
  const { result } = await supervise(parts, lease, probe, PROBE_TIMEOUT_MS, (process) =>
    capture(process, JSON.stringify(server), PROBE_OUTPUT_BYTES),
  );
  return `Tried again, ${result.stdout.replace(/\s+/g, ' ').trim() || 'it did not answer in time.'}`;
}
