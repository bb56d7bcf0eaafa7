import type { Client } from '../../client/client.ts';
import type { ToolInfo } from '../../client/tools.ts';
import { TriggersClient } from '../../client/triggers.ts';
import { withClient } from '../connection.ts';
import { plain, print } from '../terminal.ts';
import { type OutputOptions, printJson } from './output.ts';

export function withTriggers<Result>(
  options: OutputOptions,
  work: (triggers: TriggersClient, client: Client) => Promise<Result>,
): Promise<Result> {
  return withClient(options, (client) => work(new TriggersClient(client.http), client));
}

/** Prints the result with `--json`, and otherwise the sentence. */
export function report({ json }: OutputOptions, result: unknown, sentence: string): void {
  if (json) printJson(result);
  else print(plain(sentence));
}

/** A trigger's config and fields are listed and typed in as a tool's arguments are. */
export function asArguments(schema: Record<string, unknown>): ToolInfo {
  return { input_parameters: schema } as ToolInfo;
}
