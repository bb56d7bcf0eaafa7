import type { ReactNode } from 'react';
import type { Environment } from '../../../../src/platform/environments/routes.ts';
import { Copyable } from '../../components/values.tsx';

export function McpUrl({ of: { mcp_url } }: { of: Environment }): ReactNode {
  if (!mcp_url) return null;
  return (
    <section className="card padded stack" aria-label="MCP URL">
      <div className="row">
        <strong>MCP URL</strong>
        <Copyable text={mcp_url} />
      </div>
      <small>
        Paste it into Claude, ChatGPT, VS Code or any MCP client, to use this environment's tools there. A
        saved change holds for the next call.
      </small>
    </section>
  );
}
