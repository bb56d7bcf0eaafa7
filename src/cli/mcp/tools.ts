import { ApiError } from '../../client/api-error.ts';
import type { Tollgate } from '../../client/index.ts';
import type { ToolSessionSettings } from '../../engine/tool-sessions/settings.ts';
import type { ToolSettings } from '../../platform/integrations/tool-settings.ts';
import type { GlobalOptions } from '../connection.ts';
import { CliError } from '../exit.ts';

/** Which tools `tollgate mcp` gives. */
export interface McpOptions extends GlobalOptions {
  environment?: string;
  toolkit?: string[];
  readOnly?: boolean;
}

export async function toolsOfEnvironment(
  client: Tollgate,
  name: string,
): Promise<{ url: string; settings: ToolSettings }> {
  const { mcp_url: url, config } = await client.environments.get(name);
  const settings = config.tools?.composio;
  if (url && settings) return { url, settings };
  throw new CliError(
    `The environment "${name}" has no [tools.composio]. Add it, or leave out --environment.`,
  );
}

/** A tool session on the workspace's accounts, which only an admin can make. */
export function newToolSession(
  client: Tollgate,
  { toolkit: toolkits, readOnly }: McpOptions,
  saved?: ToolSessionSettings,
): Promise<{ id: string; url: string; key: string }> {
  return client.toolSessions
    .create({ workbench: false, toolkits, tags: readOnly ? ['readOnlyHint'] : undefined, ...saved })
    .catch((error) => {
      if (!(error instanceof ApiError && error.status === 403)) throw error;
      throw new CliError(
        'A member gets the tools of an environment. Add --environment NAME, with one from: tollgate env list',
      );
    });
}
