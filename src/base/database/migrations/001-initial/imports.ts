export const imports = `
create table imports (
  id text primary key,
  workspace_id text not null references workspaces (id),
  slug text not null,
  revision text not null,
  kind text not null,
  status text not null,
  url text,
  registered_uri text,
  tool_count integer not null,
  size integer not null,
  created_at bigint not null,
  updated_at bigint not null,
  about text not null,
  report text not null,
  tools text not null,
  details text not null,
  unique (workspace_id, slug)
);
create index imports_by_workspace on imports (workspace_id, id);
`;
