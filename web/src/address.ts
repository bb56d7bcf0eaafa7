import { useMemo, useSyncExternalStore } from 'react';

// A page's path and query are both kept after the "#", as in "#/activity?outcome=failed". wouter's own hook for this
// puts the query before it, where it would stay when another page is opened.

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

function useAddress(): URL {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => new URL(`page:/${hash.replace(/^#?\/*/, '')}`), [hash]);
}

function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/** The page's query, and a way to change some of it. An empty value is left out. */
export function useAddressQuery(): [Record<string, string>, (changes: Record<string, string>) => void] {
  const { pathname, searchParams } = useAddress();
  const query = Object.fromEntries(searchParams);
  function change(changes: Record<string, string>): void {
    const text = String(
      new URLSearchParams(Object.entries({ ...query, ...changes }).filter(([, value]) => value)),
    );
    navigate(text ? `${pathname}?${text}` : pathname, { replace: true });
  }
  return [query, change];
}

/** What the router needs to find and change the address. */
export const ROUTING = {
  hook: (): [string, typeof navigate] => [useAddress().pathname, navigate],
  hrefs: (href: string): string => `#${href}`,
};
