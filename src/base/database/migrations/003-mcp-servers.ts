import type { Database } from '../database.ts';
import { runScript } from './script.ts';

/** Each subject's `rows.ts` says what its columns mean. */
const SCRIPT = `
alter table imports add column
  sealed_options text;
alter table imports add column
  listed_by text;
alter table imports add column
  waiting text;
alter table imports add column
  gone text;
alter table imports add column
  problem text;
alter table imports add column
  listed_at bigint;
alter table imports add column
  refresh_at bigint;
update imports set listed_at = updated_at, refresh_at = updated_at where kind = 'mcp' and status = 'ready';
create index imports_to_refresh on imports (refresh_at) where refresh_at is not null;

create table import_files (
  id text primary key references imports (id) on delete cascade,
  workspace_id text not null references workspaces (id),
  size integer not null,
  content text not null
);
create index import_files_by_workspace on import_files (workspace_id, size);

create table tool_lists (
  id text primary key references accounts (id) on delete cascade,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  slug text not null,
  revision text not null,
  tool_count integer not null,
  size integer not null,
  report text not null,
  waiting text,
  gone text,
  problem text,
  listed_at bigint,
  refresh_at bigint,
  created_at bigint not null,
  tools text not null,
  details text not null
);
create index tool_lists_by_user on tool_lists (workspace_id, user_id, slug);
create index tool_lists_by_toolkit on tool_lists (workspace_id, slug);
create index tool_lists_to_refresh on tool_lists (refresh_at);

create table browsers (
  id text primary key,
  instance_id text not null,
  used_at bigint not null
);
create index browsers_by_use on browsers (used_at);

create table server_reviews (
  workspace_id text not null references workspaces (id),
  slug text not null,
  is_followed integer not null,
  accepted text not null,
  primary key (workspace_id, slug)
);
`;

export function mcpServers(db: Database): Promise<void> {
  return runScript(db, SCRIPT);
}
