export const tenancy = `
create table installation (
  name text primary key,
  value text not null
);

create table instances (
  id text primary key,
  url text,
  machine text not null,
  pid integer not null,
  seen_at bigint not null
);

create table workspaces (
  id text primary key,
  name text not null,
  created_at bigint not null
);

create table api_keys (
  id text primary key,
  workspace_id text not null references workspaces (id),
  name text not null,
  kind text not null,
  hash text not null unique,
  subject_id text,
  created_at bigint not null,
  expires_at bigint
);
create index api_keys_by_workspace on api_keys (workspace_id, id) where subject_id is null;
create index api_keys_by_subject on api_keys (subject_id) where subject_id is not null;

create table sign_ins (
  id text primary key,
  key_id text not null references api_keys (id) on delete cascade,
  kind text not null,
  expires_at bigint not null
);
create index sign_ins_by_key on sign_ins (key_id);
create index sign_ins_by_expiry on sign_ins (expires_at);
`;
