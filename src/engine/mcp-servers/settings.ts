import { z } from 'zod';

declare module '../../base/parts.ts' {
  interface AllParts {
    mcpSettings: z.output<typeof mcpSettingsSchema>;
  }
}

/** The `[mcp_servers]` table of tollgate.toml. */
export const mcpSettingsSchema = z
  .strictObject({
    refresh_minutes: z
      .number()
      .positive()
      .max(100_000)
      .default(60)
      .describe('How often a connected server is asked for its tools again'),
  })
  .describe('The MCP servers that serve as toolkits');
