import { z } from 'zod';
import { MINUTE } from '../../../base/clock.ts';
import { TollgateError } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';
import { webUrl } from '../../../base/wire.ts';
import { sendWithKey } from '../../../credentials/send-with-key.ts';
import type { Origin } from '../../../engine/calls/record.ts';
import { admitOne, type EndCall, resultOfErrorStatus } from '../../../engine/calls/sent-call.ts';
import { baseUrlOf } from '../../environments/repositories.ts';
import type { Access, Provider } from '../../environments/repository-access.ts';
import { apiUrlOf } from './providers.ts';
import { type GitRecordParts, gitAttempt } from './record.ts';

/** What a person may set, each time. */
export interface Details {
  title?: string | undefined;
  body?: string | undefined;
  base?: string | undefined;
}

interface Proposal extends Record<keyof Details, string> {
  branch: string;
  isDraft: boolean;
}

const PAGE = 50;
const MAX_PAGES = 100;
const MESSAGE_LENGTH = 500;

const sideSchema = z.object({ ref: z.string(), repo: z.object({ id: z.int() }).nullish() });

const pullSchema = z
  .object({ number: z.int(), html_url: webUrl, head: sideSchema, base: sideSchema })
  .transform(({ number, html_url, head, base }) => ({
    number,
    url: html_url,
    branch: head.ref,
    isFromFork: head.repo?.id !== base.repo?.id,
  }));

const mergeRequestSchema = z
  .object({
    iid: z.int(),
    web_url: webUrl,
    source_branch: z.string(),
    source_project_id: z.int().nullable(),
    target_project_id: z.int(),
  })
  .transform((request) => ({
    number: request.iid,
    url: request.web_url,
    branch: request.source_branch,
    isFromFork: request.source_project_id !== request.target_project_id,
  }));

type Pull = z.output<typeof pullSchema>;

interface Dialect {
  collection: string;
  schema: z.ZodType<Pull>;
  /** Lists the open ones, with that of `branch` among them. */
  query(branch: string, repository: URL): Record<string, string>;
  editMethod: 'PATCH' | 'PUT';
  edit(details: Details): object;
  /** Besides what `edit` gives. */
  create(proposal: Proposal): object;
}

const PULLS = {
  collection: 'pulls',
  schema: pullSchema,
  editMethod: 'PATCH',
  edit: ({ title, body, base }: Details) => ({ title, body, base }),
} as const;

const DIALECTS: Record<Provider, Dialect> = {
  github: {
    ...PULLS,
    query: (branch, { pathname }) => ({
      state: 'open',
      head: `${pathname.split('/')[1]}:${branch}`,
      per_page: `${PAGE}`,
    }),
    create: ({ branch, isDraft }) => ({ head: branch, draft: isDraft }),
  },
  gitea: {
    ...PULLS,
    query: () => ({ state: 'open', limit: `${PAGE}` }),
    create: ({ branch, title, isDraft }) => ({ head: branch, ...(isDraft && { title: `WIP: ${title}` }) }),
  },
  gitlab: {
    collection: 'merge_requests',
    schema: mergeRequestSchema,
    query: (branch) => ({ state: 'opened', source_branch: branch, per_page: `${PAGE}` }),
    editMethod: 'PUT',
    // GitLab would run a line such as "/merge".
    edit: ({ title, body, base }) => ({
      title,
      description: body?.replace(/^\//gm, '\\/'),
      target_branch: base,
    }),
    create: ({ branch, title, isDraft }) => ({
      source_branch: branch,
      ...(isDraft && { title: `Draft: ${title}` }),
    }),
  },
};

export function pullRequestsUrlOf(access: Access): URL {
  return new URL(`${apiUrlOf(access)}/${DIALECTS[access.provider].collection}`);
}

/** Opens the branch's pull request or, if one is open, gives that the `changes`. */
export async function savePullRequest(
  parts: GitRecordParts & Parts<'limits' | 'outbound'>,
  origin: Origin,
  access: Access,
  proposal: Proposal,
  changes: Details,
): Promise<Pull & { isNew: boolean }> {
  const { schema, query, editMethod, edit, create } = DIALECTS[access.provider];
  const collection = pullRequestsUrlOf(access);

  async function call<Reply>(
    method: 'GET' | 'POST' | 'PATCH' | 'PUT',
    rest: string,
    replySchema: z.ZodType<Reply>,
    body?: object,
    end?: EndCall,
  ): Promise<Reply> {
    const { status, json } = await sendWithKey({
      method,
      url: new URL(collection.href + rest),
      key: access.token?.value,
      body,
      dispatcher: parts.outbound.named,
      signal: AbortSignal.timeout(MINUTE),
      reply: { what: 'The reply about the pull request', limits: parts.limits, limit: 'app_reply_bytes' },
    }).catch(async (error) => {
      await end?.('unanswered');
      throw error;
    });
    await end?.(status < 300 ? 'succeeded' : resultOfErrorStatus(status));
    const { data } = replySchema.safeParse(json);
    if (status < 300 && data !== undefined) return data;
    throw failure(access, proposal, status, json);
  }

  async function findOpen(): Promise<Pull | undefined> {
    const filter = query(proposal.branch, baseUrlOf(access.repository.url));
    for (let page = 1; page <= MAX_PAGES; page++) {
      const pulls = await call(
        'GET',
        `?${new URLSearchParams({ ...filter, page: `${page}` })}`,
        z.array(schema),
      );
      const own = pulls.find(({ branch, isFromFork }) => branch === proposal.branch && !isFromFork);
      if (own || pulls.length === 0) return own;
    }
    return undefined;
  }

  function putOnRecord(tool: string, details: object): Promise<EndCall> {
    const attempt = gitAttempt(tool, baseUrlOf(access.repository.url), details);
    return admitOne(parts, origin, { ...attempt, accountId: access.token?.accountId });
  }

  const open = await findOpen();
  if (!open) {
    const fields = { ...edit(proposal), ...create(proposal) };
    const end = await putOnRecord('GIT_OPEN_PULL_REQUEST', fields);
    return { ...(await call('POST', '', schema, fields, end)), isNew: true };
  }
  if (Object.values(changes).some((value) => value !== undefined)) {
    const end = await putOnRecord('GIT_UPDATE_PULL_REQUEST', { number: open.number, ...edit(changes) });
    await call(editMethod, `/${open.number}`, schema, edit(changes), end);
  }
  return { ...open, isNew: false };
}

function failure(
  { repository, provider }: Access,
  { branch }: Proposal,
  status: number,
  json: unknown,
): TollgateError {
  const { message, error, errors = [] } = Object(json);
  const said = [message ?? error, errors].flat().map((each) => Object(each).message ?? each);
  const words = said
    .filter((each) => typeof each === 'string')
    .join(' ')
    .slice(0, MESSAGE_LENGTH);
  const fix = [401, 403].includes(status)
    ? 'Check that its token may write pull requests.'
    : `If it does not speak the API of ${provider}, set provider under [[repositories]].`;
  return new TollgateError(
    'pull_request_failed',
    `The work is on the branch ${branch}, but ${baseUrlOf(repository.url).host} answered ${status} about its pull request${words && ` (${words})`}.${status < 405 ? ` ${fix}` : ''}`,
  );
}
