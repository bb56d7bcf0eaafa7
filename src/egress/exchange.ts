import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { formatEndpoint } from '../base/hosts.ts';
import { explain } from '../base/log.ts';
import { unreachable } from '../base/outbound/outbound.ts';
import type { Parts } from '../base/parts.ts';
import { signedForAws } from './aws/sign.ts';
import { forward, type Outgoing, type Upstream } from './forward.ts';
import { relayed } from './garbage.ts';
import type { AttemptResult, Gate } from './gate.ts';
import type { McpInspector } from './mcp/inspector.ts';
import { mcpFilter } from './mcp/reply.ts';
import { labelledAsJson, readMcpBody, unreadable } from './mcp/request.ts';
import type { Verdict } from './policy.ts';
import { answerWith, report } from './refusals.ts';
import type { EgressRequest } from './request.ts';
import type { RequestMemory } from './request-memory.ts';

/** Takes one request from a sandbox through the gate: judged, inspected, sent, answered and recorded. */
export class Exchanges {
  readonly #parts: Parts<'knownValues' | 'limits' | 'log' | 'outbound'>;
  readonly #builtIn: Upstream;

  constructor(parts: Parts<'knownValues' | 'limits' | 'log' | 'outbound'>, builtInUrl: URL) {
    this.#parts = parts;
    this.#builtIn = { dispatcher: parts.outbound.toSelf(), origin: builtInUrl.origin };
  }

  async serve(
    gate: Gate,
    request: EgressRequest,
    message: IncomingMessage,
    response: ServerResponse,
    memory: RequestMemory,
  ): Promise<void> {
    const { log, outbound, knownValues } = this.#parts;
    const { endpoint, method, path } = request;
    const result: AttemptResult = { endpoint, method, path, secrets: [], status: undefined };
    try {
      const policy = await gate.policy(endpoint.host);
      using known = await knownValues.follow(gate.workspaceId);
      result.path = policy.scrubber.and(known.scrubber).text(path);
      const verdict = policy.judge(request, outbound.allowsPrivate(endpoint));
      await gate.requireRoom?.();
      result.secrets = verdict.uses.map(({ secret }) => secret);
      const outgoing: Outgoing = {
        upstream: this.#upstream(request, verdict),
        request,
        headers: verdict.headers,
        uses: verdict.uses,
        body: null,
        scrubber: verdict.scrubber.and(known.scrubber),
        hostKnowsSecret: verdict.hostKnowsSecret,
        memory,
        onAnswered(status) {
          result.status = status;
          gate.record(result);
        },
      };
      const inspector = gate.inspector?.(request, result.secrets);
      const relay = gate.git?.relayFor(request, verdict.uses.length > 0);
      if (inspector && relay) throw unreadable("An MCP server's host takes no JSON at git's paths.");
      if (inspector) await this.#sendInspected(inspector, outgoing, message, response);
      else await this.#send({ ...outgoing, body: bodyOf(message) }, response, relay);
    } catch (thrown) {
      // The sandbox disconnected before it had sent the whole request.
      if (thrown === message.errored) return;
      const error = explain(thrown, log);
      if (result.status !== undefined) {
        log.debug({ cause: error.message }, 'a reply was cut');
        // Once the reply has begun, only a cut connection can tell the client that the reply is incomplete.
        return void response.destroy();
      }
      if (response.destroyed && error.code === 'upstream_unreachable') return gate.record(result);
      await report(gate, result, error, log);
      answerWith(response, error);
    }
  }

  async #sendInspected(
    inspector: McpInspector,
    outgoing: Outgoing,
    message: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const { limits, log } = this.#parts;
    const { bytes, json } = await readMcpBody(message, limits, outgoing.memory);
    const decision = await inspector(json);
    if ('answer' in decision) {
      const answer = outgoing.scrubber.text(JSON.stringify(decision.answer));
      outgoing.onAnswered(200);
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(answer);
    }

    const body = decision.body === undefined ? bytes : Buffer.from(JSON.stringify(decision.body));
    const headers = body.length > 0 ? labelledAsJson(outgoing.headers) : outgoing.headers;
    let outcome: 'complete' | 'failed' | 'unsent' = 'unsent';
    const onSending = (): void => {
      outcome = 'failed';
    };
    try {
      const filter = mcpFilter(decision, response, limits, outgoing);
      await this.#send({ ...outgoing, headers, body, filter, onSending }, response);
      outcome = 'complete';
    } finally {
      await Promise.resolve()
        .then(() => decision.onEnd?.(outcome))
        .catch((err) => log.error({ err }, 'could not close an MCP exchange'));
    }
  }

  async #send(outgoing: Outgoing, response: ServerResponse, relay = forward): Promise<void> {
    const signed = await signedForAws(outgoing, this.#parts.limits);
    return relay(signed, response).catch((error) => {
      throw unreachable(outgoing.request.endpoint.host, error);
    });
  }

  #upstream({ endpoint, isTls }: EgressRequest, { route }: Verdict): Upstream {
    if (route === 'builtIn') return this.#builtIn;
    const { named, publicOnly } = this.#parts.outbound;
    return {
      dispatcher: route === 'named' ? named : publicOnly,
      origin: `${isTls ? 'https' : 'http'}://${formatEndpoint(endpoint)}`,
    };
  }
}

function bodyOf(message: IncomingMessage): Outgoing['body'] {
  if (!message.headers['transfer-encoding']) {
    const length = Number(message.headers['content-length'] ?? 0);
    if (length === 0) return null;
    // A short body has already arrived with the headers, so it needs no stream.
    if (message.readableLength === length) return message.read();
  }
  return Readable.from(streamedBody(message), { objectMode: false });
}

/** Discards whatever the host does not read, or the sandbox would never get to read the reply. */
async function* streamedBody(message: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* relayed(message.iterator({ destroyOnReturn: false }));
  } finally {
    message.resume();
  }
}
