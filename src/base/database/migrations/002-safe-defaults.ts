import type { Database } from '../database.ts';
import { runScript } from './script.ts';

/** The account that calls have been going to: the active one that was connected last. */
const accountInUse = (group: string): string => `
  select id from (
    select accounts.id, row_number() over (
      partition by accounts.workspace_id, user_id, ${group}
      order by is_enabled desc, case when status = 'ACTIVE' then 0 else 1 end, connected_at desc, accounts.id desc
    ) as place
    from accounts join auth_configs on auth_configs.id = auth_config_id
    where connected_at is not null
  ) ranked where place = 1
`;

/** They run in this order. Each subject's `rows.ts` says what its columns mean. */
const SCRIPTS = {
  accounts: `
alter table accounts add column
  is_default integer not null default 0;
alter table accounts add column
  is_config_default integer not null default 0;
update accounts set is_default = 1 where id in (${accountInUse('accounts.toolkit')});
update accounts set is_config_default = 1 where id in (${accountInUse('auth_config_id')});
update accounts set user_info = null where user_info = '{"name":"a Google account"}';

alter table accounts add column
  refreshing_by text;
alter table accounts add column
  refresh_sent_at bigint;
create index accounts_awaiting_tokens on accounts (refresh_sent_at) where refresh_sent_at is not null;

alter table links add column
  used_by text;
alter table links add column
  problem text;
update links set state_hash = null, sealed_flow = null;
`,

  // Release 0.1.0 did not record how a call went, or who paused a session. A pause is taken to be a person's.
  approvals: `
alter table approvals add column outcome text;
alter table approvals add column problem text;
update approvals
  set outcome = case when used_at is not null then 'unknown' when open_for is null then 'not_run' else 'waiting' end
  where status = 'approved';
create index approvals_running on approvals (used_at) where outcome = 'running';

alter table sessions add column held_at bigint;
update sessions set held_at = updated_at where status = 'paused' and failure_code is null;
`,

  // Work that a crash left open was timed by the wall clock, which therefore stands in for its server's elapsed time.
  durations: `
alter table instances add column
  elapsed_ms bigint not null default 0;
update instances set elapsed_ms = seen_at;

alter table leases add column
  offset_ms bigint;
update leases set offset_ms = (select sandbox_ms - busy_since from sessions where sessions.id = session_id)
  where kind in ('run', 'exec');

alter table sessions add column
  busy_on text;
alter table sessions add column
  busy_offset_ms bigint not null default 0;
`,

  // SQLite cannot drop a foreign key, so the table is made again.
  egress: `
create table egress_entries (
  owner_id text not null,
  id text not null,
  workload_id text,
  method text not null,
  host text not null,
  port integer not null,
  path text not null,
  verdict text not null,
  code text,
  status integer,
  secrets text not null,
  count bigint,
  created_at bigint not null,
  primary key (owner_id, id)
);
insert into egress_entries
  select session_id, id, null, method, host, port, path, verdict, code, status, secrets, null, created_at from egress;
drop table egress;
alter table egress_entries rename to egress;
create index egress_by_age on egress (created_at);

create table egress_usage (
  payer_id text not null,
  part text not null,
  day integer not null,
  bytes bigint not null,
  created_at bigint not null,
  primary key (payer_id, part, day)
);
create index egress_usage_by_age on egress_usage (created_at);

alter table workloads add column waker_session_id text;
`,

  // SQLite cannot drop a column's "not null", so the two columns of sessions are made again.
  environments: `
alter table sessions rename column environment_id to old_environment_id;
alter table sessions rename column environment_version to old_environment_version;
alter table sessions add column
  environment_id text;
alter table sessions add column
  environment_version integer;
update sessions set environment_id = old_environment_id, environment_version = old_environment_version;
alter table sessions drop column old_environment_id;
alter table sessions drop column old_environment_version;

alter table triggers add column
  version integer not null default 1;
alter table triggers add column
  account_holder text;
update triggers set account_holder = (
  select user_info from trigger_instances join accounts on accounts.id = account_id
  where trigger_instances.id = triggers.instance_id
);

alter table secrets add column
  version integer not null default 1;
alter table skills add column
  version integer not null default 1;
alter table webhooks add column
  version integer not null default 1;
`,

  hosted: `
create table hosted_account_dates (
  workspace_id text not null references workspaces (id),
  account_id text not null,
  created_at text not null,
  primary key (workspace_id, account_id)
);
`,

  keys: `
alter table api_keys add column
  issuers text not null default '';
alter table api_keys add column
  is_of_session integer not null default 0;
update api_keys set is_of_session = 1
where kind = 'session_key' or subject_id in (select id from tool_sessions where owner_id is not null);
drop index api_keys_by_workspace;
create index api_keys_by_workspace on api_keys (workspace_id, is_of_session, id);
`,

  knownValues: `
create table value_changes (
  workspace_id text not null references workspaces (id) on delete cascade,
  seq bigint not null,
  source text not null,
  source_id text not null,
  primary key (workspace_id, seq)
);

create table deleted_secrets (
  id text primary key,
  workspace_id text not null references workspaces (id) on delete cascade,
  name text not null,
  sealed_value text not null,
  created_at bigint not null
);
create index deleted_secrets_by_workspace on deleted_secrets (workspace_id);
create index deleted_secrets_by_age on deleted_secrets (created_at);
`,

  ledger: `
alter table ledger add column
  idempotency_hash text;
create unique index ledger_by_idempotency on ledger (idempotency_hash) where idempotency_hash is not null;
`,

  ownWrites: `
create table open_writes (
  id text primary key,
  workspace_id text not null references workspaces (id),
  toolkit text not null,
  server_id text,
  text_hashes text not null,
  created_at bigint not null
);
create index open_writes_by_toolkit on open_writes (workspace_id, toolkit);

create table own_changes (
  id text primary key,
  hidden_id text,
  hidden_key_hash text,
  hidden_at bigint,
  created_at bigint not null
);
create index own_changes_by_age on own_changes (created_at);

create table held_events (
  id text primary key,
  workspace_id text not null,
  instance_id text not null references trigger_instances (id) on delete cascade,
  toolkit text not null,
  sealed_data text not null,
  waits_for text not null,
  created_at bigint not null
);
create index held_events_by_instance on held_events (instance_id, id);
`,

  results: `
create table result_parts (
  owner_id text not null references results (id) on delete cascade,
  position integer not null,
  sealed_text text not null,
  primary key (owner_id, position)
);

create table keyed_call_parts (
  owner_id text not null references keyed_calls (id) on delete cascade,
  position integer not null,
  sealed_text text not null,
  primary key (owner_id, position)
);
`,

  sessions: `
alter table sessions add column has_baseline integer not null default 0;
alter table sessions add column tool_calls_taken_back integer not null default 0;

create table receipts (
  id text not null,
  session_id text not null references sessions (id),
  kind text not null,
  place text not null,
  snapshot text,
  is_partial integer not null,
  commits text not null,
  writing_times text not null,
  primary key (session_id, kind, place)
);
`,
};

export function safeDefaults(db: Database): Promise<void> {
  return runScript(db, Object.values(SCRIPTS).join(''));
}
