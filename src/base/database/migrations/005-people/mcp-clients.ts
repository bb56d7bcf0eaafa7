export const mcpClients = `
create table mcp_clients (
  id text primary key references api_keys (id) on delete cascade,
  workspace_id text not null references workspaces (id),
  oauth_client_id text not null,
  published_by text,
  redirect_uri text not null,
  active_at bigint
);
create index mcp_clients_by_workspace on mcp_clients (workspace_id, id);
create index api_keys_of_mcp_clients on api_keys (expires_at) where kind = 'mcp_client';

create table mcp_client_tokens (
  id text primary key,
  key_id text not null references api_keys (id) on delete cascade,
  kind text not null,
  code_challenge text,
  expires_at bigint not null,
  spent_at bigint
);
create index mcp_client_tokens_by_key on mcp_client_tokens (key_id, kind, spent_at);
create index mcp_client_tokens_by_expiry on mcp_client_tokens (expires_at);
`;
