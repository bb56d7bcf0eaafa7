import type { CompiledQuery } from 'kysely';
import type { Database } from '../../base/database/database.ts';
import { TollgateError } from '../../base/errors.ts';
import { endpointOf } from '../../base/hosts.ts';
import { newId } from '../../base/ids.ts';
import { type List, listBy, type PageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import type { Visit } from '../../credentials/app-messages.ts';
import { type AttemptResult, verdictOf } from '../../egress/gate.ts';
import { type Entry, Quota } from './quota.ts';
import type { EgressRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    audit: AuditLog;
  }
}

const ROWS_PER_INSERT = 50;
/** Bounds how long one write keeps the database, and with SQLite this process, from other work. */
const ROWS_PER_WRITE = 1000;
/** While the database takes no writes, entries wait up to this many. Later ones are counted and lost. */
const MAX_WAITING = 50_000;
const MAX_PATH_LENGTH = 1000;

/** Every request that a sandbox made. Entries are written in batches, so a crash can lose those since the last flush. */
export class AuditLog {
  readonly #parts: Parts<'db' | 'clock' | 'limits' | 'log'>;
  readonly #waiting: Entry[] = [];
  /** The payers that had no quota left for another host when this process last looked. */
  readonly #full = new Set<string>();
  #batchId = '';
  #inBatch = 0;
  #lost = 0;
  #fullInsert: CompiledQuery | undefined;
  #writing: Promise<void> = Promise.resolve();

  constructor(parts: Parts<'db' | 'clock' | 'limits' | 'log'>) {
    this.#parts = parts;
  }

  /** `ownerId` is the session, job or deployment whose log gets the entry. `payerId` is the one whose quota it uses. */
  record(ownerId: string, result: AttemptResult, workloadId: string | null = null, payerId = ownerId): void {
    const { endpoint, method, path, secrets, status, error } = result;
    if (this.#waiting.length >= MAX_WAITING) {
      this.#lost++;
      return;
    }
    const names = secrets.filter(({ isBuiltIn }) => !isBuiltIn).map(({ name }) => name);
    const row = {
      id: this.#nextId(),
      owner_id: ownerId,
      workload_id: workloadId,
      method,
      host: endpoint.host,
      port: endpoint.port,
      path: path.slice(0, MAX_PATH_LENGTH),
      verdict: verdictOf({ error }),
      code: error?.code ?? null,
      status: status ?? null,
      secrets: JSON.stringify([...new Set(names)]),
      count: null,
      created_at: this.#parts.clock.now(),
    };
    this.#waiting.push({ payerId, row });
    if (this.#waiting.length === ROWS_PER_WRITE) setImmediate(() => void this.flush());
  }

  /** Throws if the log has no room to name another host, since a sandbox may reach none that is not on record. */
  async requireRoom(payerId: string): Promise<void> {
    if (!this.#full.has(payerId)) return;
    if ((await this.#quotaOf([payerId])).has(payerId, 'allowed_totals'))
      return void this.#full.delete(payerId);
    throw new TollgateError(
      'rate_limited',
      `The audit log of ${payerId} is full, so no more requests are sent for it. Start anew, or have the operator raise limits.audit_bytes.`,
    );
  }

  /** True well before entries would be lost. */
  get isBehind(): boolean {
    return this.#waiting.length >= MAX_WAITING / 2;
  }

  /** False once refusals are only counted. */
  async listsRefusals(payerId: string): Promise<boolean> {
    return (await this.#quotaOf([payerId])).has(payerId, 'refused');
  }

  /** Writes the waiting entries. If that fails, they wait for the next flush. */
  flush(): Promise<void> {
    this.#writing = this.#writing
      .then(() => this.#write())
      .catch((err) => this.#parts.log.error({ err }, 'could not write the audit log'));
    return this.#writing;
  }

  /** Oldest first, unless `direction` says otherwise. */
  async list(ownerId: string, page: PageQuery, direction: 'asc' | 'desc' = 'asc'): Promise<List<EgressRow>> {
    await this.flush();
    const entries = this.#parts.db.selectFrom('egress').selectAll().where('owner_id', '=', ownerId);
    return listBy(entries, 'id', direction, page);
  }

  /** Entries that wait together share the random part, which is slow to make. */
  #nextId(): string {
    if (this.#waiting.length === 0) [this.#batchId, this.#inBatch] = [newId('egr'), 0];
    return this.#batchId + (this.#inBatch++).toString(36).padStart(7, '0');
  }

  /** Building the query costs more than running it, so the one for a full set of rows is built once. */
  #insertOf(rows: EgressRow[]): CompiledQuery {
    // A write that seemed to fail may have been committed.
    const build = (): CompiledQuery =>
      this.#parts.db
        .insertInto('egress')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .compile();
    if (rows.length < ROWS_PER_INSERT) return build();
    this.#fullInsert ??= build();
    return { ...this.#fullInsert, parameters: rows.flatMap(Object.values) };
  }

  #quotaOf(payerIds: string[], db = this.#parts.db): Promise<Quota> {
    return Quota.of(db, payerIds, this.#parts.limits.audit_bytes);
  }

  async #store(trx: Database, entries: Entry[]): Promise<void> {
    const payerIds = [...new Set(entries.map(({ payerId }) => payerId))];
    const quota = await this.#quotaOf(payerIds, trx);
    const { whole, totals } = await quota.fit(trx, entries);
    for (let at = 0; at < whole.length; at += ROWS_PER_INSERT) {
      await trx.executeQuery(this.#insertOf(whole.slice(at, at + ROWS_PER_INSERT)));
    }
    if (totals.length > 0) {
      await trx
        .insertInto('egress')
        .values(totals)
        .onConflict((conflict) =>
          conflict.columns(['owner_id', 'id']).doUpdateSet((row) => ({
            count: row('egress.count', '+', row.ref('excluded.count')),
            created_at: row.ref('excluded.created_at'),
          })),
        )
        .execute();
    }
    await quota.save(trx, this.#parts.clock.now());
    for (const id of payerIds) if (!quota.has(id, 'allowed_totals')) this.#full.add(id);
  }

  async #write(): Promise<void> {
    const { db, log } = this.#parts;
    for (let left = this.#waiting.length; left > 0; left -= ROWS_PER_WRITE) {
      const entries = this.#waiting.slice(0, Math.min(left, ROWS_PER_WRITE));
      await db.transaction().execute((trx) => this.#store(trx, entries));
      this.#waiting.splice(0, entries.length);
    }
    if (this.#lost > 0) log.error({ entries: this.#lost }, 'entries of the audit log were lost');
    this.#lost = 0;
  }
}

/** Puts a page that a session's tool went to in that session's egress log. */
export function recordVisit(audit: AuditLog, sessionId: string, { method, url, status, error }: Visit): void {
  const isAboutToBeSent = status === undefined && !error;
  // One call can hold more addresses than the queue of entries takes, and the last of them would go unrecorded.
  if (isAboutToBeSent && audit.isBehind) {
    throw new TollgateError(
      'rate_limited',
      'This call was not sent: too many addresses wait to be logged. Repeat it with fewer.',
    );
  }
  const result = { endpoint: endpointOf(url), method, path: url.pathname, secrets: [], status };
  audit.record(sessionId, { ...result, ...(error && { error }) });
}
