import type { ReactNode } from 'react';

/** Strokes on a grid of 16. */
const PATHS = {
  home: 'M2.5 7.5 8 2.5l5.5 5v6h-3.5v-4h-4v4h-3.5z',
  session: 'M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10h3',
  approval: 'M8 2l5 2v4c0 3-2 5-5 6-3-1-5-3-5-6V4zM6 8l1.5 1.5L10 6.5',
  activity: 'M1.5 8h3l2-5 3 10 2-5h3',
  history: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3l2 1.5',
  environment: 'M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5 8 8l5.5-3M8 8v6',
  trigger: 'M9 2 3.5 9H8l-1 5 5.5-7H8z',
  job: 'M4.5 4.5h7v7h-7zM6.5 2v2.5M9.5 2v2.5M6.5 11.5V14M9.5 11.5V14M2 6.5h2.5M2 9.5h2.5M11.5 6.5H14M11.5 9.5H14',
  deployment: 'M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.01M5 11h.01',
  data: 'M3 4c0-2.5 10-2.5 10 0v8c0 2.5-10 2.5-10 0zM3 4c0 2.5 10 2.5 10 0M3 8c0 2.5 10 2.5 10 0',
  usage: 'M3.5 13.5v-5M8 13.5v-11M12.5 13.5v-8',
  integration: 'M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM11.5 9.5v4M9.5 11.5h4',
  secret: 'M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  person: 'M10.75 5.25a2.75 2.75 0 1 1-5.5 0 2.75 2.75 0 0 1 5.5 0M2.75 13.5c.5-4.5 10-4.5 10.5 0',
  key: 'M7.5 8.5 13.5 2.5M11.5 4.5l2 2M8 11a2.75 2.75 0 1 1-5.5 0A2.75 2.75 0 0 1 8 11',
  client: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14',
  webhook: 'M14 2 2 7l4.5 2.5L9 14zM14 2 6.5 9.5',
  billing: 'M2 3.5h12v9H2zM2 6.5h12M4.5 10h2',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  copy: 'M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1',
  check: 'M3 8.5 6.5 12 13 4.5',
  theme: 'M13.5 9.5A5.75 5.75 0 1 1 6.5 2.5a5 5 0 0 0 7 7',
  exit: 'M6.5 2.5h-4v11h4M6.5 8h7M11 5.5 13.5 8 11 10.5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
