export const owners = `
alter table sessions add column
  person_id text;
alter table sessions add column
  acting_person_id text;
alter table sessions add column
  has_personal_accounts integer not null default 0;
create index sessions_by_person on sessions (person_id, id) where person_id is not null;

alter table tool_sessions add column
  person_id text;
create index tool_sessions_by_person on tool_sessions (person_id) where person_id is not null;

alter table runs add column
  person_id text;
alter table triggers add column
  person_id text;
alter table approvals add column
  person_id text;
`;
