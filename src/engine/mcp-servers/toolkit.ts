import { type JsonObject, readJson } from '../../base/json.ts';
import type { ToolListRow } from '../catalog/rows.ts';
import type { Operation, Schema, ToolFacts } from '../openapi/compiled.ts';
import { checkArguments } from '../openapi/run/check-arguments.ts';
import { flatten } from '../openapi/run/flatten.ts';
import { inputSchemaOf, outputSchemaOf } from '../openapi/run/schemas.ts';
import { type Signature, signatureOf } from '../openapi/run/signature.ts';
import type { StoredToolkit } from '../openapi/toolkit.ts';
import { lazily } from '../toolkit/schema.ts';
import type { Tool } from '../toolkit/tool.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import { PLAIN_RESULT } from './results.ts';

/** What running one tool of an MCP server needs, as it is stored. The first of a list of schemas is the root. */
export interface ServerTool {
  name: string;
  input: Schema[];
  output?: Schema[];
  /** The input schema as the server wrote it, if it wants arguments repeated in headers. */
  withHeaders?: JsonObject;
}

type StoredServer = Omit<StoredToolkit, 'readDetails'> & { readDetails(): Record<string, ServerTool> };

/** The toolkit of an imported MCP server. */
export function mcpToolkit({ about, kind, toolCount, readTools, readDetails }: StoredServer): Toolkit {
  const tools = lazily(() =>
    readTools().map((facts) => serverToolOf(facts, () => readDetails()[facts.slug] as ServerTool)),
  );
  return {
    server: { transport: 'http' },
    ...about,
    kind,
    toolCount,
    get tools() {
      return tools();
    },
  };
}

/** A vendor's toolkit as one user has it. If several of their accounts list a slug, the oldest describes it. */
export function withToolLists(vendor: Toolkit, lists: ToolListRow[]): Toolkit {
  const bySlug = new Map<string, Tool>();
  for (const { tools, details } of lists) {
    const readDetails = lazily(() => readJson(details));
    for (const facts of readJson(tools) as ToolFacts[])
      if (!bySlug.has(facts.slug))
        bySlug.set(
          facts.slug,
          serverToolOf(facts, () => readDetails()[facts.slug]),
        );
  }
  return { ...vendor, tools: [...bySlug.values()], toolCount: bySlug.size };
}

export function serverToolOf(facts: ToolFacts, stored: () => ServerTool): Tool {
  const signature = lazily(() => argumentsOf(stored().input));
  return {
    ...facts,
    isCompiled: true,
    inputSchema: () => inputSchemaOf(signature(), stored().input),
    outputSchema() {
      const { output } = stored();
      return output ? outputSchemaOf(asOperation(), output) : PLAIN_RESULT;
    },
    prepare(args) {
      const { name, input, withHeaders } = stored();
      const given = checkArguments(args, asOperation(), signature(), { definitions: input });
      const values = Object.fromEntries(given.map((each) => [each.argument.name, each.value]));
      return async (_app, context) => {
        if (!context) throw new Error(`${facts.slug} can run only through executeTools`);
        return context.callServer({ name, arguments: values, withHeaders });
      };
    },
  };
}

/** To the compiler's checks and schemas, a call is an operation with a JSON body. They cache by object, so each is new. */
function asOperation(): Operation {
  const body = { kind: 'json', mediaType: 'application/json', required: true, schema: { ref: 0 } } as const;
  return { method: 'POST', path: '', parameters: [], body, reply: { schema: { ref: 0 } } };
}

/** A body with no fields would become one argument, where a tool with none takes none. */
function argumentsOf(input: Schema[]): Signature {
  const signature = signatureOf(asOperation(), input);
  return signature.spread ? signature : { arguments: [], spread: flatten({ ref: 0 }, input) };
}
