import { z } from 'zod';
import { messageUsageSchema, TokenTally, usageByModelSchema } from './claude-code-tokens.ts';
import type { Failure, HarnessEvent, HarnessResult, RunReader, TokenCounts } from './harness.ts';
import {
  contentParts,
  exitedEarly,
  keyRejected,
  MAX_LINE_LENGTH,
  mcpServerFailed,
  OUT_OF_TURNS,
  parseLines,
  partsAsText,
} from './reading.ts';

const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: z.union([z.string(), contentParts]).default(''),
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
      usage: messageUsageSchema.optional(),
    }),
  }),
  z.object({
    type: z.literal('stream_event'),
    api_message_id: z.string(),
    event: z.object({ type: z.literal('message_delta'), usage: messageUsageSchema }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean(),
    result: z.string().default(''),
    errors: z.array(z.string()).catch([]),
    api_error_status: z.number().nullish(),
    modelUsage: usageByModelSchema.optional(),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('background_tasks_changed'),
    tasks: z.array(z.object({ task_type: z.string() })),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    attempt: z.number(),
    error_status: z.number().nullish(),
  }),
]);

type Line = z.output<typeof lineSchema>;

const NO_KEY = keyRejected("Claude Code has no key that the model's API accepts.", 'ANTHROPIC_API_KEY');
const KEY_REJECTED = {
  ...NO_KEY,
  message: `${NO_KEY.message} (With a Claude subscription, the secret is CLAUDE_CODE_OAUTH_TOKEN, from "claude setup-token".)`,
};

export class ClaudeCodeReader implements RunReader {
  readonly maxReadLength = MAX_LINE_LENGTH;
  #fatalFailure: Failure | undefined;
  #result: Extract<Line, { type: 'result' }> | undefined;
  #lastStderr = '';
  #hasAnswered = false;
  #hasOnlyShellsLeft = false;
  readonly #tokens: TokenTally;

  constructor(tokensBefore: TokenCounts) {
    this.#tokens = new TokenTally(tokensBefore);
  }

  get shouldStop(): boolean {
    return this.#fatalFailure !== undefined;
  }

  get isLingering(): boolean {
    return this.#hasAnswered && this.#hasOnlyShellsLeft;
  }

  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[] {
    if (stream === 'stderr') {
      this.#lastStderr = lines.slice(-500);
      return [{ type: 'message', data: { role: 'system', text: lines.trimEnd() } }];
    }
    return parseLines(lineSchema, lines).flatMap((line) => this.#take(line));
  }

  finish(exitCode: number): HarnessResult {
    const failure = this.#fatalFailure ?? this.#failure(exitCode);
    const tokens = this.#tokens.total(this.#result?.modelUsage);
    return { output: failure ? '' : (this.#result?.result ?? ''), failure, tokens };
  }

  #take(line: Line): HarnessEvent[] {
    if (line.type === 'system' && line.subtype === 'background_tasks_changed') {
      const { tasks } = line;
      this.#hasOnlyShellsLeft =
        tasks.length > 0 && tasks.every(({ task_type }) => task_type === 'local_bash');
      return [];
    }
    // A background task that ends starts another turn.
    this.#hasAnswered = line.type === 'result';
    if (line.type === 'result') {
      this.#result = line;
      return [];
    }
    if (line.type === 'stream_event') {
      this.#tokens.note(line.api_message_id, line.event.usage);
      return [];
    }
    if (line.type !== 'system') {
      const { id, usage, content } = line.message;
      if (id && usage) this.#tokens.note(id, usage);
      return content.flatMap((block) => eventsOf(line.type, block));
    }
    if (line.subtype === 'init') {
      // Claude Code would carry on without the server, and report success.
      const down = line.mcp_servers.find(({ status }) => status === 'failed' || status === 'needs-auth');
      if (down) this.#fatalFailure = mcpServerFailed('Claude Code', down.name);
      return [];
    }
    // Claude Code would go on retrying a rejected key for minutes.
    if (line.error_status === 401) {
      this.#fatalFailure = KEY_REJECTED;
      return [];
    }
    const text = `The model's API failed (${line.error_status ?? 'no answer'}). Trying again, attempt ${line.attempt}.`;
    return [{ type: 'message', data: { role: 'system', text } }];
  }

  #failure(exitCode: number): Failure | undefined {
    const result = this.#result;
    if (!result) return exitedEarly('Claude Code', exitCode, this.#lastStderr);
    if (result.subtype === 'error_max_turns') return OUT_OF_TURNS;
    if (!result.is_error) return undefined;
    if (result.api_error_status === 401 || result.result.includes('/login')) return KEY_REJECTED;
    return {
      code: 'harness_failed',
      message: `Claude Code failed: ${result.result || result.errors.join(' ') || result.subtype}`,
    };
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
      const text = typeof parts === 'string' ? parts : partsAsText(parts);
      return [{ type: 'tool_result', data: { tool_use_id, content: text, is_error } }];
    }
    default:
      return [];
  }
}
