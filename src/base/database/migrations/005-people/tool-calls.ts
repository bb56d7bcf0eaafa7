export const toolCalls = `
create table tool_calls (
  id text primary key,
  workspace_id text not null,
  created_at bigint not null,
  tool text not null,
  toolkit text,
  is_write integer not null,
  via text not null,
  account_id text,
  person_id text,
  user_id text,
  session_id text,
  session_owner_id text,
  run_id text,
  tool_session_id text,
  key_id text,
  approval_id text,
  sealed_arguments text,
  sealed_targets text,
  has_unknown_target integer not null default 0,
  outcome text not null,
  code text,
  duration_ms integer,
  later_refusals integer not null default 0
);
create index tool_calls_with_arguments on tool_calls (created_at) where sealed_arguments is not null;
create index tool_calls_without_arguments on tool_calls (created_at) where sealed_arguments is null;

create table tool_call_targets (
  digest text not null,
  call_id text not null references tool_calls (id) on delete cascade,
  primary key (call_id, digest)
);

create table target_keys (
  workspace_id text primary key references workspaces (id),
  sealed_key text not null
);
`;
