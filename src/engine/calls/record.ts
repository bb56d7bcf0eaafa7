import type { Database } from '../../base/database/database.ts';
import { codeOf, type TollgateError } from '../../base/errors.ts';
import { newIdAt } from '../../base/ids.ts';
import { retryWrite } from '../../base/outage.ts';
import type { Parts } from '../../base/parts.ts';
import { scrubInPieces } from '../../credentials/scrubber/in-pieces.ts';
import type { Scrubber } from '../../credentials/scrubber/scrubber.ts';
import type { Reach } from '../toolkit/reach.ts';
import { sealArguments } from './arguments.ts';
import { Budgets } from './budgets.ts';
import { reachOnRecord } from './named-targets.ts';
import type { ToolCallRow } from './rows.ts';
import { type Ending, insertCalls, isOneStatement, type NewCall, updateOutcomes } from './statements.ts';
import { listTargets, sealTargets, TargetDigests } from './targets.ts';
import { together } from './together.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    callRecord: CallRecord;
  }
}

const TOOL_LENGTH = 200;

/** Who calls, and by which way. In a session, the run and an omitted person are looked up when the call is stored. */
export type Origin = Pick<ToolCallRow, 'workspace_id' | 'via'> &
  Partial<Pick<ToolCallRow, 'person_id' | 'user_id' | 'session_id' | 'tool_session_id' | 'key_id'>>;

/** Who is at work in a session. */
export type Actor = Pick<ToolCallRow, 'person_id' | 'session_owner_id' | 'run_id'>;

/** A call as it was asked for, not yet scrubbed. */
export interface Attempt {
  tool: string;
  toolkit: string | null;
  isWrite: boolean;
  arguments: unknown;
  accountId?: string | undefined;
  approvalId?: string | undefined;
  /** Where its tool says that a write goes, or `true` if the tool would have to ask the app. */
  reach?: Reach | true | undefined;
  /** Must know the workspace's known values, which are looked up if it is omitted. */
  scrubber?: Scrubber | undefined;
}

export interface Count {
  /** How many of the calls, from the first on, are on record and may be sent. */
  admitted: number;
  /** Why the others may not. */
  refusal: TollgateError | undefined;
}

/** A bound on calls that is counted in the same transaction that stores them. */
export interface Quota {
  /** Names what `take` locks. Quotas are taken in the order of their names, so that replicas cannot deadlock. */
  name: string;
  /** The calls that the transaction admits are stored only after every `take`, so count in a row of your own. */
  take(trx: Database, wanted: number): Promise<Count>;
}

interface Request {
  calls: NewCall[];
  quota?: Quota | undefined;
}

type RecordParts = Parts<'db' | 'cipher' | 'clock' | 'knownValues' | 'limits' | 'log'>;

/** Writes `tool_calls`. A call is described, admitted as `unknown` or refused, and only then sent and ended. */
export class CallRecord {
  readonly targetDigests: TargetDigests;
  readonly #parts: RecordParts;
  readonly #actorIn: (sessionId: string) => Promise<Actor | undefined>;
  readonly #budgets: Budgets;
  readonly #refusalsUnderWay = new Map<string, Promise<void>>();
  readonly #store = together((requests: Request[]) => this.#storeAll(requests));
  readonly #end = together<Ending>(async (endings) => void (await updateOutcomes(this.#parts.db, endings)));
  readonly #countRefusal = together<string>(async (ids) => void (await this.#countRefusals(ids)));

  constructor(parts: RecordParts, actorIn: (sessionId: string) => Promise<Actor | undefined>) {
    this.#parts = parts;
    this.#actorIn = actorIn;
    this.#budgets = new Budgets(parts);
    this.targetDigests = new TargetDigests(parts);
  }

