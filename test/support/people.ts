/** Adds a person, and gives the API as they see it, through a key of theirs. */
export async function addPerson(tollgate, name, role = 'member') {
  const person = await tollgate.post('/v1/people', { email: `${name}@example.com`, role });
  const { key } = await tollgate.post('/v1/api_keys', { name, kind: role, person_id: person.id });
  return { ...tollgate.as(key), id: person.id, email: person.email };
}
