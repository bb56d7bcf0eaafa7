import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from '../components/page.tsx';
import { Copyable } from '../components/values.tsx';
import { useWholeList } from '../queries.ts';
import { NewSession } from './sessions/new-session.tsx';

/** The overview of a member who has had no session yet. Setting the server up is not their job. */
export function Welcome({ children }: { children: ReactNode }): ReactNode {
  const environments = useWholeList('GET /v1/environments').data;
  // Only a name that needs no quotes goes into a command.
  const name = environments?.find((each) => /^\w[\w.-]*$/.test(each.name))?.name ?? 'NAME';
  return (
    <Page
      title="Welcome"
      about="Agents work in a sandbox that holds no credential, and reach your apps through one gate."
      actions={<NewSession />}
    >
      {children}
      {environments?.length === 0 && (
        <p className="notice">An agent needs an environment, and no admin has saved one yet.</p>
      )}
      <div className="card padded stack">
        <h2>Run an agent on your own code</h2>
        <p className="quiet">Sign your command line in, and then run this in a project's folder.</p>
        <LoginCommand />
        <Copyable text={`tollgate run -e ${name} "Fix the failing test"`} />
      </div>
      <div className="columns">
        <div className="card padded stack">
          <h2>Use the tools in another program</h2>
          <p className="quiet">
            Paste a URL from <Link href="/clients">MCP clients</Link> into Claude, ChatGPT or your editor.
          </p>
        </div>
        <div className="card padded stack">
          <h2>Let agents act as you</h2>
          <p className="quiet">
            Some environments use your own accounts, which nobody else can use. Connect them under{' '}
            <Link href="/integrations">Integrations</Link>.
          </p>
        </div>
      </div>
    </Page>
  );
}

export function LoginCommand(): ReactNode {
  return <Copyable text={`tollgate login ${new URL('.', location.href).href.slice(0, -1)}`} />;
}
