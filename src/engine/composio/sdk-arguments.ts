import type { Tool, ToolData } from '../toolkit/tool.ts';
import { pythonNames } from './sdk-schema.ts';

/** These providers pass arguments on unchanged. The first is the SDK's default. */
const PLAIN_PROVIDERS = ['openai', 'openai_responses', 'anthropic', 'google'];

/** Undoes the renaming of `sdkSchemaOf`, and drops the nulls that an agent framework added. */
export function argumentsFromSdk(
  tool: Pick<Tool, 'inputSchema'> | undefined,
  args: ToolData,
  { headers }: Request,
): ToolData {
  // A compiled tool's schema is costly to write out, and most calls do not need it.
  if (!tool || !Object.entries(args).some(([name, value]) => value === null || name.endsWith('_')))
    return args;
  const schema = tool.inputSchema();
  const names = Object.keys(Object(schema.properties));
  // An argument that is given under both names keeps both, so validation refuses it.
  const own = new Map(
    Array.from(pythonNames(names), ([name, other]) => [other, name in args ? other : name]),
  );
  const given = new Map(Object.entries(args).map(([name, value]) => [own.get(name) ?? name, value]));

  if (mayFillInNulls(headers) && names.every((name) => given.has(name))) {
    const required = [schema.required ?? []].flat();
    for (const name of names) if (given.get(name) === null && !required.includes(name)) given.delete(name);
  }
  return Object.fromEntries(given);
}

/**
 * Python's agent frameworks, such as LangChain, send every argument, with null for each that the model left out. That
 * must not clear those fields. The SDK names its provider in each request.
 */
function mayFillInNulls(headers: Headers): boolean {
  const provider = headers.get('x-framework');
  return (
    headers.get('x-stainless-lang') === 'python' && provider !== null && !PLAIN_PROVIDERS.includes(provider)
  );
}
