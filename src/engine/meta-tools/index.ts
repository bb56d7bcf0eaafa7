import { getToolSchemas } from './get-tool-schemas.ts';
import { manageConnections } from './manage-connections.ts';
import type { MetaTool } from './meta-tool.ts';
import { multiExecute } from './multi-execute.ts';
import { searchTools } from './search-tools.ts';

export const META_TOOLS: MetaTool[] = [searchTools, getToolSchemas, manageConnections, multiExecute];
