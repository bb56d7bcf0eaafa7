// Some schemas group their operations, as in `mutation { issues { close(id: 1) } }`. Nothing in GraphQL marks a group.
// Taken for an ordinary result, a group would have all of its mutations run at once, so doubt counts for a group.
import { isWriteVerb } from '../../openapi/compile/tags.ts';
import { wordsOf } from '../../openapi/prose.ts';
import { itemOf, listFields, type NamedField, nameIn, type Types, typeOf } from '../compiled.ts';

const OFTEN_A_GROUP = /(Mutation|Mutator|Ops|Operations|Actions|Commands|Namespace)$/;
const NEVER_A_GROUP = /(Payload|Result|Response|Connection)$/;

export function isAlwaysAGroup(types: Types, name: string): boolean {
  return name.endsWith('Mutations') && typeOf(types, name).kind === 'object';
}

/** `readable` names the types that a query can return, which a group of mutations seldom is. */
export function groupsMutations(types: Types, field: NamedField, readable: Set<string>): boolean {
  const name = nameIn(field.type);
  const members = membersOf(types, field);
  if (members.length === 0 || NEVER_A_GROUP.test(name)) return false;
  if (isAlwaysAGroup(types, name)) return true;
  const hasGroupsName = OFTEN_A_GROUP.test(name);
  if (!hasGroupsName && (readable.has(name) || members.some((member) => member.name === 'id'))) return false;

  const actions = members.filter((member) => member.args || isVerb(wordsOf(member.name)[0] ?? ''));
  const isMostlyActions = actions.length > members.length / 2;
  const hasVerb = wordsOf(field.name).some(isVerb);
  // `createInvite(email): CreateInviteMutation { invite }` is one mutation, although "invite" is a verb too.
  if (hasVerb && field.args) return isMostlyActions && members.some(({ args }) => args);
  return isMostlyActions || (hasGroupsName && !field.args && (!hasVerb || actions.length > 0));
}

/** A group of queries that is missed does no harm, so only its name counts. */
export function groupsQueries(types: Types, field: NamedField): boolean {
  const members = membersOf(types, field);
  return (
    /(Query|Queries|Namespace)$/.test(nameIn(field.type)) &&
    members.some(({ args }) => args) &&
    !members.some(({ name }) => name === 'id')
  );
}

/** In a name, a word such as "refunds" is a noun. */
function isVerb(word: string): boolean {
  return isWriteVerb(word) && !word.endsWith('s');
}

function membersOf(types: Types, { type }: NamedField): NamedField[] {
  const { kind, fields } = typeOf(types, type);
  return kind === 'object' && !itemOf(type) ? listFields(fields) : [];
}
