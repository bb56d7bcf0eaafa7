import { z } from 'zod';
import type { ToolData } from '../../engine/toolkit/tool.ts';
import type { RestForm } from '../builder/definition.ts';
import { invalidArguments } from '../builder/fields.ts';
import { positiveInteger } from './fields.ts';
import type { Result } from './results.ts';

// Files, diffs and logs, which may be too long for an agent to read at once.

export const lineRange = {
  start_line: positiveInteger.optional().describe('The first line to return. Default: 1.'),
  end_line: positiveInteger.optional().describe('The last line to return. Default: the last.'),
};

interface LineRange {
  start_line?: number | undefined;
  end_line?: number | undefined;
}

type TextResult = Result & Pick<RestForm<never, LineRange>, 'wantsBytes' | 'headers' | 'result'>;

/** For a tool whose reply is plain text. The lines that the caller chose go under `key`. */
export function lines(key: string, accept?: string): TextResult {
  return {
    // Otherwise a text that happens to be JSON would come back parsed.
    wantsBytes: true,
    headers: () => ({ accept }),
    output: () => z.looseObject({ total_lines: z.int(), start_line: z.int(), [key]: z.string() }),
    readReply: ({ body }) => ({ text: new TextDecoder().decode(body as Buffer) }),
    result: ({ text }, _reply, range) => linesOf(key, String(text), range),
  };
}

/** The chosen lines, with their own endings, under `key`. */
export function linesOf(key: string, text: string, { start_line = 1, end_line }: LineRange): ToolData {
  const all = text.match(/[^\n]*\n|[^\n]+$/g) ?? [];
  if (start_line > Math.min(Math.max(all.length, 1), end_line ?? Infinity)) {
    throw invalidArguments(
      `start_line must not be past end_line or the last line, which is line ${all.length}.`,
      'start_line',
    );
  }
  return { total_lines: all.length, start_line, [key]: all.slice(start_line - 1, end_line).join('') };
}
