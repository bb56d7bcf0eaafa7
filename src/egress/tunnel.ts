import type { Socket } from 'node:net';
import { explain } from '../base/log.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import type { Parts } from '../base/parts.ts';
import { serverNamesOf } from './client-hello.ts';
import type { Connect } from './connect.ts';
import type { Gate } from './gate.ts';
import { hostMismatch, type OutwardRoute } from './policy.ts';
import { report } from './refusals.ts';
import { refersTo } from './request.ts';
import { ByteReader, splice } from './sockets.ts';

/** Answers a CONNECT by joining the client to the host. Nothing is swapped or scrubbed; only the ClientHello is read. */
export async function passUnopened(
  { outbound, log }: Parts<'outbound' | 'log'>,
  gate: Gate,
  { client, endpoint, accept, refuse }: Connect,
  route: OutwardRoute,
): Promise<void> {
  const attempt = { endpoint, method: 'CONNECT', path: '', secrets: [] };
  let upstream: Socket;
  try {
    upstream = await outbound.dial(endpoint, route === 'named' ? 'named' : 'publicOnly');
  } catch (thrown) {
    const error = explain(unreachable(endpoint.host, thrown), log);
    await report(gate, attempt, error, log);
    return refuse(error);
  }
  gate.record({ ...attempt, status: 200 });
  accept();

  // One address often serves many sites, and the ClientHello chooses among them.
  async function* outward(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const reader = new ByteReader(source);
    const names = await serverNamesOf(reader);
    const other = names ? names.find((name) => !refersTo(name, endpoint)) : 'a server that cannot be read';
    if (other !== undefined) {
      const refusal = hostMismatch(endpoint, other);
      await report(gate, attempt, refusal, log);
      throw refusal;
    }
    yield* reader.rest();
  }
  await splice(client, upstream, { outward });
}
