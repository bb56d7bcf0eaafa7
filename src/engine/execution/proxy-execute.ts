import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { parseBody } from '../../base/large-json/reply.ts';
import type { Limits } from '../../base/limits.ts';
import { unsupported } from '../../base/validation.ts';
import { needsNoAccount } from '../accounts/auth/methods.ts';
import { appliesTo } from '../tool-sessions/approval-rule.ts';
import { hasToolFilter } from '../tool-sessions/filters.ts';
import { allowedToolkit, type ToolSession } from '../tool-sessions/tool-sessions.ts';
import { AppRefusal, type AppReply, type AppRequest, isGet } from '../toolkit/app.ts';
import type { Tool, ToolData } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { type ExecutionParts, executeOrThrow, refuseCall } from './execute.ts';

const headerName = /^[\w!#$%&'*+.^`|~-]+$/;

export const proxyRequestSchema = z.object({
  endpoint: z.string().min(1).max(8000),
  method: z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']),
  body: z.unknown().optional(),
  binary_body: z.object({ base64: z.base64(), content_type: z.string().optional() }).nullish(),
  parameters: z
    .array(
      z
        .object({ name: z.string().min(1), value: z.coerce.string(), type: z.enum(['header', 'query']) })
        .refine(
          ({ name, value, type }) => type === 'query' || (headerName.test(name) && /^[\t -~]*$/.test(value)),
          'must be a header of plain ASCII, on one line.',
        ),
    )
    .max(200)
    .nullish(),
  custom_connection_data: unsupported('Connect an account, and name it instead.', null),
});

export type ProxyRequest = z.output<typeof proxyRequestSchema>;

/** Sends any request to an app as an account, and returns `{status, headers, data}` whatever the status. */
export async function proxyExecute(
  parts: ExecutionParts,
  session: ToolSession,
  slug: string,
  request: ProxyRequest & { account?: string | undefined },
): Promise<ToolData> {
  let toolkit: Toolkit;
  try {
    toolkit = allowedToolkit(session, slug);
    const problem = whyNotProxied(session, toolkit);
    if (problem)
      throw new TollgateError('tool_not_allowed', `Proxy execute is refused for ${toolkit.name}: ${problem}`);
  } catch (error) {
    throw await refuseProxied(parts, session, slug, request, error);
  }
  let refusal: AppRefusal | undefined;
  const tool = proxyTool(toolkit, request, parts.limits, (error) => {
    refusal = error;
  });
  const call = { tool: { toolkit, tool }, arguments: request, account: request.account };
  return executeOrThrow(parts, session, { ...call, refusalByApp: () => refusal });
}

/** Puts a request that does not get as far as the door on record, and gives the error to answer with. */
export function refuseProxied(
  parts: ExecutionParts,
  session: ToolSession,
  slug: string,
  request: ProxyRequest,
  cause: unknown,
): Promise<TollgateError> {
  const toolkit = session.catalog.findToolkit(slug);
  const tool = toolkit ? { toolkit, tool: proxyTool(toolkit, request, parts.limits) } : 'PROXY_EXECUTE';
  return refuseCall(parts, session, { tool, arguments: request }, cause);
}

function whyNotProxied({ filters, options }: ToolSession, toolkit: Toolkit): string | undefined {
  if (needsNoAccount(toolkit)) return 'it has no account to act as. Use its tools.';
  if (toolkit.server)
    return 'it would reach tools of its MCP server that no admin has accepted. Use its tools.';
  if (hasToolFilter(filters, toolkit.slug) || appliesTo(options.require_approval, toolkit))
    return 'it would get around a tools or tags filter, or require_approval. Use its tools.';
  return undefined;
}

function proxyTool(
  toolkit: Toolkit,
  request: ProxyRequest,
  limits: Limits,
  onRefusal?: (refusal: AppRefusal) => void,
): Tool {
  return {
    slug: `${toolkit.slug.toUpperCase()}_PROXY_EXECUTE`,
    description: `Any request to ${toolkit.name}`,
    // A GET waits for no turn. It is not called read-only either, since some apps take writes that way.
    tags: isGet(request)
      ? ['openWorldHint']
      : ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'],
    scopes: [],
    inputSchema: () => ({ type: 'object' }),
    outputSchema: () => ({ type: 'object' }),
    prepare: () => async (app) => {
      const reply = await app(appRequestOf(request)).catch((error) => {
        if (!(error instanceof AppRefusal)) throw error;
        onRefusal?.(error);
        return error.reply;
      });
      return present(reply, limits);
    },
  };
}

function appRequestOf({ endpoint, method, body, binary_body, parameters }: ProxyRequest): AppRequest {
  const { header = [], query = [] } = Object.groupBy(parameters ?? [], ({ type }) => type);
  const headers = Object.fromEntries(header.map(({ name, value }) => [name.toLowerCase(), value]));
  const repeated = Array.from(
    Map.groupBy(query, ({ name }) => name),
    ([name, all]) => [name, all.map(({ value }) => value)],
  );
  return {
    ...(/^https?:\/\//i.test(endpoint) ? { ownUrl: endpoint } : { path: endpoint.replace(/^\/?/, '/') }),
    method,
    query: Object.fromEntries(repeated),
    // A compressed or partial reply could not be scrubbed.
    headers: { ...headers, 'accept-encoding': undefined, range: undefined },
    body: binary_body
      ? new Blob([Buffer.from(binary_body.base64, 'base64')], {
          type: binary_body.content_type ?? 'application/octet-stream',
        })
      : bodyOf(body ?? undefined, headers['content-type']),
    wantsBytes: true,
  };
}

/** JSON, unless the caller names another type. */
function bodyOf(body: unknown, type = 'json'): unknown {
  if (body === undefined || type.includes('json')) return body;
  if (typeof body === 'string') return new Blob([body]);
  return type.includes('urlencoded') ? new URLSearchParams(Object(body)) : body;
}

async function present(
  { status, headers: { 'set-cookie': _credential, ...given }, body }: AppReply,
  limits: Limits,
): Promise<ToolData> {
  const headers = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, [value].flat().join(', ')]),
  );
  const type = headers['content-type'] ?? 'text/plain';
  if (!Buffer.isBuffer(body)) return { status, headers, data: body };
  if (/json|^text\/|xml|urlencoded/.test(type) || body.length === 0)
    return { status, headers, data: await parseBody(body, limits) };
  const url = `data:${type};base64,${body.toString('base64')}`;
  return { status, headers, data: null, binary_data: { url, content_type: type, size: body.length } };
}
