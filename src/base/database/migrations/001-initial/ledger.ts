export const ledger = `
create table ledger (
  id text primary key,
  workspace_id text not null references workspaces (id),
  kind text not null,
  subject_id text,
  amount_micros bigint not null,
  balance_micros bigint not null,
  description text not null,
  created_at bigint not null
);
create index ledger_by_workspace on ledger (workspace_id, id);
create index ledger_by_subject on ledger (subject_id, id);

create table balances (
  workspace_id text primary key references workspaces (id),
  balance_micros bigint not null
);
`;
