import { MINUTE } from '../../../base/clock.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { Operation, Schema, ToolFacts } from '../../openapi/compiled.ts';
import { checkArguments } from '../../openapi/run/check-arguments.ts';
import { flatten } from '../../openapi/run/flatten.ts';
import { inputSchemaOf, outputSchemaOf } from '../../openapi/run/schemas.ts';
import { type Signature, signatureOf } from '../../openapi/run/signature.ts';
import type { StoredToolkit } from '../../openapi/toolkit.ts';
import { lazily } from '../../toolkit/schema.ts';
import type { Tool } from '../../toolkit/tool.ts';
import type { Toolkit } from '../../toolkit/toolkit.ts';
import { PLAIN_RESULT, resultOf, withoutLargeAttachments } from './result.ts';

const CALL_TIMEOUT_MS = 2 * MINUTE;

/** One tool of an MCP server, as it is stored. The first of a list of schemas is the root. */
export interface RemoteTool {
  name: string;
  input: Schema[];
  output?: Schema[];
  /** The input schema as the server wrote it, if it wants arguments repeated in headers. */
  withHeaders?: JsonObject;
}

type StoredServer = Omit<StoredToolkit, 'readDetails'> & { readDetails(): Record<string, RemoteTool> };

export function mcpToolkit({ about, toolCount, readTools, readDetails }: StoredServer): Toolkit {
  const server = lazily(async () => new (await import('./remote-server.ts')).RemoteServer(about));

  function toolOf(facts: ToolFacts): Tool {
    const remote = (): RemoteTool => readDetails()[facts.slug] as RemoteTool;
    const signature = lazily(() => argumentsOf(remote().input));
    return {
      ...facts,
      isCompiled: true,
      inputSchema: () => inputSchemaOf(signature(), remote().input),
      outputSchema() {
        const { output } = remote();
        return output ? outputSchemaOf(asOperation(), output) : PLAIN_RESULT;
      },
      prepare(args) {
        const { name, input, withHeaders } = remote();
        const given = checkArguments(args, signature(), asOperation().body, input);
        const call = {
          name,
          arguments: Object.fromEntries(given.map((each) => [each.argument.name, each.value])),
        };
        // Without the output schema: a result that strays from it is still the result of something that happened.
        const toolDefinition = { name, inputSchema: { ...withHeaders, type: 'object' as const } };
        const options = { toolDefinition, timeout: CALL_TIMEOUT_MS };
        return async (app) => resultOf(about.name, await (await server()).callTool(app, call, options));
      },
      forAgent: withoutLargeAttachments,
    };
  }

  const tools = lazily(() => readTools().map(toolOf));
  return {
    ...about,
    evidence: 'compiled',
    toolCount,
    get tools() {
      return tools();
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
