import { z } from 'zod';
import { validate } from '../../base/validation.ts';

export const TAGS = [
  'readOnlyHint',
  'createHint',
  'updateHint',
  'destructiveHint',
  'idempotentHint',
  'openWorldHint',
] as const;

export type Tag = (typeof TAGS)[number];
export type JsonSchema = Record<string, unknown>;

export interface AppRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Appended to the toolkit's base URL. Build it with `path`. */
  path: string;
  /** An undefined value is left out. */
  query?: Record<string, string | number | boolean | undefined>;
  /** Sent as JSON. */
  body?: unknown;
}

export interface AppReply {
  /** Parsed if the app sent JSON, null if it sent nothing, else text. */
  body: unknown;
  headers: Record<string, string | string[] | undefined>;
}

/** Sends one request as the connected account, whose credential a tool never sees. Throws on an error status. */
export type App = (request: AppRequest) => Promise<AppReply>;

export type ToolData = Record<string, unknown>;

export interface Tool {
  /** `{TOOLKIT}_{ACTION}`, in upper case. */
  slug: string;
  description: string;
  /** Other ways that people ask for it. They are indexed for search and never shown. */
  keywords?: string;
  /** At least one of read-only, create, update and destructive. */
  tags: Tag[];
  /** The OAuth scopes that it needs. */
  scopes: string[];
  inputSchema(): JsonSchema;
  outputSchema(): JsonSchema;
  /** Checks the arguments and sends nothing, so that a call refused here is not counted. */
  prepare(args: unknown): (app: App) => Promise<ToolData>;
  /** The result without the noise that would only fill an agent's context. Programs get all of it. */
  forAgent?(data: ToolData): ToolData;
}

export interface Toolkit {
  /** Lower case. */
  slug: string;
  name: string;
  description: string;
  baseUrl: string;
  /** Sent with every request. */
  headers: Record<string, string>;
  /** A pasted token, sent as `Authorization: Bearer`. */
  token: {
    /** Where a person gets one. */
    directions: string;
    /** Asks the app whose token it is. `name` is shown to people and agents. */
    identify(app: App): Promise<{ name: string }>;
  };
  /** The app's own words for what went wrong, from the body of an error reply. */
  describeError(body: unknown): string | undefined;
  tools: Tool[];
}

interface ToolDefinition<Input extends z.ZodObject>
  extends Omit<Tool, 'inputSchema' | 'outputSchema' | 'prepare'> {
  input: Input;
  /** Describes the result; the app's reply is not checked against it. */
  output: z.ZodObject;
  run(args: z.output<Input>, app: App): Promise<ToolData>;
}

/** Makes a hand-written tool. */
export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { input, output, run, ...facts } = definition;
  return {
    ...facts,
    inputSchema: lazyJsonSchema(input),
    outputSchema: lazyJsonSchema(output),
    prepare(args) {
      const checked = validate(input, args, 'invalid_arguments');
      return (app) => run(checked, app);
    },
  };
}

/** The JSON Schema of what `schema` accepts, built on first use and without what would only cost tokens. */
export function lazyJsonSchema(schema: z.ZodObject): () => JsonSchema {
  let built: JsonSchema | undefined;
  return () => {
    if (built) return built;
    const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
      io: 'input',
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      },
    });
    built = rest;
    return built;
  };
}
