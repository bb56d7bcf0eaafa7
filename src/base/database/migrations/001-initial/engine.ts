export const engine = `
create table auth_configs (
  id text primary key,
  workspace_id text not null references workspaces (id),
  toolkit text not null,
  name text not null,
  auth_scheme text not null,
  is_managed integer not null,
  is_enabled integer not null,
  is_for_sessions integer not null,
  scopes text,
  sealed_client text,
  created_at bigint not null,
  updated_at bigint not null
);
create index auth_configs_by_toolkit on auth_configs (workspace_id, toolkit, id);

create table accounts (
  id text primary key,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  toolkit text not null,
  alias text,
  auth_config_id text not null references auth_configs (id) on delete cascade,
  auth_scheme text not null,
  status text not null,
  status_reason text,
  sealed_credential text,
  credential_version integer not null,
  refresh_at bigint,
  refreshing_until bigint,
  scopes text,
  user_info text,
  connected_at bigint,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, user_id, toolkit, alias)
);
create index accounts_by_user on accounts (workspace_id, user_id, id);
create index accounts_by_workspace on accounts (workspace_id, id);
create index accounts_by_update on accounts (workspace_id, updated_at, id);
create index accounts_by_auth_config on accounts (auth_config_id);
create index accounts_never_connected on accounts (updated_at) where connected_at is null;

create table links (
  id text primary key,
  workspace_id text not null references workspaces (id),
  account_id text not null references accounts (id) on delete cascade,
  sealed_token text not null,
  agent_id text,
  asker text not null,
  needs_sign_in integer not null,
  callback_url text,
  scopes text,
  state_hash text unique,
  sealed_flow text,
  created_at bigint not null,
  expires_at bigint not null
);
create index links_by_account on links (account_id);
create index links_by_agent on links (agent_id);
create index links_by_expiry on links (expires_at);

create table tool_sessions (
  id text primary key,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  owner_id text unique,
  config text not null,
  config_version integer not null,
  created_at bigint not null
);

create table tool_session_versions (
  tool_session_id text not null references tool_sessions (id) on delete cascade,
  version integer not null,
  config text not null,
  created_at bigint not null,
  primary key (tool_session_id, version)
);

create table results (
  id text primary key,
  tool_session_id text not null references tool_sessions (id) on delete cascade,
  created_at bigint not null,
  size bigint not null,
  sealed_data text not null
);
create index results_by_session on results (tool_session_id, id);
create index results_by_age on results (created_at);

create table keyed_calls (
  id text primary key,
  request_hash text not null,
  created_at bigint not null,
  sealed_reply text
);
create index keyed_calls_by_age on keyed_calls (created_at);
`;
