import type { Duplex, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJson } from '../../base/json.ts';
import type { EgressEntry } from '../../platform/audit/wire.ts';
import type { SessionEvent } from '../../platform/sessions/events.ts';
import type { ChangeSummary, Receipt } from '../../platform/sessions/files/wire.ts';
import type { ProcessRequest } from '../../platform/sessions/terminal/wire.ts';
import type { Run, Session } from '../../platform/sessions/wire.ts';
import { ApiError } from '../api-error.ts';
import { type Body, type Once, type Query, type Reply, Upload } from '../calls.ts';
import { connectionCut, messagesOf } from '../node-transport.ts';
import { connectToPort, type RemoteProcess, startProcess } from '../process.ts';
import { listMethod, method, Subject } from '../subject.ts';

const RESUME_MS = 200;

export class Sessions extends Subject {
  list = listMethod(this.api, 'GET /v1/sessions');
  get = method(this.api, 'GET /v1/sessions/{id}');
  /** The environment as it was when the session began. Later versions do not affect the session. */
  environment = method(this.api, 'GET /v1/sessions/{id}/environment');
  update = method(this.api, 'PATCH /v1/sessions/{id}');
  interrupt = method(this.api, 'POST /v1/sessions/{id}/interrupt');
  pause = method(this.api, 'POST /v1/sessions/{id}/pause');
  resume = method(this.api, 'POST /v1/sessions/{id}/resume');
  /** Stops its sandbox, with every process in it. The next run or command starts another. */
  stop = method(this.api, 'POST /v1/sessions/{id}/stop');
  /** Deletes its files. Its transcript stays. */
  end = method(this.api, 'POST /v1/sessions/{id}/end');
  /** Takes the session's id, and a person's id or address or "everyone". */
  share = method(this.api, 'PUT /v1/sessions/{id}/shares/{person}');
  unshare = method(this.api, 'DELETE /v1/sessions/{id}/shares/{person}');
  shares = listMethod(this.api, 'GET /v1/sessions/{id}/shares');
  /** Runs a command in the sandbox, and waits for all of its output. */
  exec = method(this.api, 'POST /v1/sessions/{id}/exec');
  /** The branches that the session made on its repositories' hosts. */
  branches = listMethod(this.api, 'GET /v1/sessions/{id}/branches');
  /** Pushes the work, committed or not. A second call updates the same pull request. */
  openPullRequest = method(this.api, 'POST /v1/sessions/{id}/pull_request');

  /** `environment_id` may be a name. An admin may give a whole `environment` in its place, which is not saved. */
  create(session: Body<'POST /v1/sessions'>, once?: Once): Promise<Session> {
    return this.api.call('POST /v1/sessions', {}, session, once);
  }

