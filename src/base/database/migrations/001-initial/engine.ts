export const engine = `
create table accounts (
  id text primary key,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  toolkit text not null,
  alias text,
  auth_scheme text not null,
  status text not null,
  sealed_credential text,
  user_info text,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, user_id, toolkit, alias)
);
create index accounts_by_user on accounts (workspace_id, user_id, id);

create table tool_sessions (
  id text primary key,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  owner_id text unique,
  config text not null,
  config_version integer not null,
  created_at bigint not null
);
`;
