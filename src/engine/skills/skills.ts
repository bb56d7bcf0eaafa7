import { differenceOf, requireBase } from '../../base/conflicts.ts';
import { lock } from '../../base/database/database.ts';
import { findRow } from '../../base/database/queries.ts';
import { newId } from '../../base/ids.ts';
import { readJson } from '../../base/json.ts';
import { type List, newestFirst, type PageQuery } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import type { SkillPlan } from '../search/results.ts';
import type { SearchScope } from '../search/scope.ts';
import { builtInSkills } from './built-in.ts';
import { bestMatch } from './match.ts';
import type { Card, Skill } from './parse.ts';
import type { SkillRow } from './rows.ts';

declare module '../../base/parts.ts' {
  interface AllParts {
    skills: Skills;
  }
}

/** Gives the skill for a request, if one fits. `found` are the best tools for that request. */
export type SkillFinder = (
  request: string,
  found: CatalogEntry[],
) => Promise<{ card: Card; plan: SkillPlan } | undefined>;

/** Each workspace's own skills, beside the built-in ones. */
export class Skills {
  readonly #parts: Parts<'db' | 'clock'>;

  constructor(parts: Parts<'db' | 'clock'>) {
    this.#parts = parts;
  }

  /** A known name is replaced, and keeps its id. With `baseVersion`, replacing any other version is a conflict. */
  save(workspaceId: string, { card, plan, markdown }: Skill, baseVersion?: number): Promise<SkillRow> {
    const { db, clock } = this.#parts;
    const content = {
      markdown,
      card: JSON.stringify(card),
      plan: JSON.stringify(plan),
      updated_at: clock.now(),
    };
    const key = { workspace_id: workspaceId, name: card.name };
    return db.transaction().execute(async (trx) => {
      await lock(trx, `skills/${workspaceId}`);
      const saved = await findRow(trx, 'skills', key);
      const difference = differenceOf(saved?.markdown, markdown, 'markdown');
      if (saved) requireBase(`The skill "${card.name}"`, saved, baseVersion, difference);
      const version = (saved?.version ?? 0) + (difference.length > 0 ? 1 : 0);
      return trx
        .insertInto('skills')
        .values({ id: newId('skl'), ...key, version, created_at: content.updated_at, ...content })
        .onConflict((conflict) =>
          conflict.columns(['workspace_id', 'name']).doUpdateSet({ ...content, version }),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
    });
  }

  find(workspaceId: string, idOrName: string): Promise<SkillRow | undefined> {
    return this.#parts.db
      .selectFrom('skills')
      .selectAll()
      .where('workspace_id', '=', workspaceId)
      .where((skill) => skill.or({ id: idOrName, name: idOrName }))
      .executeTakeFirst();
  }

  list(workspaceId: string, page: PageQuery): Promise<List<SkillRow>> {
    const skills = this.#parts.db.selectFrom('skills').selectAll();
    return newestFirst(skills.where('workspace_id', '=', workspaceId), page);
  }

  async delete(id: string): Promise<void> {
    await this.#parts.db.deleteFrom('skills').where('id', '=', id).execute();
  }

  /** A workspace's skill hides the built-in one of the same name. */
  async finderFor(workspaceId: string, scope: SearchScope): Promise<SkillFinder> {
    const rows = await this.#parts.db
      .selectFrom('skills')
      .select('card')
      .where('workspace_id', '=', workspaceId)
      .orderBy('id', 'desc')
      .execute();
    const own = rows.map((row): { card: Card; plan?: SkillPlan } => ({ card: readJson(row.card) }));
    const builtIn = await builtInSkills(scope.catalog);
    const candidates = [
      ...own,
      ...builtIn.filter((skill) => !own.some(({ card }) => card.name === skill.card.name)),
    ];

    return async (request, found) => {
      const match = bestMatch(candidates, request, found, scope);
      if (!match) return undefined;
      const { card, plan } = match;
      if (plan) return { card, plan };
      // The skill may have been replaced since its card was read, by a version whose tools were not checked.
      const row = await this.find(workspaceId, card.name);
      return row?.card === JSON.stringify(card) ? { card, plan: readJson(row.plan) } : undefined;
    };
  }
}
