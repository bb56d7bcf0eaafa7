export const people = `
create table people (
  id text primary key,
  workspace_id text not null references workspaces (id),
  email text not null,
  name text,
  role text not null,
  created_at bigint not null,
  signed_in_at bigint,
  removed_at bigint
);
create unique index people_by_email on people (email, workspace_id) where removed_at is null;
create index people_by_workspace on people (workspace_id, id);

alter table api_keys add column
  person_id text;
alter table api_keys add column
  standing text;
alter table api_keys add column
  origin text not null default 'made';
alter table api_keys add column
  issuing_people text not null default '';
create index api_keys_by_person on api_keys (person_id) where person_id is not null;
create unique index api_keys_of_sign_in on api_keys (person_id) where origin = 'sign_in';

alter table sign_ins add column
  lasts_while_used integer not null default 0;

create table invitations (
  id text primary key,
  person_id text not null unique references people (id),
  key_id text not null references api_keys (id) on delete cascade,
  expires_at bigint not null
);
create index invitations_by_key on invitations (key_id);
`;
