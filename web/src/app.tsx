import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { Page } from './components/page.tsx';
import { Empty, Loaded } from './components/states.tsx';
import { AREAS } from './routes.ts';
import { Shell } from './shell.tsx';
import { useEnding } from './tab.ts';
import { useLoadViewer, useViewer, ViewerContext } from './viewer.ts';

export function App(): ReactNode {
  const ending = useEnding();
  if (!ending) return <Pages />;
  return ending !== 'signed out' && <Replaced why={ending.replaced} />;
}

/** Takes the place of every page, since whoever signed in may be another person. */
function Replaced({ why }: { why: string }): ReactNode {
  return (
    <main>
      <Empty icon="secret" title="This tab is no longer signed in">
        {why}
        <p>
          <button type="button" className="primary" onClick={() => location.reload()}>
            Load this tab again
          </button>
        </p>
      </Empty>
    </main>
  );
}

function Pages(): ReactNode {
  return (
    <Loaded query={useLoadViewer()}>
      {(viewer) => (
        <ViewerContext value={viewer}>
          <Shell>
            <Switch>
              {AREAS.flatMap(({ href, title, needs, pages }) =>
                Object.entries(pages).map(([rest, Component]) => (
                  <Route key={href + rest} path={href + rest}>
                    {viewer.may(needs) ? <Component /> : <Closed title={title} />}
                  </Route>
                )),
              )}
              <Route component={NotFound} />
            </Switch>
          </Shell>
        </ViewerContext>
      )}
    </Loaded>
  );
}

function Closed({ title }: { title: string }): ReactNode {
  const { kind, person } = useViewer();
  return (
    <Page title={title}>
      <Empty
        icon="secret"
        title={`${person ? `A ${kind}` : `A key of kind "${kind}"`} cannot open this page`}
      >
        {person ? 'Ask an admin.' : "Ask an admin, or sign in with an admin's key."}
      </Empty>
    </Page>
  );
}

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty icon="home" title="The dashboard has no page at this address">
        Check the link, or go to the <Link href="/">overview</Link>.
      </Empty>
    </Page>
  );
}
