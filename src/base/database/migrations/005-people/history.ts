export const history = `
create table history (
  id text primary key,
  workspace_id text not null references workspaces (id),
  created_at bigint not null,
  subject_type text not null,
  subject_id text not null,
  subject_name text not null,
  action text not null,
  details text not null,
  person_id text,
  key_id text,
  key_name text
);
create index history_by_workspace on history (workspace_id, id);
create index history_by_age on history (created_at);
`;
