// Bounds what one session or workload can make the audit log store. Once its entries have used their quota, its
// requests are only counted, by host and day. Refusals have a share of their own, and crowd out nothing else.
import { DAY } from '../../base/clock.ts';
import type { Database } from '../../base/database/database.ts';
import { digest, idAt } from '../../base/ids.ts';
import type { EgressRow, EgressUsageRow } from './rows.ts';

type Share = EgressUsageRow['part'];

/** Fractions of limits.audit_bytes. */
const SHARES: Record<Share, number> = {
  allowed: 0.7,
  refused: 0.1,
  allowed_totals: 0.1,
  refused_totals: 0.1,
};
/** About what a row and its indexes take, beside the texts that a sandbox chooses. */
const ROW_BYTES = 250;

export interface Entry {
  /** The session or workload whose quota the entry uses. */
  payerId: string;
  row: EgressRow;
}

/** How much of their quota some sessions and workloads have used. */
export class Quota {
  readonly #limitBytes: number;
  readonly #used = new Map<string, number>();
  readonly #added = new Map<string, Pick<EgressUsageRow, 'payer_id' | 'part' | 'bytes'>>();

  private constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  static async of(db: Database, payerIds: string[], limitBytes: number): Promise<Quota> {
    const quota = new Quota(limitBytes);
    const days = db.selectFrom('egress_usage').selectAll().where('payer_id', 'in', payerIds);
    for (const { payer_id, part, bytes } of await days.execute()) quota.#count(`${payer_id} ${part}`, bytes);
    return quota;
  }

  has(payerId: string, part: Share): boolean {
    return (this.#used.get(`${payerId} ${part}`) ?? 0) < this.#limitBytes * SHARES[part];
  }

  /** Returns the rows that fit as they are, and the totals of the others. */
  async fit(trx: Database, entries: Entry[]): Promise<{ whole: EgressRow[]; totals: EgressRow[] }> {
    const whole: EgressRow[] = [];
    const left: Entry[] = [];
    for (const { payerId, row } of entries) {
      if (this.has(payerId, row.verdict)) whole.push(this.#take(payerId, row.verdict, row));
      else left.push({ payerId, row: totalOf(row) });
    }
    return { whole, totals: left.length > 0 ? await this.#addUp(trx, left) : [] };
  }

  /** Stores what `fit` has used. */
  async save(trx: Database, now: number): Promise<void> {
    const today = { day: Math.floor(now / DAY), created_at: now };
    const rows = inOrder(this.#added).map((added) => ({ ...added, ...today }));
    if (rows.length === 0) return;
    await trx
      .insertInto('egress_usage')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['payer_id', 'part', 'day']).doUpdateSet((row) => ({
          bytes: row('egress_usage.bytes', '+', row.ref('excluded.bytes')),
          created_at: now,
        })),
      )
      .execute();
  }

  async #addUp(trx: Database, entries: Entry[]): Promise<EgressRow[]> {
    const stored = await trx
      .selectFrom('egress')
      .select('id')
      .where('owner_id', 'in', [...new Set(entries.map(({ row }) => row.owner_id))])
      .where('id', 'in', [...new Set(entries.map(({ row }) => row.id))])
      .execute();
    const known = new Set(stored.map(({ id }) => id));
    const totals = new Map<string, EgressRow>();
    for (const { payerId, row } of entries) {
      const part = `${row.verdict}_totals` as const;
      // A host that was reached is always named. Past the quota, `AuditLog.requireRoom` cuts the sandbox off instead.
      const isNamed = known.has(row.id) || row.verdict === 'allowed' || this.has(payerId, part);
      const total = isNamed ? row : totalOf({ ...row, method: '*', host: '*', port: 0 });
      if (!known.has(total.id)) known.add(this.#take(payerId, part, total).id);
      totals.set(total.id, { ...total, count: (totals.get(total.id)?.count ?? 0) + 1 });
    }
    return inOrder(totals);
  }

  #take(payer_id: string, part: Share, row: EgressRow): EgressRow {
    const key = `${payer_id} ${part}`;
    const bytes = ROW_BYTES + Buffer.byteLength(row.host + row.path + row.secrets);
    this.#count(key, bytes);
    this.#added.set(key, { payer_id, part, bytes: (this.#added.get(key)?.bytes ?? 0) + bytes });
    return row;
  }

  #count(key: string, bytes: number): void {
    this.#used.set(key, (this.#used.get(key) ?? 0) + bytes);
  }
}

/** The day's total for a request. Like requests get the same id, which sorts after that day's entries. */
function totalOf(row: EgressRow): EgressRow {
  const { owner_id, workload_id, method, host, port, verdict, code, secrets, created_at } = row;
  const kind = digest(JSON.stringify([owner_id, workload_id, method, host, port, verdict, code, secrets]));
  const dayEnd = (Math.floor(created_at / DAY) + 1) * DAY;
  return { ...row, id: idAt('egr', dayEnd, kind), path: '', status: null };
}

/** Replicas that lock rows in one order cannot deadlock. */
function inOrder<Row>(rows: Map<string, Row>): Row[] {
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}