  /** Pulls the image, clones the repositories and runs the setup, which the first run or command would do otherwise. */
  prepare(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<Session> {
    return this.api.call('POST /v1/sessions/{id}/prepare', { id }, undefined, { signal });
  }

  /** Starts a command or a terminal in the sandbox, with streams for its input and output. */
  spawn(
    id: string,
    request: ProcessRequest,
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<RemoteProcess> {
    return startProcess(this.api, id, request, signal);
  }

  /** Connects to a TCP port of the session's kept sandbox. */
  connect(id: string, port: number): Promise<Duplex> {
    return connectToPort(this.api, id, port);
  }

  /** Adds the files of an uncompressed tar archive to the working folder, except any that holds a stored value. */
  putFiles(id: string, tar: Readable | Buffer): Promise<Reply<'PUT /v1/sessions/{id}/files'>> {
    return this.api.call('PUT /v1/sessions/{id}/files', { id }, new Upload(tar, 'application/x-tar'));
  }

  /** Merges an archive of newer files with the agent's changes. If the reply has conflicts, nothing was changed. */
  syncFiles(
    id: string,
    tar: Readable | Buffer,
    options: Query<'POST /v1/sessions/{id}/files/sync'>,
  ): Promise<Reply<'POST /v1/sessions/{id}/files/sync'>> {
    return this.api.call(
      'POST /v1/sessions/{id}/files/sync',
      { ...options, id },
      new Upload(tar, 'application/x-tar'),
    );
  }

  /** The working folder, as a tar archive. `git: false` leaves out each .git. */
  getFiles(id: string, options?: Query<'GET /v1/sessions/{id}/files'>): Promise<Readable> {
    return this.api.download('GET /v1/sessions/{id}/files', { ...options, id });
  }

  /** The transcript so far or, with `follow`, until the session ends. `after` is the seq of an event already seen. */
  async *events(
    id: string,
    { after = 0, follow, signal }: { after?: number; follow?: boolean; signal?: AbortSignal } = {},
  ): AsyncGenerator<SessionEvent> {
    if (!follow) return yield* this.api.items('GET /v1/sessions/{id}/events', { id, after });
    // A stream that is cut, as when its replica stops, is resumed for as long as some server answers.
    for (let seq = after; ; await sleep(RESUME_MS)) {
      const body = await this.api.send('GET /v1/sessions/{id}/events/stream', { id, after: seq });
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
    return this.api.items('GET /v1/sessions/{id}/egress', { id });
  }
}

/** Each method takes the session's id first. */
export class Runs extends Subject {
  list = listMethod(this.api, 'GET /v1/sessions/{id}/runs');
  get = method(this.api, 'GET /v1/sessions/{id}/runs/{run_id}');

  /** Answers once the run has begun. */
  create(id: string, run: Body<'POST /v1/sessions/{id}/runs'>, once?: Once): Promise<Run> {
    return this.api.call('POST /v1/sessions/{id}/runs', { id }, run, once);
  }

  /** Waits until the run has finished, with any status, and returns it. */
  async wait(sessionId: string, id: string, { signal }: { signal?: AbortSignal } = {}): Promise<Run> {
    const sessions = new Sessions(this.api);
    const after = (await sessions.get(sessionId)).last_event_seq;
    const run = await this.get(sessionId, id);
    if (run.status !== 'running') return run;
    for await (const { type, run_id } of sessions.events(sessionId, { after, follow: true, signal })) {
      if (type === 'run.finished' && run_id === id) return this.get(sessionId, id);
    }
    throw connectionCut();
  }
}

/** What has changed in a session's working folder since its files were copied in. Each `id` is the session's. */
export class Changes extends Subject {
  /** In the order of their paths. */
  list = listMethod(this.api, 'GET /v1/sessions/{id}/changes');
  /** Like `summary`, but its trees are kept for `pack`. */
  snapshot = method(this.api, 'POST /v1/sessions/{id}/changes/snapshots');
  addReceipt = method(this.api, 'POST /v1/sessions/{id}/changes/receipts');

  summary(id: string, options?: { signal?: AbortSignal }): Promise<ChangeSummary> {
    return this.api.call('GET /v1/sessions/{id}/changes/summary', { id }, undefined, options);
  }

  /** With `binary`, git can apply it. */
  diff(id: string, options?: Query<'GET /v1/sessions/{id}/changes/diff'>): Promise<Readable> {
    return this.api.download('GET /v1/sessions/{id}/changes/diff', { ...options, id });
  }

  /** One file, as it is now or as it was copied in. */
  file(id: string, path: string, version: 'current' | 'original' = 'current'): Promise<Readable> {
    return this.api.send('GET /v1/sessions/{id}/files/content', { id, path, version });
  }

  /** A git pack of two trees, with only the files in which they differ. */
  pack(id: string, from: string, to: string): Promise<Readable> {
    return this.api.download('GET /v1/sessions/{id}/changes/pack', { id, from, to });
  }

  /** A git pack of the commits that `want` leads to and `have` does not. */
  commits(id: string, request: Body<'POST /v1/sessions/{id}/changes/commits'>): Promise<Readable> {
    return this.api.send('POST /v1/sessions/{id}/changes/commits', { id }, request);
  }

  /** Where the files came from, and where the work was taken. Newest first. */
  async receipts(id: string): Promise<Receipt[]> {
    return (await this.api.call('GET /v1/sessions/{id}/changes/receipts', { id })).data;
  }
}

export class Approvals extends Subject {
  list = listMethod(this.api, 'GET /v1/approvals');
  get = method(this.api, 'GET /v1/approvals/{id}');
  /** Lets the call run, once. The reason is passed on to the agent. */
  approve = method(this.api, 'POST /v1/approvals/{id}/approve');
  deny = method(this.api, 'POST /v1/approvals/{id}/deny');
}
