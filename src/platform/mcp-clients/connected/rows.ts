/**
 * One consent to one MCP client. Its row in `api_keys` has the same id, and says what the client is called, whose it
 * is, when it ends and, as its subject, which environment it opens. Nobody is shown that key's value.
 */
export interface McpClientRow {
  id: string;
  workspace_id: string;
  /** OAuth's `client_id`, which all the users of one program may share. */
  oauth_client_id: string;
  /** The host that publishes its metadata document. Null if it registered itself. */
  published_by: string | null;
  /** Where the browser took the code. */
  redirect_uri: string;
  /** When it last got tokens. Null until it has exchanged its code. */
  active_at: number | null;
}

export interface McpClientTokenRow {
  /** The token's hash. */
  id: string;
  key_id: string;
  kind: 'code' | 'access' | 'refresh';
  /** Of a code: the hash that PKCE's verifier must have. */
  code_challenge: string | null;
  expires_at: number;
  /** When a code or a refresh token was used or replaced. The row stays, so that a second use is noticed. */
  spent_at: number | null;
}

declare module '../../../base/database/tables.ts' {
  interface Tables {
    mcp_clients: McpClientRow;
    mcp_client_tokens: McpClientTokenRow;
  }
}