  /** Scrubs and encrypts a call, and stores nothing. Never call it inside a transaction. */
  async describe(origin: Origin, attempt: Attempt): Promise<NewCall> {
    const { cipher, clock, knownValues } = this.#parts;
    const { workspace_id } = origin;
    const scrubber = attempt.scrubber ?? (await knownValues.of(workspace_id));
    const args = await scrubInPieces(scrubber, attempt.arguments);
    const reach = attempt.isWrite ? reachOnRecord(scrubber.json(attempt.reach), args, attempt.toolkit) : {};
    const { targets, isWhole } = listTargets(reach);
    const names = new Set(targets.map(({ name }) => name));
    const digests = await Promise.all(Array.from(names, (name) => this.targetDigests.of(workspace_id, name)));
    const created_at = clock.now();
    const id = newIdAt('log', created_at);
    const tool = scrubber.text(attempt.tool).slice(0, TOOL_LENGTH).toWellFormed();
    const row: ToolCallRow = {
      id,
      workspace_id,
      created_at,
      tool,
      toolkit: attempt.toolkit,
      is_write: attempt.isWrite ? 1 : 0,
      via: origin.via,
      account_id: attempt.accountId ?? null,
      person_id: origin.person_id ?? null,
      user_id: origin.user_id ?? null,
      session_id: origin.session_id ?? null,
      session_owner_id: null,
      run_id: null,
      tool_session_id: origin.tool_session_id ?? null,
      key_id: origin.key_id ?? null,
      approval_id: attempt.approvalId ?? null,
      sealed_arguments: sealArguments(this.#parts, { id, tool }, args),
      sealed_targets: sealTargets(cipher, id, targets),
      has_unknown_target: isWhole ? 0 : 1,
      outcome: 'unknown',
      code: null,
      duration_ms: null,
      later_refusals: 0,
    };
    return { row, digests, isPersonKnown: origin.person_id !== undefined };
  }

  /** Stores calls of one origin that no meter counts. If it throws, none may be sent. */
  async admit(calls: NewCall[], quota?: Quota): Promise<Count> {
    const sessionId = calls[0]?.row.session_id;
    if (sessionId) this.#budgets.takeRoom(sessionId, calls);
    return this.#store({ calls: await this.#withActor(calls), quota });
  }

  /** Stores how admitted calls ended. It never throws: the app has acted, so its answer must go back. */
  end(ending: Ending): Promise<void> {
    return this.#storeOrRetry(() => this.#end(ending));
  }

  /** Stores a call that was not admitted, and returns the id of the row that stands for it. It never throws. */
  async refuse(asked: NewCall, { code }: Pick<TollgateError, 'code'>): Promise<string> {
    const call: NewCall = { ...asked, row: { ...asked.row, outcome: 'refused', code } };
    const id = this.#budgets.rowForRefusal(call.row);
    const storing = id === call.row.id ? this.#storeRefusal(call) : this.#addToRefusal(id);
    // The caller has just waited for the database in vain, and must not do so twice.
    if (code !== 'database_unavailable') await storing;
    return id;
  }

  /** `describe` and `refuse` in one. It never throws, and returns undefined if the call could not be described. */
  refuseAttempt(
    origin: Origin,
    attempt: Attempt,
    refusal: Pick<TollgateError, 'code'>,
  ): Promise<string | undefined> {
    return this.describe(origin, attempt).then(
      (call) => this.refuse(call, refusal),
      (err) => void this.#parts.log.error({ err }, 'could not record a refused tool call'),
    );
  }

  #storeRefusal(call: NewCall): Promise<void> {
    const { id } = call.row;
    const storing = this.#storeOrRetry(async () => this.#store({ calls: await this.#withActor([call]) }));
    this.#refusalsUnderWay.set(id, storing);
    return storing.finally(() => this.#refusalsUnderWay.delete(id));
  }

  /** It is not tried again, since a flood during an outage would pile up in memory. */
  async #addToRefusal(id: string): Promise<void> {
    await this.#refusalsUnderWay.get(id);
    await this.#countRefusal(id).catch((err) =>
      this.#parts.log.debug({ err }, 'could not count a refused tool call'),
    );
  }

  async #withActor(calls: NewCall[]): Promise<NewCall[]> {
    const sessionId = calls[0]?.row.session_id;
    const actor = sessionId && (await this.#actorIn(sessionId));
    return actor ? doneBy(actor, calls) : calls;
  }

  async #storeAll(requests: Request[]): Promise<Count[]> {
    const { db } = this.#parts;
    const counts = new Map<Request, Count>(
      requests.map((request) => [request, { admitted: request.calls.length, refusal: undefined }]),
    );
    const admitted = (): NewCall[] =>
      requests.flatMap((request) => request.calls.slice(0, counts.get(request)?.admitted));
    const bounded = requests
      .flatMap((request) => (request.quota ? { request, quota: request.quota } : []))
      .sort((a, b) => a.quota.name.localeCompare(b.quota.name, 'en'));
    if (bounded.length === 0 && isOneStatement(admitted())) await insertCalls(db, admitted());
    else {
      await db.transaction().execute(async (trx) => {
        for (const { request, quota } of bounded)
          counts.set(request, await quota.take(trx, request.calls.length));
        await insertCalls(trx, admitted());
      });
    }
    return [...counts.values()];
  }

  async #countRefusals(ids: string[]): Promise<void> {
    for (const [id, { length }] of Map.groupBy(ids, (id) => id)) {
      await this.#parts.db
        .updateTable('tool_calls')
        .set((row) => ({ later_refusals: row('later_refusals', '+', length) }))
        .where('id', '=', id)
        .execute();
    }
  }

  /** Waits for one attempt. Through an outage, it goes on trying in the background. */
  async #storeOrRetry(write: () => Promise<unknown>): Promise<void> {
    const giveUp = (err: unknown): void =>
      this.#parts.log.error({ err }, "could not record a tool call's outcome");
    await write().catch((error) => {
      if (['database_unavailable', 'disk_full'].includes(codeOf(error) ?? ''))
        retryWrite(write).catch(giveUp);
      else giveUp(error);
    });
  }
}

export function doneBy(actor: Actor, calls: NewCall[]): NewCall[] {
  return calls.map((call) => {
    const person_id = call.isPersonKnown ? call.row.person_id : actor.person_id;
    const session_owner_id = actor.session_owner_id === person_id ? null : actor.session_owner_id;
    return { ...call, row: { ...call.row, person_id, session_owner_id, run_id: actor.run_id } };
  });
}
