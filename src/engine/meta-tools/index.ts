import type { Parts } from '../../base/parts.ts';
import type { Options } from '../tool-sessions/settings.ts';
import { getToolSchemas } from './get-tool-schemas.ts';
import { manageConnections } from './manage-connections.ts';
import type { MetaTool } from './meta-tool.ts';
import { multiExecute } from './multi-execute.ts';
import { searchTools } from './search-tools.ts';
import { waitForConnections } from './wait-for-connections.ts';
import { remoteBash, remoteWorkbench } from './workbench.ts';

export const IN_SANDBOX = [remoteWorkbench, remoteBash];

/** Filters never remove a meta tool. Each follows its own switch. */
const SWITCHES = new Map<MetaTool, (options: Options) => boolean>([
  [searchTools, ({ search }) => search.enable],
  [getToolSchemas, ({ search, execute }) => search.enable || execute.enable_multi_execute],
  [manageConnections, ({ manage_connections }) => manage_connections.enable],
  [
    waitForConnections,
    ({ manage_connections: { enable, enable_wait_for_connections } }) =>
      enable && enable_wait_for_connections,
  ],
  [multiExecute, ({ execute }) => execute.enable_multi_execute],
  [remoteWorkbench, ({ workbench }) => workbench.enable],
  [remoteBash, ({ workbench }) => workbench.enable],
]);

export const META_TOOLS: MetaTool[] = [...SWITCHES.keys()];

/** The meta tools that the settings switch on, whether or not this server can run them. */
export function switchedOn({ options }: { options: Options }): MetaTool[] {
  return META_TOOLS.filter((tool) => SWITCHES.get(tool)?.(options));
}

/** Why this server cannot run the tool. Undefined if it can. */
export async function whyUnavailable(
  { workbenches }: Parts<'workbenches'>,
  tool: MetaTool,
): Promise<string | undefined> {
  const problem = IN_SANDBOX.includes(tool) ? await workbenches.availability.problem() : undefined;
  return problem && `${tool.slug} cannot run on this server. ${problem}`;
}

export async function metaToolsOf(
  parts: Parts<'workbenches'>,
  session: { options: Options },
): Promise<MetaTool[]> {
  const tools = switchedOn(session);
  const obstacles = await Promise.all(tools.map((tool) => whyUnavailable(parts, tool)));
  return tools.filter((_, at) => !obstacles[at]);
}
