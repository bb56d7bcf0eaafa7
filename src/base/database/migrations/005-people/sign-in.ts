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

create table logins (
  id text primary key,
  code text not null unique,
  machine text not null,
  address text not null,
  key_id text references api_keys (id) on delete cascade,
  is_denied integer not null,
  expires_at bigint not null
);
create index logins_by_key on logins (key_id);
`;
