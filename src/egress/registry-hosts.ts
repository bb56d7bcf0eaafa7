const NPM = 'registry.npmjs.org';
const MAVEN_CENTRAL = ['repo.maven.apache.org', 'repo1.maven.org'];

/** Where each public registry serves its packages, as a host or a host and a path. */
export const REGISTRY_HOSTS = {
  npm: [NPM],
  yarn: ['registry.yarnpkg.com', 'repo.yarnpkg.com', NPM],
  jsr: ['jsr.io', 'npm.jsr.io'],
  // node-gyp fetches Node's headers from here.
  nodejs: ['nodejs.org/dist', 'nodejs.org/download'],
  pypi: ['pypi.org', 'files.pythonhosted.org'],
  pytorch: ['download.pytorch.org', 'download-r2.pytorch.org'],
  conda: ['conda.anaconda.org', 'repo.anaconda.com'],
  maven: MAVEN_CENTRAL,
  gradle: [
    ...MAVEN_CENTRAL,
    'plugins.gradle.org/m2',
    'plugins-artifacts.gradle.org',
    'services.gradle.org/distributions',
    'downloads.gradle.org',
    // Gradle's distributions redirect to GitHub's releases.
    'github.com/gradle/gradle-distributions/releases/download',
    'release-assets.githubusercontent.com',
  ],
  'google-maven': ['dl.google.com/dl/android/maven2', 'dl.google.com/android/maven2', 'maven.google.com'],
  crates: ['index.crates.io', 'static.crates.io', 'crates.io/api/v1/crates'],
  go: ['proxy.golang.org', 'sum.golang.org', 'storage.googleapis.com/proxy-golang-org-prod'],
  rubygems: ['rubygems.org', 'index.rubygems.org'],
  nuget: ['api.nuget.org', 'globalcdn.nuget.org'],
  hex: ['repo.hex.pm', 'builds.hex.pm'],
  pub: ['pub.dev', 'storage.googleapis.com/pub-packages'],
  cran: ['cloud.r-project.org', 'cran.r-project.org'],
  debian: ['deb.debian.org', 'security.debian.org'],
  ubuntu: ['archive.ubuntu.com', 'security.ubuntu.com', 'ports.ubuntu.com'],
  alpine: ['dl-cdn.alpinelinux.org'],
};

export type RegistryName = keyof typeof REGISTRY_HOSTS;

export const REGISTRY_NAMES = Object.keys(REGISTRY_HOSTS) as RegistryName[];

export function isRegistryName(text: string): text is RegistryName {
  return Object.hasOwn(REGISTRY_HOSTS, text);
}
