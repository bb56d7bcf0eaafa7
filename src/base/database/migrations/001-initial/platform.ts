export const platform = `
create table secrets (
  id text primary key,
  workspace_id text not null references workspaces (id),
  name text not null,
  sealed_value text not null,
  bindings text not null,
  placeholder text not null,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, name)
);
create index secrets_by_workspace on secrets (workspace_id, id);

create table retired_secrets (
  id text primary key,
  secret_id text not null references secrets (id) on delete cascade,
  sealed_value text not null,
  created_at bigint not null
);
create index retired_secrets_by_secret on retired_secrets (secret_id);
create index retired_secrets_by_age on retired_secrets (created_at);

create table environments (
  id text primary key,
  workspace_id text not null references workspaces (id),
  name text not null,
  version integer not null,
  config text not null,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, name)
);
create index environments_by_workspace on environments (workspace_id, id);

create table sessions (
  id text primary key,
  workspace_id text not null references workspaces (id),
  environment_id text not null,
  environment_version integer not null,
  environment text not null,
  status text not null,
  next_status text,
  failure_code text,
  run_id text,
  conversation_id text not null,
  placeholders text not null,
  tool_session_id text,
  sealed_tool_key text,
  hosted_mcp_url text,
  sealed_session_key text,
  tool_calls bigint not null,
  tool_call_cap bigint not null,
  tool_call_micros_per_1k bigint not null,
  sandbox_micros_per_hour bigint not null,
  sandbox_ms bigint not null,
  busy_since bigint,
  unbilled_since bigint,
  budget_micros bigint,
  budget_reached_at bigint,
  input_tokens bigint not null,
  output_tokens bigint not null,
  cache_read_tokens bigint not null,
  cache_write_tokens bigint not null,
  last_seq bigint not null,
  created_at bigint not null,
  updated_at bigint not null,
  cleaned_at bigint,
  pruned_at bigint
);
create index sessions_by_workspace on sessions (workspace_id, id);
create index sessions_by_cleaning on sessions (workspace_id, cleaned_at);
create index sessions_by_status on sessions (status, updated_at) where cleaned_at is null;
create index sessions_to_prune on sessions (cleaned_at) where cleaned_at is not null and pruned_at is null;
create index sessions_at_work on sessions (busy_since) where busy_since is not null;
create index sessions_unbilled on sessions (unbilled_since) where unbilled_since is not null and busy_since is null;

create table hosted_deletions (
  id text primary key,
  origin text not null,
  attempts integer not null,
  due_at bigint not null
);
create index hosted_deletions_due on hosted_deletions (due_at);

create table runs (
  id text primary key,
  session_id text not null references sessions (id),
  status text not null,
  prompt text not null,
  output text,
  error_code text,
  error_message text,
  created_at bigint not null,
  finished_at bigint
);
create index runs_by_session on runs (session_id, id);

create table events (
  session_id text not null references sessions (id),
  seq bigint not null,
  type text not null,
  run_id text,
  data text not null,
  created_at bigint not null,
  primary key (session_id, seq)
);

create table leases (
  id text primary key,
  session_id text not null references sessions (id),
  instance_id text not null,
  kind text not null,
  stop_reason text,
  created_at bigint not null
);
create index leases_by_session on leases (session_id);
create index leases_by_instance on leases (instance_id);

create table egress (
  session_id text not null references sessions (id),
  id text not null,
  method text not null,
  host text not null,
  port integer not null,
  path text not null,
  verdict text not null,
  code text,
  status integer,
  secrets text not null,
  created_at bigint not null,
  primary key (session_id, id)
);
create index egress_by_age on egress (created_at);
`;
