import { z } from 'zod';
import type { AppReply, AppRequest } from '../../../engine/toolkit/app.ts';
import { path, pathSegment } from '../../../engine/toolkit/path.ts';
import { defineTool, type Tag, type Tool, type ToolData } from '../../../engine/toolkit/tool.ts';
import { CREATES, DELETES, READS, UPDATES } from '../tags.ts';
import { type Outline, only, schemaOf } from './outline.ts';
import { dataFrom } from './replies.ts';

export const TAGS_BY_EFFECT = {
  read: READS,
  create: CREATES,
  update: UPDATES,
  delete: DELETES,
  any: ['createHint', 'updateHint', 'destructiveHint', 'openWorldHint'],
} satisfies Record<string, Tag[]>;

const EFFECT_BY_METHOD = {
  GET: 'read',
  POST: 'create',
  PUT: 'update',
  PATCH: 'update',
  DELETE: 'delete',
} as const;

type Method = keyof typeof EFFECT_BY_METHOD;
export type RequestLine = `${Method} ${'/' | 'https://'}${string}`;
type Places<Line> = Line extends `${string}{${infer Name}}${infer Rest}` ? Name | Places<Rest> : never;
/** Has an argument for every place of the path, or it does not compile. */
export type InputFor<Line> = z.ZodRawShape & { [Name in Places<Line>]: z.ZodType<string | number> };
export type Arguments<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>>;
type OutsidePath<Line, Input extends z.ZodRawShape> = Omit<Arguments<Input>, Places<Line>>;

export interface RestTool<Line extends RequestLine, Input extends InputFor<Line>> {
  slug: string;
  description: string;
  keywords: string;
  scopes?: string[];
  /** Such as `GET /boards/{board_id}/cards`. A full URL must be on one of the toolkit's `otherOrigins`. */
  request: Line;
  /** Follows from the method if omitted. `any` is for a tool that runs what it is given, such as SQL. */
  effect?: keyof typeof TAGS_BY_EFFECT;
  input?(): Input;
  /** With none of these three, the arguments go as they are: in the query of a GET or DELETE, or else as JSON. */
  query?(args: OutsidePath<Line, Input>): AppRequest['query'];
  body?(args: OutsidePath<Line, Input>, all: Arguments<Input>): unknown;
  headers?(args: OutsidePath<Line, Input>): AppRequest['headers'];
  /** The field that gets the reply, where that is a list. */
  list?: string;
  /** Adds to the result, or reshapes it. */
  result?(data: ToolData, reply: AppReply, args: Arguments<Input>): ToolData;
  /** The fields that matter. They are the output schema, and all that an agent sees. */
  output: Outline;
  /** The reply can carry a credential, so programs too get only the fields of `output`. */
  holdsSecrets?: true;
  /** What an agent sees, where `output` cannot say it. */
  forAgent?: Tool['forAgent'];
}

/** Makes a tool that is one request. */
export function restTool<Line extends RequestLine, Input extends InputFor<Line>>(
  definition: RestTool<Line, Input>,
): Tool {
  const { slug, description, keywords, scopes = [], effect, input, list, result, output } = definition;
  const [method, address] = definition.request.split(' ') as [Method, string];
  const places = Array.from(address.matchAll(/(?<=\{)\w+(?=\})/g), ([name]) => name);
  const outlined = only(output);

  function partsOf(args: ToolData): Pick<AppRequest, 'query' | 'body' | 'headers'> {
    const { query, body, headers } = definition;
    const rest = Object.fromEntries(Object.entries(args).filter(([name]) => !places.includes(name)));
    const typed = rest as OutsidePath<Line, Input>;
    if (query || body || headers)
      return {
        query: query?.(typed),
        body: body?.(typed, args as Arguments<Input>),
        headers: headers?.(typed),
      };
    return method === 'GET' || method === 'DELETE' ? { query: rest as AppRequest['query'] } : { body: rest };
  }

  return defineTool({
    slug,
    description,
    keywords,
    scopes,
    tags: TAGS_BY_EFFECT[effect ?? EFFECT_BY_METHOD[method]],
    input: () => inputSchema(input?.() ?? {}, places),
    output: () => schemaOf(output),
    async run(args, app) {
      const target = targetOf(
        address,
        places.map((name) => String(args[name])),
      );
      const reply = await app({ method, ...target, ...partsOf(args) });
      const data = dataFrom(reply, list);
      const whole = result?.(data, reply, args as Arguments<Input>) ?? data;
      return definition.holdsSecrets ? outlined(whole) : whole;
    },
    forAgent: definition.forAgent ?? outlined,
  });
}

/** Whatever its own schema allows, an argument that goes into the path must be able to stay in its segment. */
function inputSchema(shape: z.ZodRawShape, places: string[]): z.ZodObject {
  return z.strictObject(shape).superRefine((args, context) => {
    for (const name of places) {
      const [issue] = pathSegment.safeParse(String(args[name])).error?.issues ?? [];
      if (issue) context.addIssue({ code: 'custom', path: [name], message: issue.message });
    }
  });
}

function targetOf(address: string, values: string[]): { path: string } | { ownUrl: string } {
  const literals = address.split(/\{\w+\}/);
  const filled = path(Object.assign(literals, { raw: literals }), ...values);
  return address.startsWith('/') ? { path: filled } : { ownUrl: filled };
}
