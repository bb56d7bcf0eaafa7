import type { Options } from '../tool-sessions/settings.ts';
import { getToolSchemas } from './get-tool-schemas.ts';
import { manageConnections } from './manage-connections.ts';
import type { MetaTool } from './meta-tool.ts';
import { multiExecute } from './multi-execute.ts';
import { searchTools } from './search-tools.ts';
import { waitForConnections } from './wait-for-connections.ts';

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
]);

export const META_TOOLS: MetaTool[] = [...SWITCHES.keys()];

export function metaToolsOf({ options }: { options: Options }): MetaTool[] {
  return META_TOOLS.filter((tool) => SWITCHES.get(tool)?.(options));
}
