import { newVisitor } from './visitor.ts';

/** Adds a person, and gives the API as they see it, through a key of theirs. */
export async function addPerson(tollgate, name, role = 'member') {
  const person = await tollgate.post('/v1/people', { email: `${name}@example.com`, role });
  const { key } = await tollgate.post('/v1/api_keys', { name, kind: role, person_id: person.id });
  return { ...tollgate.as(key), id: person.id, email: person.email };
}

/** Signs a visitor in with the key of `api`. */
export async function browserOf(api, visitor = newVisitor()) {
  await visitor.post(await visitor.open((await api.post('/v1/sign_in_links')).url), {});
  return visitor;
}
