export const workbenches = `
create table workbenches (
  id text primary key,
  tool_session_id text references tool_sessions (id) on delete set null,
  instance_id text,
  kernel_id text,
  llm_day integer not null,
  llm_calls integer not null,
  created_at bigint not null
);
create index workbenches_by_session on workbenches (tool_session_id);
create index workbenches_held on workbenches (instance_id) where instance_id is not null;

create table late_cells (
  id text primary key,
  tool_session_id text not null references tool_sessions (id) on delete cascade,
  instance_id text not null,
  sealed_reply text,
  created_at bigint not null
);
create index late_cells_by_session on late_cells (tool_session_id);
create index late_cells_by_age on late_cells (created_at);

create table uploads (
  id text primary key,
  workspace_id text not null references workspaces (id),
  tool_session_id text references tool_sessions (id) on delete cascade,
  name text not null,
  created_at bigint not null,
  sealed_base64 text
);
create index uploads_by_session on uploads (tool_session_id, id);
create index uploads_by_age on uploads (created_at);

create table offloads (
  result_id text primary key references results (id) on delete cascade
);
`;
