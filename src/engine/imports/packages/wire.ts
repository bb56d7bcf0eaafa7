import { z } from 'zod';
import { hostPattern } from '../../../base/hosts.ts';
import { credentialHeader } from '../../../egress/bindings.ts';

const variableName = z.string().regex(/^[A-Za-z_]\w{0,99}$/, 'must be a name such as TAVILY_API_KEY.');
const plainText = z
  .string()
  .max(4000)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL character.');

/** The fields of an import that are for a server which runs in a sandbox. */
export const packageFields = {
  mcp_package: z
    .string()
    .trim()
    .min(1)
    .max(300)
    .optional()
    .describe('An npm package that is an MCP server, such as tavily-mcp@0.2.22'),
  bin: z.string().min(1).max(200).optional().describe("Which of the package's programs, if it has several"),
  mcp_command: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .optional()
    .describe('The name of a command in [mcp_servers.commands] of tollgate.toml'),
  mcp_servers: z
    .union([z.string().max(100_000), z.looseObject({})])
    .optional()
    .describe(
      "The mcpServers snippet of a server's README, as an object or as text. A key in it is not kept",
    ),
  server_name: z.string().max(200).optional().describe('Which server of mcp_servers, if it has several'),
  key_variable: variableName
    .optional()
    .describe('The variable in which the server expects its key. Without one it needs no account'),
  key_header: credentialHeader
    .optional()
    .describe('The header in which the server sends its key. Authorization and X-API-Key if omitted'),
  hosts: z.array(hostPattern).max(50).optional().describe('All that the server may reach'),
  args: z.array(plainText).max(100).optional().describe("The server's arguments"),
  variables: z
    .record(variableName, plainText)
    .optional()
    .describe('More variables for the server. They are shown to admins, so none may hold a credential'),
};
