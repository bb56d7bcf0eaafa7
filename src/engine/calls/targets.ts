import { createHmac } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Cipher } from '../../base/cipher.ts';
import { randomHex } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import type { Parts } from '../../base/parts.ts';
import type { Reach } from '../toolkit/reach.ts';
import type { ToolCallRow } from './rows.ts';

const MAX_TARGETS = 500;
const NAME_LENGTH = 300;
const DIGEST_LENGTH = 22;
const MAX_CACHED_KEYS = 10_000;

/** One name of something that a write went to, in lower case. A target with several names has an entry for each. */
interface CallTarget {
  kind: Exclude<keyof Reach, 'unknown'>;
  name: string;
}

/** `isWhole` is false if the write may have gone somewhere else too. */
export function listTargets({ unknown, ...byKind }: Reach): { targets: CallTarget[]; isWhole: boolean } {
  const targets = Object.entries(byKind).flatMap(([kind, given = []]) =>
    Array.from(new Set(given.flat().map(normalize)), (name) => ({ kind: kind as CallTarget['kind'], name })),
  );
  return { targets: targets.slice(0, MAX_TARGETS), isWhole: !unknown && targets.length <= MAX_TARGETS };
}

export function sealTargets(cipher: Cipher, callId: string, targets: CallTarget[]): string | null {
  return targets.length > 0 ? cipher.seal(JSON.stringify(targets), `tool_calls/${callId}/targets`) : null;
}

/** Empty for a read. They are kept as long as the row is. */
export function targetsOf(
  cipher: Cipher,
  { id, sealed_targets }: Pick<ToolCallRow, 'id' | 'sealed_targets'>,
): CallTarget[] {
  return sealed_targets === null ? [] : readJson(cipher.open(sealed_targets, `tool_calls/${id}/targets`));
}

/**
 * Makes the keyed hashes by which calls are found, so that the database shows no address. Each workspace has a random
 * key, which is stored encrypted. Rotating the master key encrypts it again, and so leaves every hash as it is.
 */
export class TargetDigests {
  readonly #parts: Parts<'db' | 'cipher'>;
  readonly #keys = new LRUCache<string, string>({
    max: MAX_CACHED_KEYS,
    ignoreFetchAbort: true,
    fetchMethod: (workspaceId) => this.#findOrMakeKey(workspaceId),
  });

  constructor(parts: Parts<'db' | 'cipher'>) {
    this.#parts = parts;
  }

  /** What `tool_call_targets.digest` holds for a name of any kind, in any case. Never call it inside a transaction. */
  async of(workspaceId: string, name: string): Promise<string> {
    const key = await this.#keys.forceFetch(workspaceId);
    return createHmac('sha256', key).update(normalize(name)).digest('base64url').slice(0, DIGEST_LENGTH);
  }

  async #findOrMakeKey(workspace_id: string): Promise<string> {
    const { db, cipher } = this.#parts;
    const place = `tool_calls/${workspace_id}` as const;
    const { sealed_key } = await db
      .insertInto('target_keys')
      .values({ workspace_id, sealed_key: cipher.seal(randomHex(64), place) })
      .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet({ workspace_id }))
      .returning('sealed_key')
      .executeTakeFirstOrThrow();
    return cipher.open(sealed_key, place);
  }
}

function normalize(name: string): string {
  return name.normalize().trim().toLowerCase().slice(0, NAME_LENGTH).toWellFormed();
}
