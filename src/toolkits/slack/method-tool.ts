import { z } from 'zod';
import type { App } from '../../engine/toolkit/app.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { call } from './api.ts';
import { withIds } from './names.ts';

interface MethodTool<Input extends z.ZodObject>
  extends Omit<Tool, 'inputSchema' | 'outputSchema' | 'prepare'> {
  method: string;
  input(): Input;
  /** The reply's fields besides `ok`. */
  reply?(): z.ZodRawShape;
  /** The method's arguments, where they differ from the tool's. */
  toArguments?(args: z.output<Input>, app: App): ToolData | Promise<ToolData>;
}

export function replySchema(fields: z.ZodRawShape = {}): z.ZodObject {
  return z.looseObject({ ok: z.boolean(), ...fields });
}

/** A tool that is one Web API method. Channels and people in its arguments may be given by name. */
export function methodTool<Input extends z.ZodObject>(definition: MethodTool<Input>): Tool {
  const { method, reply, toArguments, ...tool } = definition;
  return defineTool({
    ...tool,
    output: () => replySchema(reply?.()),
    async run(args, app) {
      const named = toArguments ? await toArguments(args, app) : args;
      return call(app, method, await withIds(app, named));
    },
  });
}
