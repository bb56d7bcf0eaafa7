// A plugin for opencode. Over the protocol, opencode has no limit on turns, gives only the tokens of its
// last answer, and does not say that a key was rejected.
import { type Line, notifyClient, PRINT } from './acp-lines.ts';

export interface AdapterOptions {
  isRun: boolean;
  deniedTools: string[];
  maxTurns: number | undefined;
  keyVariable: string | undefined;
  /** The variables that the launcher changed, as the sandbox has them. */
  usualFolders: Record<string, string>;
}

interface Config {
  permission?: object;
  agent?: Record<string, { permission?: object }>;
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

export default async function adapter(_context: unknown, options: AdapterOptions): Promise<object> {
  const { isRun, deniedTools, maxTurns, keyVariable, usualFolders } = options;
  const report = (line: Line): void => notifyClient(PRINT, line);
  let turns = 0;

  // opencode has found its own folders by now, and the programs that it starts need the usual ones.
  Object.assign(process.env, usualFolders);

  /** The rules of a project's subagent outrank those in the settings, so the environment's are applied here too. */
  async function beforeTool({ tool }: { tool: string }): Promise<void> {
    if (deniedTools.includes(tool)) throw new Error('The permissions of this environment deny this tool.');
  }

  /** Nobody is there to ask, so what a project wants to be asked about is refused. */
  async function config(settings: Config): Promise<void> {
    for (const holder of [settings, ...Object.values(settings.agent ?? {})]) {
      holder.permission &&= JSON.parse(JSON.stringify(holder.permission), (_key, verdict) =>
        verdict === 'ask' ? 'deny' : verdict,
      );
    }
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

  return {
    'tool.execute.before': beforeTool,
    ...(isRun && { config, event, 'experimental.chat.messages.transform': beforeTurn }),
  };
}
