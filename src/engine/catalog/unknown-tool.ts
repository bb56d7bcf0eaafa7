import { TollgateError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { type Catalog, type CatalogEntry, entriesOf } from './catalog.ts';

type IsAllowed = (entry: CatalogEntry) => boolean;

/** The slugs most like `slug`, from the toolkit that it begins with or else from the one that is nearest. */
export function similarTools(
  catalog: Catalog,
  slug: string,
  count: number,
  isAllowed: IsAllowed = () => true,
): string[] {
  const prefixed = catalog.toolkitsPrefixing(slug);
  const guessed = (): string[] =>
    nearest(
      slug.split('_')[0] ?? '',
      catalog.toolkits.map((each) => each.slug),
      1,
    );
  const toolkits = prefixed.length > 0 ? prefixed : guessed().map((each) => catalog.toolkit(each));
  const entries = toolkits.flatMap((toolkit) => [...entriesOf(toolkit).values()].filter(isAllowed));
  return nearest(
    slug,
    entries.map(({ tool }) => tool.slug),
    count,
  );
}

export function unknownTool(catalog: Catalog, slug: string, isAllowed?: IsAllowed): TollgateError {
  const [best] = similarTools(catalog, slug, 1, isAllowed);
  return new TollgateError(
    'unknown_tool',
    `There is no tool "${slug}".${best ? ` Did you mean "${best}"?` : ''}`,
  );
}
