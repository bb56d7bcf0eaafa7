// Starts the agent that an environment's `command` names.
import { type AcpOptions, runAgent } from './acp-client.ts';
import { readOptions } from './options.ts';

export interface AnyAgentOptions extends AcpOptions {
  command: string[];
}

await runAgent(readOptions<AnyAgentOptions>());
