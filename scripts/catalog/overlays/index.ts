import type { Overlay } from '../overlay.ts';
import { business } from './business.ts';
import { commerce } from './commerce.ts';
import { communication } from './communication.ts';
import { content } from './content.ts';
import { data } from './data.ts';
import { DEAD_SERVICES } from './dead.ts';
import { development } from './development.ts';
import { github } from './github.ts';
import { google } from './google.ts';
import { googleCloud } from './google-cloud.ts';
import { microsoft } from './microsoft.ts';
import { popular } from './popular.ts';

export const OVERLAYS: Overlay[] = [
  github,
  popular,
  google,
  googleCloud,
  microsoft,
  business,
  commerce,
  communication,
  content,
  data,
  development,
].flat();

for (const [slug, { length }] of Map.groupBy(OVERLAYS, (overlay) => overlay.slug)) {
  if (length > 1) throw new Error(`Two overlays have the slug ${slug}`);
}
for (const name of OVERLAYS.flatMap(({ from }) => from)) {
  const dead = DEAD_SERVICES.find((each) => name === each || name.startsWith(`${each}/`));
  if (dead) throw new Error(`An overlay names ${dead}, which is listed in dead.ts`);
}
