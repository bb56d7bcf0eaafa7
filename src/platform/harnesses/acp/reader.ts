import { z } from 'zod';
import type { Failure, HarnessEvent, HarnessResult, RunReader, TokenCounts } from '../harness.ts';
import type { Line } from '../launchers/acp-lines.ts';
import {
  exitedEarly,
  keyRejected,
  MAX_LINE_LENGTH,
  mcpServerFailed,
  OUT_OF_TURNS,
  parseLines,
  sumTokens,
  tokenCount,
} from '../reading.ts';

const shortText = z.string().transform((text) => text.slice(0, 2000));

const lineSchema: z.ZodType<Line> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.enum(['assistant', 'system']), text: z.string() }),
  z.object({ type: z.literal('tool_use'), id: shortText, name: shortText, input: z.unknown() }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: shortText,
    content: z.string(),
    is_error: z.boolean(),
  }),
  z.object({
    type: z.literal('usage'),
    tokens: z.object({
      input_tokens: tokenCount,
      output_tokens: tokenCount,
      cache_read_tokens: tokenCount,
      cache_write_tokens: tokenCount,
    }),
  }),
  z.object({ type: z.literal('stopped'), reason: shortText }),
  z.object({ type: z.literal('failed'), message: shortText }),
  z.object({
    type: z.literal('key_rejected'),
    variable: z
      .string()
      .regex(/^\w{1,100}$/)
      .optional(),
  }),
  z.object({ type: z.literal('mcp_server_failed'), server: z.string().regex(/^[\w-]{1,100}$/) }),
]);

const EARLY_STOPS = new Map([
  ['cancelled', 'it was cancelled'],
  ['max_tokens', "it reached the model's limit on tokens"],
  ['own_limit', 'it reached a limit of its own on turns, or found that it was repeating itself'],
  ['refusal', 'the model refused to go on'],
]);

/** Reads the lines of launchers/acp-client.ts. */
export class AcpReader implements RunReader {
  readonly maxReadLength = MAX_LINE_LENGTH;
  readonly shouldStop = false;
  /** The agent, as a sentence would begin with it. */
  readonly #agent: string;
  #failure: Failure | undefined;
  #isComplete = false;
  #output = '';
  #lastStderr = '';
  #tokens: TokenCounts | undefined;

  constructor(agent: string) {
    this.#agent = agent;
  }

  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[] {
    if (stream === 'stdout') return parseLines(lineSchema, lines).flatMap((line) => this.#take(line) ?? []);
    // The agent's own log does not come here, but only what its launcher has to say.
    const text = lines.trimEnd();
    this.#lastStderr = text.slice(-500);
    return [{ type: 'message', data: { role: 'system', text } }];
  }

  finish(exitCode: number): HarnessResult {
    const unfinished = exitedEarly(this.#agent, exitCode, this.#lastStderr);
    const failure = this.#failure ?? (this.#isComplete ? undefined : unfinished);
    return { output: failure ? '' : this.#output, failure, tokens: this.#tokens };
  }

  #take(line: Line): HarnessEvent | undefined {
    switch (line.type) {
      case 'message':
        if (line.role === 'assistant') this.#output = line.text;
        return { type: line.type, data: { role: line.role, text: line.text } };
      case 'tool_use':
        return { type: line.type, data: { id: line.id, name: line.name, input: line.input ?? {} } };
      case 'tool_result': {
        const { type, ...data } = line;
        return { type, data };
      }
      case 'usage':
        this.#tokens = sumTokens([this.#tokens ?? sumTokens([]), line.tokens]);
        return undefined;
      default:
        if (line.type === 'stopped' && line.reason === 'end_turn') this.#isComplete = true;
        else this.#failure ??= this.#failureOf(line);
        return undefined;
    }
  }

  #failureOf(line: Extract<Line, { type: 'stopped' | `${string}failed` | 'key_rejected' }>): Failure {
    switch (line.type) {
      case 'stopped':
        if (line.reason === 'max_turn_requests') return OUT_OF_TURNS;
        return this.#failed(`stopped early: ${EARLY_STOPS.get(line.reason) ?? line.reason}.`);
      case 'failed':
        return this.#failed(line.message);
      case 'mcp_server_failed':
        return mcpServerFailed(this.#agent, line.server);
      case 'key_rejected':
        if (line.variable)
          return keyRejected(`${this.#agent} has no key that the model's API accepts.`, line.variable);
        return {
          code: 'model_key_rejected',
          message: `${this.#agent} asks for a key or a sign-in. Store its key with "tollgate secrets set NAME", list that name under secrets in the environment, and start a new session.`,
        };
    }
  }

  #failed(predicate: string): Failure {
    return { code: 'harness_failed', message: `${this.#agent} ${predicate}`.trim() };
  }
}
