import { isJsonObject, type JsonObject } from '../../base/json.ts';
import type { Reach } from '../toolkit/reach.ts';

const NAMED_KINDS = ['repositories', 'channels', 'emails'] as const;
const REPOSITORY_KEY =
  /^(repo|repository|repo_?name|full_?name|name_?with_?owner|repository_?name_?with_?owner)$/i;
const CHANNEL_KEY = /^channel(s|_?ids?|_?name)?$/i;
const RECIPIENT_KEY =
  /^(to|b?cc|(to_|b?cc_|extra_)?(recipient_?)?(emails?|recipients?)|attendees|email_?address)$/i;
const ADDRESS = /[^\s<>,;:"'()@]{1,64}@[\w.-]{1,255}/g;
/** As GitHub, Gitea, Bitbucket and GitLab name a repository in a path. */
const REPOSITORY_IN_PATH =
  /(?:^|\/)(?:repos|repositories)\/([\w.-]+\/[\w.-]+)|(?:^|\/)projects\/([\w.-]+(?:%2F[\w.-]+)+)/i;
/** Arguments may be wrapped, as in `{body: {variables: {owner, name}}}`. */
const MAX_DEPTH = 4;

/**
 * Where a write goes, as far as that is known without asking the app. `declared` is what its tool says, or `true` if
 * the tool could say it only by asking the app.
 */
export function reachOnRecord(
  declared: Reach | true | undefined,
  args: unknown,
  toolkit: string | null,
): Reach {
  if (declared && declared !== true && !declared.unknown) return declared;
  const named = targetsNamedIn(args, toolkit);
  // Such a tool asks only what the repository or the channel is called now. A reply or a draft has recipients of its own.
  if (declared === true && named.repositories.length + named.channels.length > 0) return named;
  const known: Reach = declared === true ? {} : { ...declared };
  for (const kind of NAMED_KINDS) known[kind] = [...(known[kind] ?? []), ...named[kind]];
  return { ...known, unknown: 'Its arguments may not name all that it reaches.' };
}

/** It goes by the usual names of arguments, so it serves to find calls, never to allow one. */
function targetsNamedIn(
  args: unknown,
  toolkit: string | null,
): Record<(typeof NAMED_KINDS)[number], string[]> {
  const objects = objectsIn(args, MAX_DEPTH);
  const textsAt = (key: RegExp): string[] =>
    objects.flatMap((object) =>
      Object.keys(object).flatMap((name) => (key.test(name) ? texts(object[name]) : [])),
    );
  return {
    repositories: [
      ...objects.flatMap((object) => ownerAndName(object)),
      ...textsAt(REPOSITORY_KEY).filter((name) => name.includes('/')),
      ...textsAt(/^endpoint$/).flatMap(repositoryInPath),
      ...(toolkit?.startsWith('gitlab') ? objects.slice(0, 1).flatMap(gitlabProject) : []),
    ],
    channels: textsAt(CHANNEL_KEY).map((name) => (/^[a-z][\w-]*$/.test(name) ? `#${name}` : name)),
    emails: textsAt(RECIPIENT_KEY).flatMap((text) => text.match(ADDRESS) ?? []),
  };
}

function objectsIn(value: unknown, depth: number): JsonObject[] {
  if (depth === 0) return [];
  if (Array.isArray(value)) return value.flatMap((item) => objectsIn(item, depth - 1));
  return isJsonObject(value) ? [value, ...objectsIn(Object.values(value), depth)] : [];
}

function texts(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === 'string' && each !== '') as string[];
}

function ownerAndName({ owner, workspace, org, repo, repo_slug, repository, name }: JsonObject): string[] {
  const [first] = texts([owner, workspace, org]);
  const [second] = texts([repo, repo_slug, repository, owner && name]);
  return first && second && !second.includes('/') ? [`${first}/${second}`] : [];
}

function repositoryInPath(path: string): string[] {
  const [, plain, encoded] = REPOSITORY_IN_PATH.exec(path) ?? [];
  return texts(plain ?? encoded?.replace(/%2F/gi, '/'));
}

/** A project's number says nothing to someone who asks by its path, so only a path counts. */
function gitlabProject({ id, project_id, project }: JsonObject): string[] {
  return texts([id, project_id, project])
    .map((name) => name.replace(/%2F/gi, '/'))
    .filter((name) => name.includes('/'));
}
