import type { Database } from '../database.ts';
import { runScript } from './script.ts';

/** Each subject's `rows.ts` says what its columns mean. */
const SCRIPT = `
alter table sessions add column
  prepared_at bigint;
alter table sessions add column
  preparing_by text;
alter table sessions add column
  kept_since bigint;
alter table receipts add column
  selection text;
alter table sessions add column
  user_instructions text;
alter table sessions add column
  is_cloned integer not null default 0;
alter table sessions add column
  has_begun_setup integer not null default 0;
alter table sessions add column
  setup_result_id text;
create index sessions_by_setup_result on sessions (setup_result_id) where setup_result_id is not null;

create table setup_results (
  id text primary key,
  workspace_id text not null references workspaces (id),
  key text,
  kind text not null,
  environment_name text not null,
  file_bytes bigint not null,
  file_count integer not null,
  disk_bytes bigint not null,
  needs_spare integer not null,
  created_at bigint not null,
  used_at bigint not null
);
create index setup_results_by_key on setup_results (workspace_id, key);

alter table sessions add column
  git_author text;

create table session_branches (
  session_id text not null references sessions (id),
  repository text not null,
  name text not null,
  proposed_commit text,
  pull_request_url text,
  created_at bigint not null,
  primary key (session_id, repository, name)
);
`;

export function dailyWork(db: Database): Promise<void> {
  return runScript(db, SCRIPT);
}
