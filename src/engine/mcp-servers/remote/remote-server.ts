import { type CallToolResult, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../../base/clock.ts';
import { VERSION } from '../../../base/version.ts';
import type { About } from '../../openapi/compiled.ts';
import { AppRefusal, withoutWarningOfChange } from '../../toolkit/app.ts';
import type { RemoteServerSpec, ServerCall } from '../../toolkit/mcp-server.ts';
import { clientCallOf, type McpServer, type ServerUse } from '../mcp-server.ts';
import { Call, isTimeout, WrongTransport } from './call.ts';
import { SseTransport } from './sse.ts';
import { fetchThroughApp } from './streamable-http.ts';

const MAX_SESSIONS = 100;
const IDLE_MS = 10 * MINUTE;

type TransportName = RemoteServerSpec['transport'];
type Work<Result> = (client: Client, call: Call, signal: AbortSignal) => Promise<Result>;

interface Session {
  client: Client;
  transport: StreamableHTTPClientTransport | SseTransport;
}

/** One MCP server, with the sessions that are open on it. Transport and version are negotiated with it alone. */
export class RemoteServer implements McpServer {
  readonly #about: About;
  /** By account. An evicted session needs no closing: only HTTP+SSE holds a socket, and that closes itself when idle. */
  readonly #sessions = new LRUCache<string, Session>({
    max: MAX_SESSIONS,
    ttl: IDLE_MS,
    updateAgeOnGet: true,
  });
  /** The one that last worked. */
  #transport: TransportName;
  #needsHandshake = false;

  constructor(about: About) {
    this.#about = about;
    this.#transport = about.server?.transport === 'sse' ? 'sse' : 'http';
  }

  callTool(use: ServerUse, toolCall: ServerCall): Promise<CallToolResult> {
    // An account that is connected anew may be another person's, and a server may remember whose session it is.
    const { accountId, connectedAt } = use.source;
    return this.#use(use, accountId ? `${accountId} ${connectedAt}` : '', async (client, call, signal) => ({
      ...(await client.callTool(...clientCallOf(toolCall, { ...use, signal }))),
      ...call.contents,
    }));
  }

  /** Runs `work` in a session that is not kept, so that the server is left with none open. */
  useOnce<Result>(use: ServerUse, work: (client: Client) => Promise<Result>): Promise<Result> {
    return this.#use(use, '', work);
  }

  /** Runs `work` in the account's session. If the server has forgotten the session, nothing ran, so it retries once. */
  async #use<Result>(use: ServerUse, owner: string, work: Work<Result>, mayRetry = true): Promise<Result> {
    // The client lets go of a transport whose stream was closed or dropped.
    if (!this.#sessions.get(owner)?.client.transport) this.#sessions.delete(owner);
    const session = this.#sessions.peek(owner) ?? (await this.#open(use));
    const { client, transport } = session;
    const isSse = transport instanceof SseTransport;
    const isStateful = isSse || transport.sessionId !== undefined;
    // With no account, every user of the workspace would share what the server remembers.
    if (!this.#sessions.has(owner) && (owner || !isStateful)) this.#sessions.set(owner, session);
    const isKept = this.#sessions.peek(owner) === session;
    use.onTransport?.(isSse ? 'sse' : 'http');
    try {
      const call = new Call(use, this.#about.name);
      return await call.run((signal) => work(client, call, signal));
    } catch (error) {
      const isRefused = error instanceof AppRefusal && [400, 404].includes(error.reply.status);
      // A stream can die without a sign, as when a router forgets it.
      const isSilent = isSse && isTimeout(Object(error).cause) && !use.signal?.aborted;
      if ((isRefused || isSilent) && this.#sessions.peek(owner) === session) this.#sessions.delete(owner);
      if (!isRefused) throw error;
      // The protocol says 404, and many servers answer 400.
      const isForgotten = error.reply.status === 404 || /session/i.test(JSON.stringify(error.reply.body));
      if (isStateful && isForgotten && mayRetry) return await this.#use(use, owner, work, false);
      throw error;
    } finally {
      if (!isKept) await this.#end(use, session);
    }
  }

  /** Tries the other transport if the server does not take the expected one, as MCP's rule for older servers has it. */
  async #open(use: ServerUse): Promise<Session> {
    const expected = this.#transport;
    return this.#openOver(expected, use).catch(async (first) => {
      if (!suggestsOtherTransport(first)) throw first;
      return this.#openOver(expected === 'http' ? 'sse' : 'http', use).catch((second) => {
        throw suggestsOtherTransport(second) ? first : second;
      });
    });
  }

  async #openOver(name: TransportName, use: ServerUse): Promise<Session> {
    const mode = name === 'sse' || this.#needsHandshake ? 'legacy' : 'auto';
    this.#needsHandshake = false;
    const session = await this.#connect(name, use, mode).catch((error) => {
      // Some older servers fail on a request that they do not know.
      if (mode === 'auto' && error instanceof AppRefusal && error.reply.status >= 500)
        return this.#connect(name, use, 'legacy');
      throw error;
    });
    this.#transport = name;
    this.#needsHandshake = name === 'http' && session.client.getProtocolEra() === 'legacy';
    return session;
  }

  async #connect(name: TransportName, use: ServerUse, mode: 'auto' | 'legacy'): Promise<Session> {
    const client = new Client({ name: 'tollgate', version: VERSION }, { versionNegotiation: { mode } });
    const transport =
      name === 'sse'
        ? new SseTransport()
        : new StreamableHTTPClientTransport(new URL(this.#about.baseUrl), { fetch: fetchThroughApp });
    await new Call(use, this.#about.name)
      .run((signal) => client.connect(transport, { signal }))
      .catch(async (error) => {
        await transport.close();
        if (error.code !== 'upstream_unreachable') throw error;
        // No call is on record yet.
        throw withoutWarningOfChange(error);
      });
    return { client, transport };
  }

  /** A failure to end the session does not change the call's outcome. */
  async #end({ app, source }: ServerUse, { transport }: Session): Promise<void> {
    if (!(transport instanceof SseTransport))
      await new Call({ app, source }, this.#about.name)
        .run(() => transport.terminateSession())
        .catch(() => {});
    await transport.close();
  }
}

function suggestsOtherTransport(error: unknown): boolean {
  if (error instanceof WrongTransport) return true;
  return error instanceof AppRefusal && [400, 404, 405, 406, 415].includes(error.reply.status);
}
