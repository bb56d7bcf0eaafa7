import { z } from 'zod';

declare module '../../base/parts.ts' {
  interface AllParts {
    mcpSettings: z.output<typeof mcpSettingsSchema>;
  }
}

const absolutePath = z.string().startsWith('/', 'must be an absolute path.');
const upToADay = z.number().positive().max(86_400);

const commandSchema = z.strictObject({
  command: z.array(z.string()).min(1).describe('The program and its first arguments'),
  folders: z
    .array(absolutePath)
    .default([])
    .describe('Folders of the server that it may read, such as a virtual environment'),
});

/** The `[mcp_servers]` table of tollgate.toml. */
export const mcpSettingsSchema = z
  .strictObject({
    refresh_minutes: z
      .number()
      .positive()
      .max(100_000)
      .default(60)
      .describe('How often a connected server is asked for its tools again'),
    packages: z
      .strictObject({
        idle_minutes: z
          .number()
          .positive()
          .max(100_000)
          .default(5)
          .describe('How long an unused one keeps running'),
        max_running: z
          .int()
          .positive()
          .max(1000)
          .default(32)
          .describe('Their sandboxes that run at once, on one replica'),
        start_seconds: upToADay.default(60).describe('How long one may take to answer its first message'),
        call_seconds: upToADay
          .default(120)
          .describe('How long a call may go with no result and no report of progress'),
      })
      .prefault({})
      .describe('The servers that run in sandboxes'),
    browser: z
      .strictObject({
        chromium: absolutePath
          .optional()
          .describe('The path of its Chromium, if that is not on the PATH of a sandbox'),
        folders: z
          .array(absolutePath)
          .default([])
          .describe('Folders of the server that it may read, such as that of a Chromium outside /usr'),
      })
      .prefault({})
      .describe('The browser of the playwright toolkit'),
    commands: z
      .record(z.string().regex(/^\w[\w.-]{0,99}$/, 'must be a name such as mcp-server-time.'), commandSchema)
      .default({})
      .describe('Installed servers that an admin may import with mcp_command, by name'),
  })
  .describe('The MCP servers that serve as toolkits');
