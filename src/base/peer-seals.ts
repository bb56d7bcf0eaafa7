import { randomUUID } from 'node:crypto';
import type { DataPlace } from './cipher.ts';
import { MINUTE } from './clock.ts';
import { TollgateError } from './errors.ts';
import { readJson } from './json.ts';
import type { Parts } from './parts.ts';

/** The pass is checked before the body is read, so a stranger cannot make a replica hold a body in memory. */
const PASS_HEADER = 'x-tollgate-pass';
/** Far more than replicas' clocks may differ by. */
const LIFETIME_MS = MINUTE;

interface Pass {
  id: string;
  sentAt: number;
  bodyLength: number;
}

/**
 * Seals a task with the master key for one errand on one instance, so nobody else can read or forge a task, and a
 * recorded task cannot be replayed. Used passes need only be kept in memory, since a restart makes another instance.
 */
export class PeerSeals {
  readonly #parts: Parts<'transitCipher' | 'clock'>;
  /** When each used pass expires, roughly in order of expiry. */
  readonly #used = new Map<string, number>();

  constructor(parts: Parts<'transitCipher' | 'clock'>) {
    this.#parts = parts;
  }

  seal(instanceId: string, errand: string, task: unknown): { headers: Record<string, string>; body: string } {
    const id = randomUUID();
    const body = this.#seal(task, `peers/tasks/${id}`);
    const pass: Pass = { id, sentAt: this.#parts.clock.now(), bodyLength: body.length };
    return { headers: { [PASS_HEADER]: this.#seal(pass, `peers/${instanceId}/${errand}`) }, body };
  }

  async open(instanceId: string, errand: string, request: Request): Promise<unknown> {
    const { headers } = request;
    const pass = this.#open(headers.get(PASS_HEADER) ?? '', `peers/${instanceId}/${errand}`) as Pass;
    if (String(pass.bodyLength) !== headers.get('content-length')) throw notFromReplica();
    this.#useUp(pass);
    return this.#open(await request.text(), `peers/tasks/${pass.id}`);
  }

  #useUp({ id, sentAt }: Pass): void {
    const now = this.#parts.clock.now();
    if (Math.abs(now - sentAt) > LIFETIME_MS) {
      throw new TollgateError(
        'replica_unreachable',
        'The call has not run: it took over a minute to pass between two replicas, or their clocks differ by that much. Try again, or have the operator set the clocks.',
      );
    }
    if (this.#used.has(id)) throw notFromReplica();
    for (const [old, expiresAt] of this.#used) {
      if (expiresAt >= now) break;
      this.#used.delete(old);
    }
    this.#used.set(id, sentAt + LIFETIME_MS);
  }

  #seal(value: unknown, place: DataPlace): string {
    return this.#parts.transitCipher.seal(JSON.stringify(value), place);
  }

  #open(sealed: string, place: DataPlace): unknown {
    try {
      return readJson(this.#parts.transitCipher.open(sealed, place));
    } catch {
      throw notFromReplica();
    }
  }
}

export function notFromReplica(): TollgateError {
  return new TollgateError('invalid_signature', 'Only another replica of this server may call this route.');
}
