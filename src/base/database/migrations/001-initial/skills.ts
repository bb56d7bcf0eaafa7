export const skills = `
create table skills (
  id text primary key,
  workspace_id text not null references workspaces (id),
  name text not null,
  markdown text not null,
  card text not null,
  plan text not null,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, name)
);
create index skills_by_workspace on skills (workspace_id, id);
`;
