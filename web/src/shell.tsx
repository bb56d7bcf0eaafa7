import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { api } from './api.ts';
import { Icon } from './components/icon.tsx';
import { Guard } from './components/states.tsx';
import { Toaster, toast } from './components/toast.tsx';
import { Badge } from './components/values.tsx';
import logo from './logo.svg';
import { usePendingApprovals } from './pages/approvals/list.tsx';
import { useWaitingChanges } from './pages/integrations/tool-changes.tsx';
import { AREAS } from './routes.ts';
import { clearAllTabs } from './tab.ts';
import { useViewer } from './viewer.ts';

const THEME_KEY = 'tollgate-theme';
const { dataset } = document.documentElement;
dataset.theme = localStorage.getItem(THEME_KEY) ?? 'system';

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = system === 'dark' ? 'light' : 'dark';
  dataset.theme = dataset.theme === other ? 'system' : other;
  localStorage.setItem(THEME_KEY, dataset.theme);
}

function signOut(): void {
  // The first request finds out, in words that a script can read, if the sign-in is no longer this tab's.
  api
    .call('GET /v1/me')
    .then(() => api.send('POST /sign-out'))
    .then(clearAllTabs, ({ message }) => toast(message, 'bad'));
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { workspace, keyName, kind, person, version } = useViewer();
  const key = keyName === kind ? `${kind} key` : `${keyName}, ${kind} key`;
  const [path] = useLocation();
  const [menuOpenAt, setMenuOpenAt] = useState<string>();
  const main = useRef<HTMLElement>(null);

  // As after a page load, the keyboard starts from the top of a new page.
  const shownPath = useRef(path);
  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    setMenuOpenAt(undefined);
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="shell">
      <header className="sidebar" data-open={menuOpenAt === path}>
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <div className="row spread">
          <Link className="brand" href="/" title={`Tollgate ${version}`}>
            <img src={logo} alt="" /> Tollgate
          </Link>
          <button
            type="button"
            className="bare menu"
            aria-label="Menu"
            aria-expanded={menuOpenAt === path}
            onClick={() => setMenuOpenAt(menuOpenAt === path ? undefined : path)}
          >
            <Icon name="menu" />
          </button>
        </div>
        <Navigation path={path} />
        <div className="viewer">
          <strong title={person?.email}>{person?.email ?? workspace}</strong>
          <small>{person ? `${kind} of ${workspace}` : key}</small>
          <button
            type="button"
            className="bare"
            aria-label="Switch between light and dark"
            onClick={switchTheme}
          >
            <Icon name="theme" />
          </button>
          <button type="button" className="bare" aria-label="Sign out" title="Sign out" onClick={signOut}>
            <Icon name="exit" />
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        <Guard key={path}>{children}</Guard>
      </main>
      <Toaster />
    </div>
  );
}

function Navigation({ path }: { path: string }): ReactNode {
  const { may } = useViewer();
  const waiting: Record<string, number | undefined> = {
    '/approvals': usePendingApprovals().data?.length,
    '/integrations': useWaitingChanges().reduce((sum, { changes }) => sum + changes, 0),
  };
  const groups = Map.groupBy(
    AREAS.filter(({ needs }) => may(needs)),
    ({ group }) => group,
  );
  return (
    <nav aria-label="Main">
      {Array.from(groups, ([group, areas]) => (
        <div key={group}>
          {group && <small>{group}</small>}
          {areas.map(({ title, icon, href }) => (
            <Link
              key={href}
              href={href}
              aria-current={`${path}/`.startsWith(`${href}/`) ? 'page' : undefined}
            >
              <Icon name={icon} />
              {title}
              {Boolean(waiting[href]) && <Badge tone="warn">{waiting[href]}</Badge>}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}
