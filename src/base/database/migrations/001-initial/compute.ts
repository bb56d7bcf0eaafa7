export const compute = `
create table artifacts (
  id text primary key,
  workspace_id text not null references workspaces (id),
  kind text not null,
  name text not null,
  size_bytes bigint not null,
  details text not null,
  created_at bigint not null
);
create index artifacts_by_workspace on artifacts (workspace_id, kind, id);
create index artifacts_by_name on artifacts (workspace_id, kind, name, id);

create table workloads (
  id text primary key,
  workspace_id text not null references workspaces (id),
  kind text not null,
  name text,
  status text not null,
  spec text not null,
  input_id text,
  output_id text,
  exit_code integer,
  failure_code text,
  failure_message text,
  gpu_type text not null,
  gpu_count integer not null,
  micros_per_hour bigint not null,
  used_ms bigint not null,
  metered_at bigint,
  session_id text,
  maker_hosts text,
  waker_hosts text,
  instance_id text,
  created_at bigint not null,
  queued_at bigint not null,
  started_at bigint,
  ended_at bigint,
  unique (workspace_id, name)
);
create index workloads_by_workspace on workloads (workspace_id, kind, id);
create index workloads_by_status on workloads (workspace_id, kind, status, id);
create index workloads_by_input on workloads (workspace_id, input_id);
create index workloads_queued on workloads (status, queued_at);
create index workloads_held on workloads (instance_id) where instance_id is not null;

create table job_scripts (
  job_id text primary key references workloads (id),
  script text not null
);

create table workload_logs (
  workload_id text not null references workloads (id),
  position bigint not null,
  text text not null,
  primary key (workload_id, position)
);

create table gpu_claims (
  uuid text primary key,
  workload_id text not null references workloads (id)
);

create table loose_volumes (
  id text primary key,
  instance_id text
);
`;
