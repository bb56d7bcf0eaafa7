import { type Detector, managedVersion, versionIn } from './needs.ts';
import type { ProjectFolder } from './project-folder.ts';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const GRADLE_REPOSITORY = /\bmaven\s*(?:\(|\{[^{}"']{0,200}?)[^{}"']{0,40}["'](http[^"']+)/g;
const RELEASE_PROPERTIES = ['maven.compiler.release', 'maven.compiler.source', 'java.version'];

export const maven: Detector = (project, { home }) => {
  if (!project.has('pom.xml')) return undefined;
  const pom = project.xml('pom.xml');
  const properties = new Map(
    [...pom.querySelectorAll('properties > *')].map(({ tagName, textContent }) => [
      tagName,
      textContent?.trim(),
    ]),
  );
  const resolve = (text: string | null | undefined): string | undefined =>
    text?.trim().replace(/\$\{([^}]+)\}/g, (whole, name) => properties.get(name) ?? whole);
  const release = [
    ...RELEASE_PROPERTIES.map((name) => properties.get(name)),
    pom.querySelector('configuration > release')?.textContent,
  ]
    .map((text) => versionIn(resolve(text)?.replace(/^1\./, '')))
    .find(Boolean);
  const urls = [...pom.querySelectorAll('repositories > repository > url, pluginRepository > url')];
  const hasWrapper = project.has('mvnw');
  return {
    title: 'Java with Maven',
    toolchains: {
      java: pinnedJava(project) ?? (release && `>=${release}`),
      ...(!hasWrapper && { maven: undefined }),
    },
    // This fetches the plugins and the dependencies and compiles nothing, so it works on code that is broken too.
    setup: [
      `${hasWrapper ? 'sh mvnw' : 'mvn'} --batch-mode --quiet -Dmaven.main.skip -Dmaven.test.skip test`,
    ],
    registries: ['maven', ...urls.map(({ textContent }) => resolve(textContent))],
    mirrors: {
      maven: mirrorOfCentral(project, '.mvn/settings.xml') ?? mirrorOfCentral(home, '.m2/settings.xml'),
    },
  };
};

export const gradle: Detector = (project) => {
  if (!GRADLE_FILES.some((file) => project.has(file))) return undefined;
  const scripts = GRADLE_FILES.map((file) => project.text(file))
    .join('\n')
    .replace(/^[ \t]*\/\/.*/gm, '');
  const release = /(?:JavaLanguageVersion\.of|jvmToolchain)\(\s*(\d+)/.exec(scripts)?.[1];
  const hasWrapper = project.has('gradlew');
  return {
    title: 'Java with Gradle',
    toolchains: { java: pinnedJava(project) ?? release, ...(!hasWrapper && { gradle: undefined }) },
    setup: [`${hasWrapper ? 'sh gradlew' : 'gradle'} --no-daemon --quiet dependencies >/dev/null`],
    registries: [
      'gradle',
      scripts.includes('google()') ? 'google-maven' : undefined,
      ...Array.from(scripts.matchAll(GRADLE_REPOSITORY), ([, url]) => url),
    ],
  };
};

/** Only the major version, since each vendor numbers its builds in its own way. */
function pinnedJava(project: ProjectFolder): string | undefined {
  const pins = [
    project.lines('.java-version')[0],
    project.ini('.sdkmanrc').at('java').text,
    managedVersion(project, 'java'),
  ];
  return pins.map(versionIn).find(Boolean)?.replace(/^1\./, '').split('.')[0];
}

function mirrorOfCentral(folder: ProjectFolder, file: string): string | undefined {
  const mirror = [...folder.xml(file).querySelectorAll('mirror')].find((each) => {
    const mirrored = (each.querySelector('mirrorOf')?.textContent ?? '')
      .split(',')
      .map((id: string) => id.trim());
    return (
      !mirrored.includes('!central') && ['*', 'external:*', 'central'].some((id) => mirrored.includes(id))
    );
  });
  return mirror?.querySelector('url')?.textContent?.trim();
}
