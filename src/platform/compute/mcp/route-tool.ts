import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { TollgateError } from '../../../base/errors.ts';
import { readJson } from '../../../base/json.ts';
import { type Limits, readBounded } from '../../../base/limits.ts';
import { validate } from '../../../base/validation.ts';
import { type JsonSchema, jsonSchemaOf, lazily } from '../../../engine/toolkit/schema.ts';
import { type Caller, requireKind } from '../../../tenancy/keys.ts';
import type { Route } from '../../../tenancy/route.ts';
import { type ToolNotes, toolName } from './tools.ts';

/** What the route would have answered over REST. */
export interface Answer {
  status: number;
  body: unknown;
}

export interface RouteTool {
  name: string;
  describe(): Tool;
  /** `request` is the MCP request, whose key and lifetime the call shares. */
  call(caller: Caller, args: Record<string, unknown>, request: Request): Promise<Answer>;
}

/** A route as a tool. The route's parameters, query and body are the tool's arguments, side by side. */
export function toolOf(route: Route, notes: ToolNotes, limits: Limits): RouteTool {
  const { fixed = {}, summary = route.summary, advice = '', isDestructive = false } = notes;
  const name = toolName(route.name);
  const bodySchema = route.body instanceof z.ZodObject ? route.body : notes.body;
  // A route has a query or a body, never both.
  const input = lazily((): z.ZodObject => {
    const fields: z.ZodObject = bodySchema ?? route.query ?? z.strictObject({});
    const offered = Object.entries(fields.shape).filter(([key]) => !(key in fixed));
    const params = route.path.includes('{id}') ? { id: z.string().min(1) } : {};
    return z.object({ ...params, ...Object.fromEntries(offered) }).catchall(fields.def.catchall ?? z.never());
  });

  return {
    name,
    describe: lazily(() => ({
      name,
      description: `${summary}. ${advice}`.trim(),
      inputSchema: { ...withoutPatterns(jsonSchemaOf(input())), type: 'object' },
      annotations: {
        readOnlyHint: route.method === 'GET',
        destructiveHint: isDestructive,
        openWorldHint: false,
      },
    })),

    async call(caller, args, outer) {
      if (route.keys !== 'none needed') requireKind(caller, route.keys);
      const { id, ...given } = validate(input(), route.query ? withoutNulls(args) : args);
      const fields = { ...given, ...fixed };
      const keyHeaders = [...outer.headers].filter(([name]) => ['authorization', 'x-api-key'].includes(name));
      const request = new Request(outer.url, {
        method: route.method,
        headers: keyHeaders,
        body: notes.body && JSON.stringify(fields),
        signal: outer.signal,
      });
      const [query, body] = route.query ? [fields, undefined] : [undefined, fields];
      const reply = await route.handle({ caller, params: { id }, query, body, request });
      if (!(reply instanceof Response)) return { status: route.status ?? 200, body: reply };
      return { status: reply.status, body: await jsonIn(reply, limits) };
    },
  };
}

/** Models write null for an argument that they leave out. A query has no null, and would read it as 0. */
function withoutNulls(args: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}

/** Not every client reads JavaScript's regular expressions. The server still checks them. */
function withoutPatterns(schema: JsonSchema): JsonSchema {
  return readJson(JSON.stringify(schema, (key, value) => (key === 'pattern' ? undefined : value)));
}

async function jsonIn({ body, status }: Response, limits: Limits): Promise<unknown> {
  const text = (await readBounded(body ?? [], 'The reply', limits, 'app_reply_bytes')).toString();
  try {
    return readJson(text);
  } catch {
    throw new TollgateError(
      'app_error',
      `The engine answered ${status}, and not with JSON: ${text.slice(0, 500)}`,
    );
  }
}
