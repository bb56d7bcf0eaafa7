export const approvals = `
create table approvals (
  id text primary key,
  workspace_id text not null references workspaces (id),
  tool_session_id text not null,
  owner_id text,
  run_id text,
  open_for text unique,
  tool text not null,
  account_id text,
  account_name text,
  status text not null,
  reason text,
  decided_by text,
  decided_at bigint,
  used_at bigint,
  follow_up_run_id text,
  created_at bigint not null,
  expires_at bigint not null,
  sealed_arguments text not null
);
create index approvals_by_workspace on approvals (workspace_id, id);
create index approvals_by_status on approvals (workspace_id, status, id);
create index approvals_closed on approvals (expires_at) where open_for is null;
create index approvals_by_owner on approvals (owner_id, id);
create index approvals_still_open on approvals (tool_session_id) where open_for is not null;
`;
