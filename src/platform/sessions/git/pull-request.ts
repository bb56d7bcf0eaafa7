import { text } from 'node:stream/consumers';
import { invalidField, TAKES_NEW_SESSION, TollgateError } from '../../../base/errors.ts';
import { endpointOf } from '../../../base/hosts.ts';
import { type Binding, scopeOf } from '../../../egress/bindings.ts';
import { folderOf, pushRuleOf, repositoryNameOf, repositoryUrl } from '../../environments/repositories.ts';
import { type Access, howToSignIn, providerOf } from '../../environments/repository-access.ts';
import { explainTooLarge, requireBaseline } from '../files/survey.ts';
import { runTask, type Task, type TaskParts } from '../files/task.ts';
import type { Asker } from '../gate.ts';
import { boundSecretsOf } from '../placeholders.ts';
import type { SessionRow } from '../rows.ts';
import type { SessionSandboxParts } from '../sandbox.ts';
import { branchesOf, saveBranch } from './branches.ts';
import { repositoriesOf } from './grants.ts';
import { authorshipOf } from './identity.ts';
import { DESCRIBE, EXIT_REFUSED, PROPOSE } from './propose-scripts.ts';
import { pullRequestsUrlOf, savePullRequest } from './pull-request-api.ts';
import { gitSandbox } from './sandbox.ts';
import { takesAuthorization } from './settings.ts';
import type { PullRequest, PullRequestWishes } from './wire.ts';

export type PullRequestParts = SessionSandboxParts & TaskParts;

/** Where a pull request goes, and which of the session's folders holds the work for it. */
interface Target {
  access: Access;
  folder: string;
}

/** Pushes a session's work through its own gate, committed or not, and opens or updates its pull request. */
export async function openPullRequest(
  parts: PullRequestParts,
  session: SessionRow,
  { repository: wanted, draft = false, ...changes }: PullRequestWishes,
  asker: Asker,
): Promise<PullRequest> {
  requireBaseline(session);
  const target = await chooseTarget(parts, session, wanted);
  const access = await withToken(parts, session, target.access);
  const { url, ref = '' } = access.repository;
  const place = { session_id: session.id, repository: repositoryNameOf(url) };
  const own = await branchesOf(parts.db, place);
  const { branch: current } = await describe(parts, session, target.folder);
  const earlier =
    own.find(({ proposed_commit }) => proposed_commit) ?? own.find(({ name }) => name === current);
  const branch = earlier?.name ?? `tollgate/${session.id}`;

  const fallbackTitle = `Changes from session ${session.id}`;
  const message = [changes.title ?? fallbackTitle, authorshipOf(session).trailer ?? []].flat().join('\n\n');
  const task: Task = {
    script: PROPOSE,
    args: [
      parts.limits.folder_bytes,
      target.folder,
      url,
      branch,
      changes.base ?? '',
      ref,
      earlier?.proposed_commit ?? '',
      message,
    ],
    sandbox: await gitSandbox(parts, session, { asker }),
    explain: (exitCode, cause) =>
      exitCode === EXIT_REFUSED ? failed(cause.trim()) : explainTooLarge(parts.limits)(exitCode, cause),
  };
  const [commit = '', base = '', ...lines] = (await runTask(parts, session.id, task, text)).split('\0');
  await saveBranch(parts, { ...place, name: branch, proposed_commit: commit });

  const subjects = lines.map((line) => line.trim()).filter(Boolean);
  const title = changes.title ?? subjects[0] ?? fallbackTitle;
  const list = subjects.map((subject) => `- ${subject}\n`).join('');
  const body = changes.body ?? `${list}\nMade in the Tollgate session \`${session.id}\`.`.trim();
  const origin = {
    workspace_id: session.workspace_id,
    session_id: session.id,
    via: 'git',
    ...asker,
  } as const;
  const pull = await savePullRequest(
    parts,
    origin,
    access,
    { title, body, base, branch, isDraft: draft },
    changes,
  );
  await saveBranch(parts, { ...place, name: branch, pull_request_url: pull.url });
  return {
    object: 'pull_request',
    repository: place.repository,
    branch,
    number: pull.number,
    url: pull.url,
    is_new: pull.isNew,
  };
}

async function chooseTarget(
  parts: PullRequestParts,
  session: SessionRow,
  wanted: string | undefined,
): Promise<Target> {
  const listed = await repositoriesOf(parts, session, { refreshes: true });
  const configs = listed.map(({ repository }) => repository);
  const nameOf = ({ access }: Target): string => repositoryNameOf(access.repository.url);
  let targets: Target[] = listed.map((access) => ({ access, folder: folderOf(access.repository, configs) }));

  const origin = session.is_cloned ? undefined : (await describe(parts, session, '.')).origin;
  const copied = origin && targets.find((target) => nameOf(target) === repositoryNameOf(origin));
  if (copied) targets = [{ ...copied, folder: '.' }];
  // The agent can change the origin, so an account is used only for a repository that the environment lists.
  if (origin && listed.length === 0) {
    const repository = { url: origin };
    const isPersonal = session.has_personal_accounts === 1;
    targets = [{ access: { repository, provider: providerOf(repository), isPersonal }, folder: '.' }];
  }
  if (targets.length === 0) {
    throw failed(
      `The session has no repository. List one under [[repositories]] in its environment. ${TAKES_NEW_SESSION}`,
    );
  }

  const name =
    wanted && repositoryNameOf(`https://host/${wanted.replace(/^https?:\/\//, '')}`).replace(/^host/, '');
  const [chosen, other] = targets.filter(
    (target) => !name || target.folder === wanted || `/${nameOf(target)}`.endsWith(name),
  );
  if (!chosen || other)
    throw invalidField('repository', `must name one of: ${targets.map(nameOf).join(', ')}.`);
  if (pushRuleOf(chosen.access.repository) !== 'none') return chosen;
  throw failed(`The environment has push = "none" for ${nameOf(chosen)}. Remove that. ${TAKES_NEW_SESSION}`);
}

/** Failing a token of its own, a repository takes a granted secret whose binding would let the agent make the request. */
async function withToken(parts: PullRequestParts, session: SessionRow, access: Access): Promise<Access> {
  if (access.token) return access;
  const url = pullRequestsUrlOf(access);
  const endpoint = endpointOf(url);
  const isProtected = url.protocol === 'https:' || parts.outbound.allowsPrivate(endpoint);
  const covers = (binding: Binding): boolean =>
    takesAuthorization(binding) && scopeOf(binding).covers(endpoint, 'POST', url.pathname);
  const granted = access.isPersonal ? [] : await boundSecretsOf(parts, session);
  const token = granted.find(({ bindings, mcpServer }) => isProtected && !mcpServer && bindings.some(covers));
  if (token) return { ...access, token };
  const name = repositoryNameOf(access.repository.url);
  const isListed = 'placeholder' in access;
  const fix = isListed
    ? howToSignIn(access)
    : `List it under [[repositories]] in the environment. ${TAKES_NEW_SESSION}`;
  throw failed(`The session has no token for ${name}. ${fix}`);
}

async function describe(
  parts: TaskParts,
  session: SessionRow,
  folder: string,
): Promise<{ origin: string | undefined; branch: string | undefined }> {
  const [origin, branch] = (
    await runTask(parts, session.id, { script: DESCRIBE, args: [folder] }, text)
  ).split('\0');
  return { origin: repositoryUrl.safeParse(origin).data, branch };
}

function failed(message: string): TollgateError {
  return new TollgateError('pull_request_failed', message);
}
