import { addAbortListener } from 'node:events';
import type { z } from 'zod';
import { SECOND } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import { explain } from '../../../base/log.ts';
import type { Parts } from '../../../base/parts.ts';
import type { Errand } from '../../../base/peers.ts';
import type { SandboxProcess, SandboxSpec } from '../../../sandbox/driver.ts';
import { watchKey } from '../../../tenancy/key-watch.ts';
import type { Caller } from '../../../tenancy/keys.ts';
import { holdExecLease, timeLimitSeconds } from '../exec.ts';
import { cleanCommand, toPlaceholders } from '../input.ts';
import { type ShareParts, sharedIfKept } from '../kept/share.ts';
import type { HeldLease } from '../leases.ts';
import { type PrepareParts, prepared } from '../preparation/prepare.ts';
import type { SessionRow } from '../rows.ts';
import { outOfMemoryMessage, supervise } from '../supervise.ts';
import { EventStream } from './event-stream.ts';
import { manualSandbox } from './manual-sandbox.ts';
import { ProcessStdin } from './stdin.ts';
import type { ProcessExit, ProcessInput, processRequestSchema } from './wire.ts';

export type ProcessParts = ShareParts & PrepareParts & Parts<'peers' | 'pricing'>;

interface Input {
  id: string;
  sessionId: string;
  keyId: string;
  input: ProcessInput;
}

interface Running {
  sessionId: string;
  keyId: string;
  process: SandboxProcess;
  stdin: ProcessStdin;
}

const INPUT: Errand<Input> = { name: 'input', what: 'the process' };

/**
 * Commands that a client is attached to. Output is one long reply and input is requests of its own, because reverse
 * proxies do not carry both directions of one request at once.
 */
export class Processes {
  readonly #parts: ProcessParts;
  readonly #running = new Map<string, Running>();

  constructor(parts: ProcessParts) {
    this.#parts = parts;
    parts.peers.register(INPUT, async (input) => {
      await this.#write(input);
      return Response.json({});
    });
  }

  /** The process lives only while the reply is being read and the caller's key is valid. */
  async start(
    caller: Caller,
    session: SessionRow,
    { command, terminal, timeout_seconds }: z.output<typeof processRequestSchema>,
    signal: AbortSignal,
  ): Promise<Response> {
    const { sandboxes, limits, log, stop } = this.#parts;
    const seconds = timeLimitSeconds(limits, timeout_seconds);
    const { clean, notice } = await cleanCommand(this.#parts, session, { command });
    await sandboxes.check();
    const lease = await holdExecLease(this.#parts, session, caller);

    const events = new EventStream(signal);
    const work = prepared(this.#parts, lease.session, lease, events.hungUp)
      .then((seen) => manualSandbox(this.#parts, seen, clean.command, terminal))
      .then((spec) => this.#attach(caller, lease, notice, spec, seconds, events))
      .catch((thrown): ProcessExit => {
        const { code, message } = explain(thrown, log);
        return { exit_code: 1, error: { code, message } };
      })
      .then(async (exit) => {
        // Released first, so that a client which has seen the exit also sees the time on the meter.
        const stopCause = await lease.release();
        events.send({ type: 'exited', ...exit, error: stopCause ?? exit.error });
      })
      .finally(() => events.end());
    stop.inBackground(work);
    return events.toResponse();
  }

  /** Answers once the process has taken the input, which holds a fast sender back. */
  async input({ keyId }: Caller, sessionId: string, id: string, input: ProcessInput): Promise<void> {
    const task = { id, sessionId, keyId, input };
    if (this.#running.has(id)) return this.#write(task);
    const lease = await this.#parts.db
      .selectFrom('leases')
      .select('instance_id')
      .where((row) => row.and({ id, session_id: sessionId }))
      .executeTakeFirst();
    if (!lease) throw noSuchProcess();
    await (await this.#parts.peers.ask(lease.instance_id, INPUT, task)).arrayBuffer();
  }

  async #write({ id, sessionId, keyId, input: { data, end, size } }: Input): Promise<void> {
    const running = this.#running.get(id);
    if (running?.sessionId !== sessionId || running.keyId !== keyId) throw noSuchProcess();
    const { process, stdin } = running;
    if (size) process.resize(size);
    if (data) await stdin.write(Buffer.from(data, 'base64'));
    if (end) stdin.end();
  }

  async #attach(
    caller: Caller,
    lease: HeldLease,
    notice: string | undefined,
    spec: SandboxSpec,
    seconds: number,
    events: EventStream,
  ): Promise<ProcessExit> {
    const { session } = lease;
    using key = watchKey(this.#parts, caller);
    using known = await this.#parts.knownValues.follow(session.workspace_id);
    const scrubbers = { known: known.scrubber, granted: await toPlaceholders(this.#parts, session) };
    const isTerminal = spec.terminal !== undefined;
    const showNotice = (text: string): void => {
      const line = isTerminal ? `\r\n[tollgate] ${text}\r\n` : `[tollgate] ${text}\n`;
      events.send({ type: 'stderr', data: Buffer.from(line).toString('base64') });
    };
    const unwanted = AbortSignal.any([events.hungUp, key.revoked]);
    const shared = sharedIfKept(this.#parts, session, spec);
    const ended = await supervise(this.#parts, lease, shared, seconds * SECOND, async (process, stopped) => {
      addAbortListener(unwanted, process.stop);
      using stdin = new ProcessStdin(process.stdin, isTerminal, scrubbers, showNotice);
      this.#running.set(lease.id, { sessionId: session.id, keyId: caller.keyId, process, stdin });
      events.send({ type: 'started', id: lease.id });
      if (notice) showNotice(notice);
      const over = AbortSignal.any([stopped, unwanted]);
      await Promise.all([
        events.relay('stdout', process.stdout, over),
        events.relay('stderr', process.stderr, over),
      ]);
      return await process.exited;
    }).finally(() => this.#running.delete(lease.id));

    const exit_code = ended.result;
    const failed = (code: string, message: string): ProcessExit => ({ exit_code, error: { code, message } });
    if (key.revoked.aborted) return failed(key.revoked.reason.code, key.revoked.reason.message);
    if (ended.outOfDisk) return failed(ended.outOfDisk.code, ended.outOfDisk.message);
    if (ended.timedOut) {
      return failed(
        'timed_out',
        `The command passed its time limit of ${seconds} s. The most is limits.run_minutes.`,
      );
    }
    if (ended.ranOutOfMemory) return failed('out_of_memory', outOfMemoryMessage(this.#parts.limits));
    return { exit_code, error: null };
  }
}

function noSuchProcess(): TollgateError {
  return new TollgateError('not_found', 'This key has no such process. It may have ended.');
}
