import { readJson } from '../../base/json.ts';
import type { ImportRow } from '../catalog/rows.ts';
import { graphqlToolkit } from '../graphql/toolkit.ts';
import { mcpToolkit } from '../mcp-servers/toolkit.ts';
import { storedToolkit } from '../openapi/toolkit.ts';
import { lazily } from '../toolkit/schema.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';

/** The toolkit of a stored import. Its tools and details are parsed when they are first needed. */
export function toolkitOf({ kind, about, tool_count, tools, details }: ImportRow): Toolkit {
  const stored = {
    about: readJson(about),
    kind: 'imported' as const,
    toolCount: tool_count,
    readTools: () => readJson(tools),
    readDetails: lazily(() => readJson(details)),
  };
  if (kind === 'graphql') return graphqlToolkit(stored);
  return kind === 'mcp' || kind === 'mcp_package' ? mcpToolkit(stored) : storedToolkit(stored);
}
