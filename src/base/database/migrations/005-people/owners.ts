export const owners = `
alter table sessions add column
  person_id text;
alter table sessions add column
  acting_person_id text;
alter table sessions add column
  has_personal_accounts integer not null default 0;
alter table sessions add column
  was_shared_to_work integer not null default 0;
alter table sessions add column
  is_held_by_admin integer not null default 0;
alter table sessions add column
  admin_budget_micros bigint;
alter table sessions add column
  cap_before_member bigint;
update sessions set admin_budget_micros = budget_micros where budget_micros is not null;
update sessions set is_held_by_admin = 1 where held_at is not null;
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
alter table approvals add column
  decided_by_person_id text;
alter table receipts add column
  person_id text;
alter table setup_results add column
  person_id text;
`;
