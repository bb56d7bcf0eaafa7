// The one plugin that opencode loads. Over the protocol, opencode has no limit on turns, gives only the tokens of its
// last answer, and does not say that a key was rejected.
import { existsSync } from 'node:fs';
import { type Line, notifyRunner, PRINT } from './lines.ts';

export interface OpencodeOptions {
  /** The first that exists is read, as opencode itself would do. */
  instructions: string[];
  maxTurns: number | undefined;
  keyVariable: string;
}

interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

interface Event {
  type: string;
  properties: {
    part?: { type: string; tokens: Tokens };
    error?: { name: string; data?: { statusCode?: number } };
  };
}

export default async function adapter(_context: unknown, options: OpencodeOptions): Promise<object> {
  const { instructions, maxTurns, keyVariable } = options;
  const report = (line: Line): void => notifyRunner(PRINT, line);
  let turns = 0;

  // opencode has found its own folders by now, and the programs that it starts need the usual ones.
  for (const name of ['XDG_CONFIG_HOME', 'XDG_CACHE_HOME']) {
    process.env[name] = process.env[`TOLLGATE_${name}`];
  }

  async function config(settings: { instructions?: string[] }): Promise<void> {
    settings.instructions = instructions.filter((path) => existsSync(path)).slice(0, 1);
  }

  async function event({ event: { type, properties } }: { event: Event }): Promise<void> {
    const { part, error } = properties;
    if (error?.name === 'ProviderAuthError' || error?.data?.statusCode === 401) {
      report({ type: 'key_rejected', variable: keyVariable });
    }
    if (type !== 'message.part.updated' || part?.type !== 'step-finish') return;
    const { input, output, reasoning, cache } = part.tokens;
    const tokens = {
      input_tokens: input,
      output_tokens: output + reasoning,
      cache_read_tokens: cache.read,
      cache_write_tokens: cache.write,
    };
    report({ type: 'usage', tokens });
  }

  async function beforeTurn(): Promise<void> {
    if (++turns <= (maxTurns ?? Infinity)) return;
    report({ type: 'stopped', reason: 'max_turn_requests' });
    throw new Error('The run has no turn left.');
  }

  return process.argv.includes('acp')
    ? { config, event, 'experimental.chat.messages.transform': beforeTurn }
    : { config };
}
