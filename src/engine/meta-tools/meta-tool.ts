import type { z } from 'zod';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import type { Envelope } from '../execution/envelope.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import { type JsonSchema, jsonSchemaOf, lazily } from '../toolkit/schema.ts';
import type { ToolData } from '../toolkit/tool.ts';
import type { HelperParts } from '../workbench/helpers.ts';

export type MetaToolParts = HelperParts & Parts<'search' | 'skills'>;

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
  /** `mustAnswerInAMinute`: the caller must be answered within a minute, or it sends the call again. */
  run(
    parts: MetaToolParts,
    session: ToolSession,
    args: unknown,
    mustAnswerInAMinute?: boolean,
  ): Promise<Envelope>;
}

interface MetaToolDefinition<Input extends z.ZodObject> extends Omit<MetaTool, 'inputSchema' | 'run'> {
  /** Not strict: Composio's clients send fields, such as `thought`, that change nothing here. */
  input: Input;
  run(
    parts: MetaToolParts,
    session: ToolSession,
    args: z.output<Input>,
    mustAnswerInAMinute: boolean,
  ): Promise<Envelope>;
}

export function defineMetaTool<Input extends z.ZodObject>(definition: MetaToolDefinition<Input>): MetaTool {
  const { input, run, ...facts } = definition;
  return {
    ...facts,
    inputSchema: lazily(() => jsonSchemaOf(input)),
    run: async (parts, session, args, mustAnswerInAMinute = false) =>
      run(parts, session, validate(input, args, 'invalid_arguments'), mustAnswerInAMinute),
  };
}

export function summaryOf({ toolkit, tool }: CatalogEntry): ToolData {
  return { tool_slug: tool.slug, toolkit: toolkit.slug, description: tool.description };
}
