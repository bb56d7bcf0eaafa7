import { z } from 'zod';
import type { ErrorCode, TollgateError } from '../../base/errors.ts';
import { validate } from '../../base/validation.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import type { Engine } from '../engine.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { type JsonSchema, jsonSchemaOf, lazily } from '../toolkit/schema.ts';
import type { ToolData } from '../toolkit/tool.ts';

/** Composio's envelope around every tool result. */
export interface Envelope {
  data: ToolData;
  error: string | null;
  successful: boolean;
  error_code?: ErrorCode;
}

/** A tool that finds, connects or runs the others. */
export interface MetaTool {
  slug: string;
  description: string;
  annotations: {
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  inputSchema(): JsonSchema;
  /** `inHaste`: the caller must be answered within a minute, or it sends the call again. */
  run(engine: Engine, session: ToolSession, args: unknown, inHaste?: boolean): Promise<Envelope>;
}

interface MetaToolDefinition<Input extends z.ZodObject> extends Omit<MetaTool, 'inputSchema' | 'run'> {
  /** Not strict: Composio's clients send fields, such as `thought`, that change nothing here. */
  input: Input;
  run(engine: Engine, session: ToolSession, args: z.output<Input>, inHaste: boolean): Promise<Envelope>;
}

export function defineMetaTool<Input extends z.ZodObject>({
  input,
  run,
  ...facts
}: MetaToolDefinition<Input>): MetaTool {
  return {
    ...facts,
    inputSchema: lazily(() => jsonSchemaOf(input)),
    run: async (engine, session, args, inHaste = false) =>
      run(engine, session, validate(input, args, 'invalid_arguments'), inHaste),
  };
}

export function envelope(data: ToolData, error: string | null = null): Envelope {
  return { data, error, successful: error === null };
}

export function failure({ message, code }: TollgateError): Envelope {
  return { ...envelope({}, message), error_code: code };
}

export const slugArgument = z.string().min(1).max(256);

export function summaryOf({ toolkit, tool }: CatalogEntry): ToolData {
  return { tool_slug: tool.slug, toolkit: toolkit.slug, description: tool.description };
}
