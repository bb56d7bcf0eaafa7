import { TollgateError } from '../base/errors.ts';
import { formatBytes, type Limits } from '../base/limits.ts';

/** Enough for a decoder, however low the operator's limits are. */
const MIN_ALLOWANCE_BYTES = 32 * 2 ** 20;

/**
 * Counts what one request keeps in the server's memory. A sandbox's requests share one allowance, because a few
 * hundred requests that each stall just under the size limit would take gigabytes.
 */
export class RequestMemory {
  #sandbox: { heldBytes: number };
  readonly #allowance: number;
  #bytes = 0;
  /** The same for all of a sandbox's requests. */
  readonly owner: object;

  constructor(sandbox: { heldBytes: number }, { request_bytes, app_reply_bytes }: Limits) {
    this.#sandbox = sandbox;
    this.owner = sandbox;
    this.#allowance = Math.max(MIN_ALLOWANCE_BYTES, 2 * (request_bytes + app_reply_bytes));
  }

  add(bytes: number): void {
    if (this.#sandbox.heldBytes + bytes > this.#allowance) {
      throw new TollgateError(
        'too_many_connections',
        `This sandbox's open requests already take ${formatBytes(this.#allowance)} of the proxy's memory. Make fewer at once, or have the operator raise limits.request_bytes.`,
      );
    }
    this.#bytes += bytes;
    this.#sandbox.heldBytes += bytes;
  }

  release(bytes: number): void {
    this.#bytes -= bytes;
    this.#sandbox.heldBytes -= bytes;
  }

  /** Releases everything. Bytes that a closing stream adds later no longer count against the sandbox. */
  end(): void {
    this.release(this.#bytes);
    this.#sandbox = { heldBytes: 0 };
  }

  async *counted(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk.length);
      yield chunk;
    }
  }
}
