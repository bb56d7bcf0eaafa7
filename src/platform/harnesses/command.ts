import { invalidField } from '../../base/errors.ts';
import type { Harness, HarnessEvent, HarnessResult, RunReader } from './harness.ts';
import { parseMcpRule } from './permissions.ts';

/** Any program as an agent. What it prints is the transcript and the output; its exit code is the verdict. */
export const commandHarness: Harness = {
  check({ command, model, max_turns, permissions }) {
    if (!command) {
      throw invalidField(
        'command',
        'is missing. With harness = "command", add one such as: command = ["node", "agent.mjs"]',
      );
    }
    for (const [key, value] of Object.entries({ model, max_turns })) {
      if (value !== undefined) {
        throw invalidField(key, 'has no effect on a command. Remove it, and pass the value in env.');
      }
    }
    const rule = [...(permissions?.allow ?? []), ...(permissions?.deny ?? [])].find(
      (text) => !parseMcpRule(text),
    );
    if (rule) {
      throw invalidField(
        'permissions',
        `has the rule "${rule}", but only mcp__ rules can be held against a command. Remove it.`,
      );
    }
  },
  launch: ({ command = [] }) => ({ command, env: {} }),
  createReader: (maxOutputLength) => new CommandReader(maxOutputLength),
};

class CommandReader implements RunReader {
  readonly shouldStop = false;
  /** Small enough that a message fits an event whole, however much of it needs escaping. */
  readonly maxReadLength = 16_000;
  readonly #maxOutputLength: number;
  #output = '';
  #lastStderr = '';

  constructor(maxOutputLength: number) {
    this.#maxOutputLength = maxOutputLength;
  }

  read(stream: 'stdout' | 'stderr', lines: string): HarnessEvent[] {
    if (stream === 'stderr') this.#lastStderr = lines.trimEnd().split('\n').at(-1)?.slice(0, 500) ?? '';
    else if (this.#output.length < this.#maxOutputLength) this.#output += lines;
    const text = lines.replace(/\n$/, '');
    return [{ type: 'message', data: { role: stream === 'stdout' ? 'assistant' : 'system', text } }];
  }

  finish(exitCode: number): HarnessResult {
    const message = `The command exited with code ${exitCode}${this.#lastStderr ? `: ${this.#lastStderr}` : '.'}`;
    return {
      output: this.#output.slice(0, this.#maxOutputLength).trimEnd(),
      failure: exitCode === 0 ? undefined : { code: 'harness_failed', message },
      tokens: undefined,
    };
  }
}
