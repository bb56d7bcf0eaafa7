export const owners = `
alter table sessions add column
  person_id text;
alter table sessions add column
  acting_person_id text;
alter table sessions add column
  has_personal_accounts integer not null default 0;
create index sessions_by_person on sessions (person_id, id) where person_id is not null;

create table session_shares (
  session_id text not null references sessions (id),
  shared_with text not null,
  access text not null,
  created_at bigint not null,
  primary key (session_id, shared_with)
);
create index session_shares_by_person on session_shares (shared_with, session_id);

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
