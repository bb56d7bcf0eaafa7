import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api.ts';
import { ActionButton } from '../components/action-button.tsx';
import { Icon } from '../components/icon.tsx';
import { Page } from '../components/page.tsx';
import { Copyable } from '../components/values.tsx';
import { useWholeList } from '../queries.ts';
import { useViewer } from '../viewer.ts';
import { AddSecret } from './secrets.tsx';
import { NewSession } from './sessions/new-session.tsx';
import { LoginCommand } from './welcome.tsx';

/** The overview of a workspace that has had no session yet. Each step ticks itself off. */
export function FirstRun({ children }: { children: ReactNode }): ReactNode {
  const { may, person } = useViewer();
  const secrets = useWholeList('GET /v1/secrets', {}, { enabled: may('listSecrets') }).data;
  const accounts = useWholeList('GET /v1/integrations/composio', {}, { enabled: may('listAccounts') }).data;
  const harnesses = useWholeList('GET /v1/harnesses').data;
  const hasEnvironment = Boolean(useWholeList('GET /v1/environments').data?.length);
  const install = (
    <ActionButton action={() => api.call('POST /v1/harnesses/{harness}/install', { harness: 'claude-code' })}>
      Install Claude Code
    </ActionButton>
  );

  return (
    <Page
      title="Run your first agent"
      about="It works in a sandbox that holds no credential, and reaches your apps through one gate."
    >
      {children}
      <ol className="card steps">
        <Step
          title="Add your model's key"
          isDone={secrets?.some(({ name }) => /ANTHROPIC|CLAUDE|OPENAI/.test(name))}
          action={may('setSecret') && <AddSecret name="ANTHROPIC_API_KEY" />}
        >
          The agent sees only a placeholder.
        </Step>
        <Step
          title="Install an agent"
          isDone={harnesses?.some(({ version, installed }) => version && installed)}
          action={may('installHarness') && install}
          who="The operator"
        >
          The server fetches the version that Tollgate is tested with.
        </Step>
        <Step
          title="Connect an app"
          isDone={accounts?.some(({ status }) => status === 'ACTIVE')}
          action={
            may('connectAccount') && (
              <Link className="button" href="/integrations/github">
                Connect GitHub
              </Link>
            )
          }
        >
          GitHub is a good start. The catalog has hundreds more.
        </Step>
        <Step
          title="Create an environment"
          isDone={hasEnvironment}
          action={
            may('saveEnvironment') && (
              <Link className="button" href="/environments/new">
                Create environment
              </Link>
            )
          }
        >
          It lists the tools, hosts and secrets that the agent gets.
        </Step>
        <Step title="Start a session" action={<NewSession />}>
          Give it a prompt, and watch each call pass the gate.
        </Step>
      </ol>
      <div className="columns">
        <div className="card padded stack">
          <h2>See it work first</h2>
          <p className="quiet">
            The demo needs no key and no network. A scripted agent files issues, tries to leak a key and runs
            into its cap.
          </p>
          <Copyable text="tollgate demo" />
        </div>
        <div className="card padded stack">
          <h2>Work on your own code</h2>
          <p className="quiet">
            In a project's folder, this writes an environment and shows how to run an agent on a copy of the
            files.
          </p>
          {person && <LoginCommand />}
          <Copyable text="tollgate init" />
        </div>
      </div>
    </Page>
  );
}

interface StepProps {
  title: string;
  isDone?: boolean | undefined;
  /** False if this key may not do it. */
  action: ReactNode;
  /** Who can, in that case. */
  who?: string;
  children: ReactNode;
}

function Step({ title, isDone, action, who = 'An admin', children }: StepProps): ReactNode {
  return (
    <li data-done={isDone}>
      <span className="marker">{isDone && <Icon name="check" />}</span>
      <div className="grow">
        <strong>{title}</strong>
        <p className="quiet">{children}</p>
      </div>
      {isDone ? (
        <span className="quiet">Done</span>
      ) : (
        action || <span className="quiet">{who} does this</span>
      )}
    </li>
  );
}
