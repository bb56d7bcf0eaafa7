export const removal = `
create table stop_orders (
  id text primary key,
  person_id text not null references people (id),
  reason text not null,
  created_at bigint not null
);

create table revocations (
  id text primary key,
  account text not null,
  sealed_credential text not null,
  attempts integer not null,
  due_at bigint not null
);

alter table sessions add column
  sandbox_people text not null default '';
alter table workloads add column
  person_id text;
alter table links add column
  made_by text;
`;
