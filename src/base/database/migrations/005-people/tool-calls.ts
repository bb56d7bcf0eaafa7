export const toolCalls = `
create table tool_calls (
  id text primary key,
  workspace_id text not null references workspaces (id),
  created_at bigint not null,
  tool text not null,
  toolkit text,
  is_write integer not null,
  via text not null,
  account_id text,
  person_id text,
  user_id text,
  session_id text,
  run_id text,
  tool_session_id text,
  key_id text,
  approval_id text,
  sealed_arguments text,
  outcome text not null,
  code text,
  duration_ms integer
);
create index tool_calls_by_workspace on tool_calls (workspace_id, id);
`;
