export const signIn = `
create table identities (
  person_id text not null references people (id),
  issuer text not null,
  subject text not null,
  has_qualified integer not null,
  primary key (person_id, issuer)
);
create index identities_by_subject on identities (subject, issuer);
create index people_removed_by_email on people (email) where removed_at is not null;

alter table people add column
  access_ends_at bigint;
create index people_with_endless_access on people (id) where access_ends_at is null;

create table logins (
  id text primary key,
  key_id text not null,
  status text not null,
  expires_at bigint not null
);
`;
