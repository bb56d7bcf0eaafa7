import type { Insertable, SelectQueryBuilder } from 'kysely';
import type { Database } from '../../base/database/database.ts';
import type { Tables } from '../../base/database/tables.ts';
import { inTurn } from '../../base/database/turns.ts';
import { codeOf, notFound } from '../../base/errors.ts';
import { fit } from '../../base/fit.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { Instance } from '../../base/work/instance.ts';
import { nameIfAnyone } from '../../tenancy/people/people.ts';
import { isEventType } from '../../webhooks/events.ts';
import { publish } from '../../webhooks/outbox.ts';
import { chargeSession } from './cost/charges.ts';
import type { EventBody } from './events.ts';
import type { EventRow, SessionRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    sessions: SessionStore;
  }
}

/** In characters of JSON. It keeps a page of the transcript small enough to read. */
const EVENT_LENGTH = 100_000;
/** SQLite takes a bounded number of values in one statement. */
const EVENTS_PER_INSERT = 500;

export const eventsTopic = (sessionId: string): string => `events/${sessionId}`;
export const leasesTopic = (sessionId: string): string => `leases/${sessionId}`;

type StoreParts = Parts<'db' | 'clock' | 'instance' | 'log' | 'notifier'>;
type Work = (change: Change) => Promise<unknown>;

/** One transaction on one session. Nothing else changes that session while it lasts. */
export class Change {
  readonly trx: Database;
  readonly instance: Instance;
  readonly now: number;
  readonly #session: SessionRow;
  readonly #patch: Partial<SessionRow> = {};
  readonly #events: EventRow[] = [];
  /** What to notify once it is committed. */
  readonly topics = new Set<string>();
  /**
   * If the connection is lost at the commit, the caller sees a failure although the commit may have succeeded. These
   * then undo it later, the last first, and must do nothing if there was no commit.
   */
  readonly rollbacks: Work[] = [];

  constructor(trx: Database, instance: Instance, session: SessionRow, now: number) {
    this.trx = trx;
    this.instance = instance;
    this.now = now;
    this.#session = session;
    this.update({ updated_at: now });
  }

  get session(): Readonly<SessionRow> {
    return this.#session;
  }

  update(patch: Partial<SessionRow>): void {
    Object.assign(this.#session, patch);
    Object.assign(this.#patch, patch);
    const costs = 'tool_calls' in patch || 'sandbox_ms' in patch;
    if (costs && this.#session.unbilled_since === null) this.update({ unbilled_since: this.now });
  }

  /** A charge is a slow, durable write, so tool calls gather until some work ends or the status changes. */
  get isChargeDue(): boolean {
    return this.#session.unbilled_since !== null && ('sandbox_ms' in this.#patch || 'status' in this.#patch);
  }

  emit({ type, data }: EventBody): void {
    const { id, last_seq, run_id } = this.#session;
    this.update({ last_seq: last_seq + 1 });
    this.#events.push({
      session_id: id,
      seq: last_seq + 1,
      type,
      run_id,
      data: JSON.stringify(fit(data, EVENT_LENGTH)),
      created_at: this.now,
    });
    this.topics.add(eventsTopic(id));
  }

  setStatus(status: SessionRow['status']): void {
    if (status === this.#session.status) return;
    this.update({ status });
    this.emit({ type: 'session.status', data: { status, failure_code: this.#session.failure_code } });
  }

  async save(): Promise<void> {
    await this.trx.updateTable('sessions').set(this.#patch).where('id', '=', this.#session.id).execute();
    for (let at = 0; at < this.#events.length; at += EVENTS_PER_INSERT) {
      await this.trx
        .insertInto('events')
        .values(this.#events.slice(at, at + EVENTS_PER_INSERT))
        .execute();
    }
    for (const event of this.#events) await this.#publish(event);
  }

  async #publish({ session_id, run_id, seq, type, data }: EventRow): Promise<void> {
    if (!isEventType(type)) return;
    // The events of a run and of an approval name their own person.
    const owner = type.startsWith('session.') && (await nameIfAnyone(this.trx, this.#session.person_id));
    const whole = { ...readJson(data), ...owner, session_id, run_id, seq };
    await publish(this.trx, { workspaceId: this.#session.workspace_id, type, data: whole }, this.now);
  }
}

/** Every write to a session goes through `change`, so its state, its counts and its transcript always agree. */
export class SessionStore {
  readonly #parts: StoreParts;
  readonly #unsettled: (() => Promise<void>)[] = [];

  constructor(parts: StoreParts) {
    this.#parts = parts;
  }

  get(workspaceId: string, id: string): Promise<SessionRow> {
    const own = selectSession(this.#parts.db, id).where('workspace_id', '=', workspaceId);
    return own.executeTakeFirstOrThrow(() => notFound('session', id));
  }

  create<Result>(
    session: Insertable<SessionRow>,
    work: (change: Change) => Promise<Result>,
  ): Promise<Result> {
    const insert = (trx: Database): Promise<SessionRow> =>
      trx.insertInto('sessions').values(session).returningAll().executeTakeFirstOrThrow();
    return this.#transact(session.id, insert, work);
  }

  change<Result>(id: string, work: (change: Change) => Result | Promise<Result>): Promise<Result> {
    const lock = (trx: Database): Promise<SessionRow> =>
      selectSession(trx, id)
        .forNoKeyUpdate()
        .executeTakeFirstOrThrow(() => notFound('session', id));
    return this.#transact(id, lock, work);
  }

  /** For the end of some work, which must be recorded sooner or later: if it fails now, a chore tries again. */
  async settle(id: string, work: Work): Promise<void> {
    try {
      await this.change(id, work);
    } catch (err) {
      if (codeOf(err) === 'not_found') return;
      this.#parts.log.error({ err, session: id }, 'could not record the end of some work yet');
      this.#unsettled.push(() => this.settle(id, work));
    }
  }

  async retryUnsettled(): Promise<void> {
    for (const retry of this.#unsettled.splice(0)) await retry();
  }

  #undoLater({ session, rollbacks }: Change): void {
    for (const undo of rollbacks.toReversed()) this.#unsettled.push(() => this.settle(session.id, undo));
  }

  async #transact<Result>(
    id: string,
    lock: (trx: Database) => Promise<SessionRow>,
    work: (change: Change) => Result | Promise<Result>,
  ): Promise<Result> {
    const { db, clock, instance, notifier } = this.#parts;
    let saved: Change | undefined;
    const { result, change } = await inTurn(db, id, () =>
      db.transaction().execute(async (trx) => {
        const change = new Change(trx, instance, await lock(trx), clock.now());
        const result = await work(change);
        await change.save();
        saved = change;
        return { result, change };
      }),
    ).catch((error) => {
      if (saved) this.#undoLater(saved);
      throw error;
    });
    if (change.isChargeDue) await chargeSession(this.#parts, change.session);
    for (const topic of change.topics) notifier.notify(topic);
    return result;
  }
}

export function selectSession(db: Database, id: string): SelectQueryBuilder<Tables, 'sessions', SessionRow> {
  return db.selectFrom('sessions').selectAll().where('id', '=', id);
}
