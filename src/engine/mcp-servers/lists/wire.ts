import { z } from 'zod';
import { timestamp } from '../../../base/wire.ts';
import type { ListedTool } from '../listing.ts';
import { serverToolOf } from '../toolkit.ts';
import type { Change } from './review.ts';

const definitionSchema = z.object({
  description: z.string(),
  tags: z.array(z.string()),
  input_parameters: z.looseObject({}),
  output_parameters: z.looseObject({}).nullable(),
});

const changeSchema = z
  .object({
    id: z.string().describe('Stands for exactly this version of the tool'),
    tool: z.string(),
    kind: z.enum(['added', 'changed']),
    before: definitionSchema.nullable().describe('What agents get until the change is accepted'),
    after: definitionSchema,
    diff: z
      .string()
      .describe(
        'The lines of both, each starting with a space, - or +. Far from a change, … stands for them',
      ),
    accounts: z.int().describe('How many accounts the server offers it to. 1 for an import'),
  })
  .meta({ id: 'ToolChange' });

export const serverSchema = z
  .object({
    object: z.literal('mcp_server'),
    toolkit: z.string(),
    name: z.string(),
    follow: z.boolean().describe('Its changes take effect without waiting for an admin'),
    listed_at: timestamp.nullable().describe('When it last listed its tools. Null if it never has'),
    problem: z.string().nullable().describe('Why the last refresh failed'),
    skipped: z.array(z.object({ operation: z.string(), reason: z.string() })),
    changes: z.array(changeSchema).describe('The new and changed tools that wait for an admin'),
  })
  .meta({ id: 'McpServer' });

export const waitingSchema = z.object({ toolkit: z.string(), name: z.string(), changes: z.int() });

export type ServerInfo = z.infer<typeof serverSchema>;
export type ToolChange = z.infer<typeof changeSchema>;

type Definition = z.infer<typeof definitionSchema>;

const CONTEXT_LINES = 3;
/** Past this many differing lines, the two versions are shown one after the other. */
const MAX_EDITS = 1000;

export async function presentChange({ id, lists, ...change }: Change): Promise<ToolChange> {
  const [before, after] = [change.before ? definitionOf(change.before) : null, definitionOf(change.after)];
  const diff = await diffOf(before ? textOf(before) : '', textOf(after));
  return {
    id,
    tool: change.after.slug,
    kind: before ? 'changed' : 'added',
    before,
    after,
    diff,
    accounts: lists,
  };
}

function definitionOf({ details, ...facts }: ListedTool): Definition {
  const tool = serverToolOf(facts, () => details);
  return {
    description: facts.description,
    tags: facts.tags,
    input_parameters: tool.inputSchema(),
    output_parameters: details.output ? tool.outputSchema() : null,
  };
}

function textOf({ description, tags, input_parameters, output_parameters }: Definition): string {
  return [
    `Description: ${description}`,
    `Tags: ${tags.join(', ')}`,
    `Input: ${JSON.stringify(input_parameters, null, 2)}`,
    ...(output_parameters ? [`Output: ${JSON.stringify(output_parameters, null, 2)}`] : []),
    '',
  ].join('\n');
}

async function diffOf(before: string, after: string): Promise<string> {
  const { structuredPatch } = await import('diff');
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (patch) return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n…\n');
  return (before.replace(/^(?=.)/gm, '-') + after.replace(/^(?=.)/gm, '+')).trimEnd();
}
