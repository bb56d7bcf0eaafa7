import { z } from 'zod';
import type { Failure, HarnessEvent, HarnessResult, RunReader, Tokens } from './harness.ts';

const count = z.int().min(0).max(1e10).catch(0);

const usageSchema = z
  .object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
  })
  .transform(
    (usage): Tokens => ({
      input_tokens: usage.input_tokens,
      output_tokens: usage.output_tokens,
      cache_read_tokens: usage.cache_read_input_tokens,
      cache_write_tokens: usage.cache_creation_input_tokens,
    }),
  );

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z
      .union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))])
      .default(''),
    is_error: z.boolean().default(false),
  }),
]);

/** The lines of `--output-format stream-json` that matter here. */
const lineSchema = z.union([
  z.object({
    type: z.enum(['assistant', 'user']),
    message: z.object({
      id: z.string().optional(),
      content: z.array(z.unknown()),
      usage: usageSchema.optional(),
    }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().default(''),
    errors: z.array(z.string()).catch([]),
    api_error_status: z.number().nullish(),
    usage: usageSchema.optional(),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    attempt: z.number(),
    error_status: z.number().nullish(),
  }),
]);

type Line = z.output<typeof lineSchema>;

const KEY_HELP =
  'Check that the environment lists ANTHROPIC_API_KEY under secrets, and set a valid one with: tollgate secrets set ANTHROPIC_API_KEY';

export class ClaudeCodeReader implements RunReader {
  /** A line can hold an image. */
  readonly maxReadLength = 16_000_000;
  #doom: Failure | undefined;
  #result: Extract<Line, { type: 'result' }> | undefined;
  #lastComplaint = '';
  /** By message. A run that is stopped prints no result, and its tokens were spent all the same. */
  readonly #tokens = new Map<string, Tokens>();

  get isDoomed(): boolean {
    return this.#doom !== undefined;
  }

  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[] {
    if (stream === 'stderr') {
      this.#lastComplaint = lines.slice(-500);
      return [{ type: 'message', data: { role: 'system', text: lines.trimEnd() } }];
    }
    return lines.split('\n').flatMap((text) => {
      const line = parseLine(text);
      return line ? this.#take(line) : [];
    });
  }

  finish(exitCode: number): HarnessResult {
    const failure = this.#doom ?? this.#failure(exitCode);
    const tokens = this.#result?.usage ?? sum([...this.#tokens.values()]);
    return { output: failure ? '' : (this.#result?.result ?? ''), failure, tokens };
  }

  #take(line: Line): HarnessEvent[] {
    if (line.type === 'result') {
      this.#result = line;
      return [];
    }
    if (line.type !== 'system') {
      const { id, usage, content } = line.message;
      if (id && usage) this.#tokens.set(id, usage);
      return content.flatMap((block) => eventsOf(line.type, block));
    }
    if (line.subtype === 'init') {
      // Claude Code would carry on without the server, and report success.
      const down = line.mcp_servers.find(({ status }) => status === 'failed' || status === 'needs-auth');
      if (down) {
        this.#doom = {
          code: 'mcp_server_failed',
          message: `Claude Code could not connect to the MCP server "${down.name}" (${down.status}).`,
        };
      }
      return [];
    }
    // It would try a rejected key again for minutes.
    if (line.error_status === 401) {
      this.#doom = { code: 'model_key_rejected', message: `The model's API rejected the key. ${KEY_HELP}` };
      return [];
    }
    const text = `The model's API failed (${line.error_status ?? 'no answer'}). Trying again, attempt ${line.attempt}.`;
    return [{ type: 'message', data: { role: 'system', text } }];
  }

  #failure(exitCode: number): Failure | undefined {
    const result = this.#result;
    if (!result) {
      return {
        code: 'harness_failed',
        message: `Claude Code exited with code ${exitCode} and no result. ${this.#lastComplaint}`.trim(),
      };
    }
    if (result.subtype === 'error_max_turns') {
      return {
        code: 'max_turns',
        message:
          'The run used all of its turns. Continue the session, or raise max_turns in the environment.',
      };
    }
    if (!result.is_error) return undefined;
    if (result.api_error_status === 401 || result.result.includes('/login')) {
      return {
        code: 'model_key_rejected',
        message: `Claude Code has no key that the model's API accepts. ${KEY_HELP}`,
      };
    }
    return {
      code: 'harness_failed',
      message: `Claude Code failed: ${result.result || result.errors.join(' ') || result.subtype}`,
    };
  }
}

function parseLine(text: string): Line | undefined {
  try {
    return lineSchema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

function eventsOf(speaker: 'assistant' | 'user', content: unknown): HarnessEvent[] {
  const block = blockSchema.safeParse(content).data;
  switch (block?.type) {
    case 'text':
      return speaker === 'assistant'
        ? [{ type: 'message', data: { role: 'assistant', text: block.text } }]
        : [];
    case 'tool_use':
      return [{ type: 'tool_use', data: { id: block.id, name: block.name, input: block.input } }];
    case 'tool_result': {
      const { tool_use_id, content: parts, is_error } = block;
      const text =
        typeof parts === 'string' ? parts : parts.map((part) => part.text ?? `[${part.type}]`).join('\n');
      return [{ type: 'tool_result', data: { tool_use_id, content: text, is_error } }];
    }
    default:
      return [];
  }
}

function sum(all: Tokens[]): Tokens {
  const total = (kind: keyof Tokens): number => all.reduce((sofar, tokens) => sofar + tokens[kind], 0);
  return {
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
    cache_read_tokens: total('cache_read_tokens'),
    cache_write_tokens: total('cache_write_tokens'),
  };
}
