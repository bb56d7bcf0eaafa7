import { z } from 'zod';
import { TollgateError } from '../../base/errors.ts';
import type { App, AppRequest } from '../../engine/toolkit/app.ts';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import { positiveInteger } from './fields.ts';

// Files, diffs and logs, which may be too long for an agent to read at once.

export const lineRange = {
  start_line: positiveInteger.optional().describe('The first line to return. Default: 1.'),
  end_line: positiveInteger.optional().describe('The last line to return. Default: the last.'),
};

interface LineRange {
  start_line?: number | undefined;
  end_line?: number | undefined;
}

/** Asks for bytes, since text that happens to be JSON would otherwise come back parsed. */
export async function fetchBytes(app: App, request: AppRequest, accept?: string): Promise<Buffer> {
  const { body } = await app({ ...request, headers: { accept }, wantsBytes: true });
  return body as Buffer;
}

/** The chosen lines, with their own endings, under `key`. */
export function linesOf(key: string, all: string, { start_line = 1, end_line }: LineRange): ToolData {
  const lines = all.match(/[^\n]*\n|[^\n]+$/g) ?? [];
  if (start_line > Math.min(Math.max(lines.length, 1), end_line ?? Infinity)) {
    throw new TollgateError(
      'invalid_arguments',
      `start_line must not be past end_line or the last line, which is line ${lines.length}.`,
      { param: 'start_line' },
    );
  }
  return { total_lines: lines.length, start_line, [key]: lines.slice(start_line - 1, end_line).join('') };
}

export function linesSchema(key: string): z.ZodObject {
  return z.looseObject({ total_lines: z.int(), start_line: z.int(), [key]: z.string() });
}
