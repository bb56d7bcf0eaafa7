import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';

interface PageProps {
  title: string;
  /** The page one level up, as a title and a link. */
  parent?: [title: string, href: string];
  badge?: ReactNode;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, parent, badge, about, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Tollgate`;
  }, [title]);
  return (
    <>
      <header className="page-header">
        <div>
          <div className="row">
            {parent && (
              <Link className="crumb" href={parent[1]}>
                {parent[0]}
              </Link>
            )}
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <p className="quiet">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Section({
  title,
  actions,
  children,
}: Pick<PageProps, 'title' | 'actions' | 'children'>): ReactNode {
  return (
    <section className="section">
      <div className="row spread">
        <h2>{title}</h2>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

interface ChoiceProps<Key extends string> {
  label: string;
  options: Record<Key, string>;
  value: Key;
  onChange(value: NoInfer<Key>): void;
}

/** One of a few views or filters. */
export function Choice<Key extends string>({ label, options, value, onChange }: ChoiceProps<Key>): ReactNode {
  return (
    <fieldset className="choice" aria-label={label}>
      {(Object.keys(options) as Key[]).map((key) => (
        <button type="button" key={key} aria-pressed={key === value} onClick={() => onChange(key)}>
          {options[key]}
        </button>
      ))}
    </fieldset>
  );
}

/** Names and values. One with no value is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Stat({
  label,
  value,
  children,
}: {
  label: string;
  value: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="card stat">
      <span className="quiet">{label}</span>
      <strong>{value}</strong>
      {children}
    </div>
  );
}
