export const triggers = `
create table webhooks (
  id text primary key,
  workspace_id text not null references workspaces (id),
  format text not null,
  url text not null,
  events text not null,
  sealed_secret text not null,
  sealed_old_secret text,
  rotated_at bigint,
  claimed_by text,
  created_at bigint not null,
  updated_at bigint not null
);
create index webhooks_by_workspace on webhooks (workspace_id, id);

create table deliveries (
  id text primary key,
  webhook_id text not null references webhooks (id) on delete cascade,
  event_id text not null,
  type text not null,
  body text not null,
  is_sealed integer not null,
  status text not null,
  failures integer not null,
  attempts text not null,
  next_attempt_at bigint,
  created_at bigint not null
);
create index deliveries_by_webhook on deliveries (webhook_id, id);
create index deliveries_by_status on deliveries (webhook_id, status, id);
create index deliveries_due on deliveries (webhook_id, next_attempt_at) where next_attempt_at is not null;
create index deliveries_by_age on deliveries (created_at);

create table trigger_instances (
  id text primary key,
  workspace_id text not null references workspaces (id),
  user_id text not null,
  account_id text not null,
  auth_config_id text not null,
  slug text not null,
  config text not null,
  fingerprint text not null unique,
  owner_id text,
  poll_cursor text not null,
  version integer not null,
  polled_at bigint not null,
  next_poll_at bigint,
  disabled_at bigint,
  failures integer not null,
  problem text,
  last_dropped text,
  claimed_by text,
  created_at bigint not null,
  updated_at bigint not null
);
create index trigger_instances_by_workspace on trigger_instances (workspace_id, id);
create index trigger_instances_by_account on trigger_instances (account_id);
create index trigger_instances_due on trigger_instances (next_poll_at);

create table trigger_counters (
  workspace_id text primary key references workspaces (id),
  last_seq bigint not null
);

create table trigger_events (
  id text primary key,
  workspace_id text not null,
  seq bigint not null,
  instance_id text not null references trigger_instances (id) on delete cascade,
  key_hash text not null,
  sealed_data text not null,
  problem text,
  created_at bigint not null,
  unique (instance_id, key_hash),
  unique (workspace_id, seq)
);
create index trigger_events_by_instance on trigger_events (instance_id, seq);
create index trigger_events_by_age on trigger_events (created_at);

create table inbound_webhooks (
  id text primary key,
  workspace_id text not null references workspaces (id),
  account_id text not null unique references accounts (id) on delete cascade,
  sealed_secret text not null,
  installation text,
  identified_at bigint not null,
  delivered_at bigint,
  problem text,
  created_at bigint not null
);
create index inbound_webhooks_by_workspace on inbound_webhooks (workspace_id, id);

create table triggers (
  id text primary key,
  workspace_id text not null references workspaces (id),
  name text not null,
  environment_id text not null,
  prompt text not null,
  instance_id text,
  last_seq bigint not null,
  cron text,
  timezone text,
  next_tick_at bigint,
  max_concurrent_runs integer not null,
  max_runs_per_hour integer not null,
  keep_session_minutes integer not null,
  tool_call_cap bigint,
  budget_micros bigint,
  paused_at bigint,
  failures integer not null,
  retry_at bigint not null,
  problem text,
  claimed_by text,
  created_at bigint not null,
  updated_at bigint not null,
  unique (workspace_id, name)
);
create index triggers_by_tick on triggers (next_tick_at);
create index triggers_by_workspace on triggers (workspace_id, id);

create table firings (
  id text primary key,
  trigger_id text not null references triggers (id) on delete cascade,
  sealed_data text not null,
  status text not null,
  problem text,
  session_id text,
  run_id text,
  started_at bigint,
  created_at bigint not null
);
create index firings_by_trigger on firings (trigger_id, id);
create index firings_by_status on firings (trigger_id, status, id);
create index firings_queued on firings (trigger_id) where status = 'queued';
create index firings_by_start on firings (trigger_id, started_at);
create index firings_by_age on firings (created_at);

create table triggered_sessions (
  session_id text primary key references sessions (id),
  trigger_id text not null,
  keep_ms bigint not null
);
create index triggered_sessions_by_trigger on triggered_sessions (trigger_id);
`;
