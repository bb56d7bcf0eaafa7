import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import type { ServerInfo, ToolChange } from '../../../../src/engine/mcp-servers/lists/wire.ts';
import { api, url } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { DiffLines } from '../../components/diff.tsx';
import { Section } from '../../components/page.tsx';
import { Problem } from '../../components/states.tsx';
import { toast } from '../../components/toast.tsx';
import { Badge, Time } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { useGet } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';

/** Changes are read again only after the admin's own action, so none appears under a click that is on its way. */
const STILL = { staleTime: Number.POSITIVE_INFINITY, gcTime: 0 };

export function useWaitingChanges(): { toolkit: string; name: string; changes: number }[] {
  const options = { enabled: useViewer().may('listToolChanges'), refetchInterval: 60_000 };
  return useGet('GET /v1/tool_changes', {}, options).data?.data ?? [];
}

export function WaitingChanges(): ReactNode {
  return useWaitingChanges().map(({ toolkit, name, changes }) => (
    <p key={toolkit} className="notice warn">
      <span>
        {name} has {count(changes, 'new or changed tool')} waiting for review.
      </span>
      <Link href={url`/integrations/${toolkit}`} aria-label={`Review ${name}`}>
        Review
      </Link>
    </p>
  ));
}

/** For a toolkit whose tools an MCP server lists. Shows nothing until it has listed them. */
export function ToolChanges({ slug }: { slug: string }): ReactNode {
  const { data: server, error, refetch } = useGet('GET /v1/toolkits/{slug}/server', { slug }, STILL);
  if (!server?.listed_at) return <Problem error={error} retry={refetch} />;
  const { name, follow, listed_at, problem, changes } = server;
  const actions = (
    <>
      <ActionButton action={() => checkNow(slug)}>Check now</ActionButton>
      <Follow server={server} />
      {changes.length > 1 && (
        <FormButton
          label="Accept all"
          title={`Accept ${count(changes.length, 'change')}?`}
          verb="Accept all"
          look="primary"
          action={() => accept(slug, changes)}
        >
          <p>Agents get these tools as they are shown on this page:</p>
          <p className="mono">{changes.map(({ tool }) => tool).join(', ')}</p>
        </FormButton>
      )}
    </>
  );
  return (
    <Section title="Changes to its tools" actions={actions}>
      {problem && (
        <p className="notice bad">
          The last check failed, so it keeps its earlier tools. {spellOutHidden(problem)}
        </p>
      )}
      <p className={changes.length > 0 ? 'quiet' : 'card padded quiet'}>
        {follow && `You follow ${name}, so its changes reach agents without a review.`}
        {!follow && changes.length > 0 && 'Agents get none of this until you accept it.'}
        {!follow && changes.length === 0 && 'No change is waiting. A new or changed tool would wait here.'} It
        last listed its tools <Time at={listed_at} />.
      </p>
      {changes.map((change) => (
        <Change key={change.id} slug={slug} change={change} />
      ))}
    </Section>
  );
}

function Follow({ server: { toolkit: slug, name, follow } }: { server: ServerInfo }): ReactNode {
  const turn = (): Promise<unknown> =>
    api.call('PATCH /v1/toolkits/{slug}/server', { slug }, { follow: !follow });
  if (follow) return <ActionButton action={turn}>Stop following</ActionButton>;
  return (
    <ConfirmButton label="Follow" subject={name} action={turn}>
      Every change that waits, and every later one, reaches agents without a review. A tool's description can
      steer an agent, so follow only a server that you trust.
    </ConfirmButton>
  );
}

function Change({ slug, change }: { slug: string; change: ToolChange }): ReactNode {
  const { tool, kind, diff, accounts } = change;
  return (
    <article className="card padded stack tool-change" aria-label={tool}>
      <div className="row">
        <strong className="mono">{tool}</strong>
        <Badge tone="warn">{kind === 'added' ? 'new' : 'changed'}</Badge>
        {accounts > 1 && <small>for {count(accounts, 'account')}</small>}
      </div>
      <DiffLines lines={diff.split('\n')} />
      <div className="row">
        <ActionButton action={() => accept(slug, [change])}>Accept</ActionButton>
      </div>
    </article>
  );
}

async function accept(slug: string, changes: ToolChange[]): Promise<void> {
  await api.call(
    'POST /v1/toolkits/{slug}/server/accept',
    { slug },
    { changes: changes.map(({ id }) => id) },
  );
  toast(`Accepted ${count(changes.length, 'change')}.`);
}

async function checkNow(slug: string): Promise<void> {
  const { problem, changes } = await api.call('POST /v1/toolkits/{slug}/server/refresh', { slug });
  if (!problem && changes.length === 0) toast('Its tools are up to date.');
}
