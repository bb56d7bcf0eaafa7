import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import { readJson } from '../../base/json.ts';
import type { EgressEntry } from '../../platform/audit/wire.ts';
import type { EnvironmentChoice } from '../../platform/environments/choice.ts';
import type { EnvironmentConfig } from '../../platform/environments/config.ts';
import type { SessionEvent } from '../../platform/sessions/events.ts';
import type { execRequestSchema, execResultSchema } from '../../platform/sessions/exec.ts';
import type { LeftOut } from '../../platform/sessions/files/wire.ts';
import type { Allowance } from '../../platform/sessions/lifecycle.ts';
import type { ProcessRequest } from '../../platform/sessions/terminal/wire.ts';
import type { Run, Session } from '../../platform/sessions/wire.ts';
import { type RemoteProcess, startProcess } from '../process.ts';
import { Collection, type ListOptions, Subject } from '../subject.ts';
import { ApiError, connectionCut, messagesOf, type Once, part, withQuery } from '../transport.ts';

const RESUME_MS = 200;

export type ExecRequest = z.input<typeof execRequestSchema>;
export type ExecResult = z.output<typeof execResultSchema>;

export class Sessions extends Collection<Session> {
  protected readonly path = '/v1/sessions';

  /** `environment_id` may be a name. An admin may give a whole `environment` in its place, which is not saved. */
  create(session: Allowance & EnvironmentChoice, once?: Once): Promise<Session> {
    return this.http.json('POST', this.path, session, once);
  }

  /** The environment that it began with, and keeps. */
  environment(id: string): Promise<EnvironmentConfig> {
    return this.http.json('GET', this.pathOf(id, '/environment'));
  }

  update(id: string, allowance: Allowance): Promise<Session> {
    return this.http.json('PATCH', this.pathOf(id), allowance);
  }

  interrupt(id: string): Promise<Session> {
    return this.http.json('POST', this.pathOf(id, '/interrupt'));
  }

  pause(id: string): Promise<Session> {
    return this.http.json('POST', this.pathOf(id, '/pause'));
  }

  resume(id: string): Promise<Session> {
    return this.http.json('POST', this.pathOf(id, '/resume'));
  }

  /** Deletes its files. Its transcript stays. */
  end(id: string): Promise<Session> {
    return this.http.json('POST', this.pathOf(id, '/end'));
  }

  /** Runs a command in the sandbox, and waits for all of its output. */
  exec(id: string, request: ExecRequest): Promise<ExecResult> {
    return this.http.json('POST', this.pathOf(id, '/exec'), request);
  }

  /** Starts a command or a terminal in the sandbox, with streams for its input and output. */
  spawn(
    id: string,
    request: ProcessRequest,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<RemoteProcess> {
    return startProcess(this.http, this.pathOf(id, '/processes'), request, signal);
  }

  /** Adds the files of an uncompressed tar archive to the working folder, but for any that holds a stored value. */
  putFiles(id: string, tar: Readable | Buffer): Promise<Session & { left_out: LeftOut[] }> {
    return this.http.upload('PUT', this.pathOf(id, '/files'), 'application/x-tar', tar);
  }

  /** The working folder, as a tar archive. `git: false` leaves out each .git. */
  getFiles(id: string, options: { git?: boolean } = {}): Promise<Readable> {
    return this.http.download(withQuery(this.pathOf(id, '/files'), options));
  }

  /** The transcript so far or, with `follow`, until the session ends. `after` is the seq of an event already seen. */
  async *events(
    id: string,
    { after = 0, follow, signal }: { after?: number; follow?: boolean; signal?: AbortSignal } = {},
  ): AsyncGenerator<SessionEvent> {
    if (!follow) return yield* this.http.items<SessionEvent>(this.pathOf(id, '/events'), { after }, 'seq');
    // A stream that is cut, as when its replica stops, is resumed for as long as some server answers.
    for (let seq = after; ; await sleep(RESUME_MS)) {
      const body = await this.http.send('GET', withQuery(this.pathOf(id, '/events/stream'), { after: seq }));
      try {
        for await (const { data } of messagesOf(body, signal)) {
          const event: SessionEvent = readJson(data);
          seq = event.seq;
          yield event;
        }
        return;
      } catch (error) {
        if (!(error instanceof ApiError) || error.status === 401) throw error;
      }
    }
  }

  /** The audit log: each request that the sandbox made. */
  egress(id: string): AsyncGenerator<EgressEntry> {
    return this.http.items(this.pathOf(id, '/egress'));
  }
}

export class Runs extends Subject {
  /** Answers once the run has begun. */
  create(sessionId: string, run: { prompt: string }, once?: Once): Promise<Run> {
    return this.http.json('POST', `${sessionPath(sessionId)}/runs`, run, once);
  }

  list(sessionId: string, options?: ListOptions): Promise<Run[]> {
    return Array.fromAsync(this.http.items<Run>(`${sessionPath(sessionId)}/runs`, { ...options }));
  }

  get(sessionId: string, id: string): Promise<Run> {
    return this.http.json('GET', `${sessionPath(sessionId)}/runs/${part(id)}`);
  }

  /** The run once it has finished, however it did. */
  async wait(sessionId: string, id: string, { signal }: { signal?: AbortSignal } = {}): Promise<Run> {
    const sessions = new Sessions(this.http);
    const after = (await sessions.get(sessionId)).last_event_seq;
    const run = await this.get(sessionId, id);
    if (run.status !== 'running') return run;
    for await (const { type, run_id } of sessions.events(sessionId, { after, follow: true, signal })) {
      if (type === 'run.finished' && run_id === id) return this.get(sessionId, id);
    }
    throw connectionCut();
  }
}

function sessionPath(id: string): string {
  return `/v1/sessions/${part(id)}`;
}
