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
`;
