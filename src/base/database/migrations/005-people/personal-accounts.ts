export const personalAccounts = `
alter table accounts add column
  person_id text;
create index accounts_by_person on accounts (person_id) where person_id is not null;

alter table people add column
  has_personal_accounts integer not null default 0;
`;
