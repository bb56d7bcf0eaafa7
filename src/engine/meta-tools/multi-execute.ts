import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import { fitEach, sizeOf } from '../../base/fit.ts';
import { executeTools, type ToolOutcome } from '../execution/execute.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { defineMetaTool, envelope, slugArgument } from './meta-tool.ts';

/** Room for the envelope, the counts and `next_steps`. */
const FRAME_CHARS = 500;

export const multiExecute = defineMetaTool({
  slug: 'COMPOSIO_MULTI_EXECUTE_TOOL',
  description:
    'Run app tools that COMPOSIO_SEARCH_TOOLS found. The tools of one batch run in parallel and succeed or fail ' +
    "one by one, so batch only calls that do not need each other's results.",
  annotations: { destructiveHint: true, openWorldHint: true },
  input: z.object({
    tools: z
      .array(
        z.object({
          tool_slug: slugArgument,
          arguments: z.looseObject({}).default({}).describe("As the tool's input schema has them"),
          account: z
            .string()
            .max(256)
            .nullish()
            .describe("An account's id or alias, where there are several"),
        }),
      )
      .min(1),
  }),

  async run(engine, session, { tools }) {
    const { batch_tools, tool_result_chars } = engine.limits;
    if (tools.length > batch_tools) {
      throw new TollgateError(
        'invalid_arguments',
        `A batch holds at most ${batch_tools} tools (limits.batch_tools) and this one has ${tools.length}. None ran. Split it.`,
      );
    }
    const outcomes = await executeTools(
      engine,
      session,
      tools.map((call) => ({
        slug: call.tool_slug,
        arguments: call.arguments,
        account: call.account || undefined,
      })),
    );

    const whole = outcomes.map((outcome, index) => ({
      index,
      tool_slug: tools[index]?.tool_slug,
      ...resultOf(outcome),
    }));
    const budget = tool_result_chars - FRAME_CHARS;
    const failures = outcomes.filter((outcome) => outcome instanceof TollgateError).length;
    return envelope(
      {
        results: fitEach(whole, budget - whole.length),
        total_count: tools.length,
        success_count: tools.length - failures,
        error_count: failures,
        ...(sizeOf(whole) > budget && {
          next_steps:
            'Results were cut where marked. Ask for smaller pages or fewer tools at once; do not repeat a write.',
        }),
      },
      failures > 0 ? `${failures} of ${tools.length} tools failed.` : null,
    );
  },
});

function resultOf(outcome: ToolOutcome): ToolData {
  if (outcome instanceof TollgateError) {
    const { message: error, code } = outcome;
    return { response: { successful: false, data: {}, error }, error, error_code: code };
  }
  return { response: { successful: true, data: outcome.forAgent() } };
}
