export const endpoint = `
alter table tool_sessions add column
  environment_id text references environments (id) on delete cascade;
alter table tool_sessions add column
  key_id text references api_keys (id) on delete cascade;
create index tool_sessions_by_environment on tool_sessions (environment_id) where environment_id is not null;
create index tool_sessions_by_key on tool_sessions (key_id) where key_id is not null;

alter table approvals add column
  environment_name text;
alter table approvals add column
  client_name text;

create table endpoint_days (
  id text primary key,
  workspace_id text not null references workspaces (id),
  created_at bigint not null,
  day bigint not null,
  environment_name text not null,
  holder_id text not null,
  micros_per_1k bigint not null,
  calls integer not null,
  charged_calls integer not null,
  taken_back integer not null default 0
);
create index endpoint_days_by_day on endpoint_days (day);
create index endpoint_days_by_workspace on endpoint_days (workspace_id, day);
create index endpoint_days_uncharged on endpoint_days (id) where calls != charged_calls;
`;
