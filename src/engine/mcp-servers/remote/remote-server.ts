import { type CallToolResult, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import { VERSION } from '../../../base/version.ts';
import type { About } from '../../openapi/compiled.ts';
import { type App, AppRefusal, type AppReply, type AppRequest } from '../../toolkit/app.ts';
import type { ServerCall } from '../../toolkit/mcp-server.ts';
import { clientCallOf, type McpServer, type ServerUse } from '../mcp-server.ts';
import { fetchThroughApp, wholeResult, withApp } from './transport.ts';

const MAX_SESSIONS = 100;
const IDLE_MS = 10 * MINUTE;

interface Session {
  client: Client;
  transport: StreamableHTTPClientTransport;
}

/** One MCP server, with the sessions that are open on it. The protocol's version is negotiated with it alone. */
export class RemoteServer implements McpServer {
  readonly #about: About;
  /** By account. A session holds no socket and no credential, so an evicted session needs no closing. */
  readonly #sessions = new LRUCache<string, Session>({
    max: MAX_SESSIONS,
    ttl: IDLE_MS,
    updateAgeOnGet: true,
  });
  #needsHandshake = false;

  constructor(about: About) {
    this.#about = about;
  }

  /** Runs `work` in the account's session. If the server has forgotten the session, nothing ran, so it retries once. */
  async use<Result>(app: App, work: (client: Client) => Promise<Result>, mayRetry = true): Promise<Result> {
    const key = app.accountId ?? '';
    const known = this.#sessions.get(key);
    const session = known ?? (await this.#open(app));
    const isStateful = session.transport.sessionId !== undefined;
    // With no account, every user of the workspace would share what the server remembers.
    if (!this.#sessions.has(key) && (app.accountId || !isStateful)) this.#sessions.set(key, session);
    const isKept = this.#sessions.peek(key) === session;
    try {
      return await withApp(app, this.#about.name, () => work(session.client));
    } catch (error) {
      if (!(error instanceof AppRefusal) || ![400, 404].includes(error.reply.status)) throw error;
      if (this.#sessions.peek(key) === session) this.#sessions.delete(key);
      // The protocol says 404, and many servers answer 400.
      const isForgotten = error.reply.status === 404 || /session/i.test(JSON.stringify(error.reply.body));
      if (isStateful && isForgotten && mayRetry) return await this.use(app, work, false);
      throw error;
    } finally {
      if (!isKept) await this.#end(app, session);
    }
  }

  callTool(use: ServerUse, call: ServerCall): Promise<CallToolResult> {
    return this.use(use.app, async (client) =>
      wholeResult(await client.callTool(...clientCallOf(call, use))),
    );
  }

  /** Runs `work` in a session that is not kept, so that the server is left with none open. */
  useOnce<Result>({ app }: ServerUse, work: (client: Client) => Promise<Result>): Promise<Result> {
    const send = (request: AppRequest): Promise<AppReply> => app(request);
    return this.use(Object.assign(send, { accountId: undefined, jsonIn: app.jsonIn }), work);
  }

  async #open(app: App): Promise<Session> {
    const mode = this.#needsHandshake ? 'legacy' : 'auto';
    this.#needsHandshake = false;
    const session = await this.#connect(app, mode).catch((error) => {
      // Some older servers fail on a request that they do not know.
      if (mode === 'auto' && error instanceof AppRefusal && error.reply.status >= 500)
        return this.#connect(app, 'legacy');
      throw error;
    });
    this.#needsHandshake = session.client.getProtocolEra() === 'legacy';
    return session;
  }

  async #connect(app: App, mode: 'auto' | 'legacy'): Promise<Session> {
    const { name, baseUrl } = this.#about;
    const client = new Client({ name: 'tollgate', version: VERSION }, { versionNegotiation: { mode } });
    const transport = new StreamableHTTPClientTransport(new URL(baseUrl), { fetch: fetchThroughApp });
    await withApp(app, name, () => client.connect(transport)).catch((error) => {
      if (error.code !== 'upstream_unreachable') throw error;
      // Every message is a POST, so the failure warns that something may have changed. No tool has been called yet.
      throw new TollgateError(error.code, error.message.replace(/ The change may .*/, ''));
    });
    return { client, transport };
  }

  /** A failure to end the session does not change the call's outcome. */
  async #end(app: App, { transport }: Session): Promise<void> {
    await withApp(app, this.#about.name, () => transport.terminateSession()).catch(() => {});
  }
}
