export const callFiling = `
alter table tool_calls add column
  batch bigint;
alter table tool_calls add column
  filed_as text;
create index tool_calls_to_file on tool_calls (id) where batch is null;
create index tool_calls_by_batch on tool_calls (workspace_id, batch, id) where batch is not null;
create index tool_calls_by_kind on tool_calls (filed_as) where filed_as is not null;
create index tool_calls_by_session on tool_calls (session_id, filed_as)
  where filed_as is not null and session_id is not null;
create index tool_calls_by_person on tool_calls (person_id, filed_as)
  where filed_as is not null and person_id is not null;
create index tool_calls_by_session_owner on tool_calls (session_owner_id, filed_as)
  where filed_as is not null and session_owner_id is not null;
create index tool_calls_by_account on tool_calls (account_id, filed_as)
  where filed_as is not null and account_id is not null;
create index tool_calls_by_user on tool_calls (user_id, filed_as)
  where filed_as is not null and user_id is not null;

alter table tool_call_targets add column
  filed_as text;
create index tool_call_targets_by_kind on tool_call_targets (digest, filed_as) where filed_as is not null;
alter table tool_call_targets add column
  person_id text;
alter table tool_call_targets add column
  session_owner_id text;
create index tool_call_targets_by_person on tool_call_targets (digest, person_id, filed_as)
  where person_id is not null;
create index tool_call_targets_by_session_owner on tool_call_targets (digest, session_owner_id, filed_as)
  where session_owner_id is not null;

create table tool_call_kinds (
  id text primary key,
  workspace_id text not null references workspaces (id),
  toolkit text,
  tool text not null,
  is_write integer not null,
  has_unknown_target integer not null,
  outcome text not null
);
create index tool_call_kinds_by_workspace on tool_call_kinds (workspace_id);

create table tool_call_batches (
  workspace_id text primary key references workspaces (id),
  newest bigint not null
);

create table tool_call_counts (
  workspace_id text not null references workspaces (id),
  day bigint not null,
  toolkit text not null,
  person_id text not null,
  is_metered integer not null,
  session_id text not null,
  environment_name text not null,
  calls bigint not null,
  primary key (workspace_id, day, toolkit, person_id, is_metered, session_id, environment_name)
);
`;
